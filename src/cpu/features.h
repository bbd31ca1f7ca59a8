/* Instruction sets that this processor has and this build holds code for. */
#ifndef WPX_CPU_FEATURES_H
#define WPX_CPU_FEATURES_H

#include <stdbool.h>

bool wpx_cpu_has_avx2(void);
bool wpx_cpu_has_avx512(void);
bool wpx_cpu_has_neon(void);

/* AVX-512's dot products, which its first Xeons lack. */
bool wpx_cpu_has_vnni(void);

/* Whether stores that bypass the cache write a large image faster than prefetched ones. */
bool wpx_cpu_gains_by_streaming(void);

#endif
