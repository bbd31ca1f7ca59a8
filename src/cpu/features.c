#include "cpu/features.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

bool wpx_cpu_has_avx2(void) {
#if defined(WPX_HAS_SIMD) && defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); /* which imply F16C */
#else
    return false;
#endif
}

bool wpx_cpu_has_avx512(void) {
#if defined(WPX_HAS_SIMD) && defined(__x86_64__)
    return wpx_cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
#else
    return false;
#endif
}

bool wpx_cpu_has_neon(void) {
#if defined(WPX_HAS_SIMD) && defined(__aarch64__)
    return getauxval(AT_HWCAP) & HWCAP_ASIMD;
#else
    return false;
#endif
}

bool wpx_cpu_has_vnni(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx512vnni");
#else
    return false;
#endif
}

/* On Xeons too old for VBMI, stores that bypass the cache are the slower ones. */
bool wpx_cpu_gains_by_streaming(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    return __builtin_cpu_is("amd") || __builtin_cpu_supports("avx512vbmi");
#else
    return false;
#endif
}
