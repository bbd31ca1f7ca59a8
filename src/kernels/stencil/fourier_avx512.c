/* The Fourier filter once more, in vectors twice as wide. */
#define VEC_BYTES 64
#define USE_FOURIER wpx_stencil_use_fourier_avx512

#include "kernels/stencil/fourier_simd.c" /* NOLINT(bugprone-suspicious-include) */
