/* The passes once more, in vectors twice as wide. */
#define VEC_BYTES 64
#define FIXED_PASSES wpx_fixed_passes_avx512

#include "kernels/resample/fixed_simd.c" /* NOLINT(bugprone-suspicious-include) */
