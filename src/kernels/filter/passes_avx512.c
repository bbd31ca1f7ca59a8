/* The passes once more, in vectors twice as wide. */
#define VEC_BYTES 64
#define PASSES_TABLE wpx_passes_avx512

#include "kernels/filter/passes_simd.c" /* NOLINT(bugprone-suspicious-include) */
