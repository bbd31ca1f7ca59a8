/* The passes once more, in vectors twice as wide. */
#define VEC_BYTES 64
#define REAL_PASSES wpx_real_passes_avx512

#include "kernels/resample/real_simd.c" /* NOLINT(bugprone-suspicious-include) */
