/* The command, but with one allocation refused: number WARPIX_REFUSE_HOST of those that any library
 * makes on the host, or number WARPIX_REFUSE_GPU of those on a GPU. It prints "refused" if the
 * command got that far. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "cuda/gpu.h"

/* The linker and the C library choose these names. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
#define DECLARE_REAL(name, ...)                                                                    \
    void *__libc_##name(__VA_ARGS__);                                                              \
    void *__interceptor_##name(__VA_ARGS__) __attribute__((weak)) /* AddressSanitizer's */
DECLARE_REAL(malloc, size_t size);
DECLARE_REAL(calloc, size_t nmemb, size_t size);
DECLARE_REAL(realloc, void *ptr, size_t size);
DECLARE_REAL(memalign, size_t alignment, size_t size);
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);
__typeof__(wpx_gpu_alloc) __real_wpx_gpu_alloc, __wrap_wpx_gpu_alloc;

static atomic_long host_countdown;
static atomic_long gpu_countdown;
static _Thread_local bool is_spared;

/* AddressSanitizer calls this as each thread starts, and dies if it fails. */
int pthread_getattr_np(pthread_t th, pthread_attr_t *attr) {
    __typeof__(&pthread_getattr_np) real = NULL;
    is_spared = true;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_getattr_np");
    int result = real(th, attr);
    is_spared = false;
    return result;
}

static bool is_refused(atomic_long *countdown) {
    if (is_spared || --*countdown != 0)
        return false;
    (void)!write(STDOUT_FILENO, "refused\n", 8);
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return is_refused(&host_countdown) ? NULL : REAL(malloc)(size);
}

void *calloc(size_t nmemb, size_t size) {
    return is_refused(&host_countdown) ? NULL : REAL(calloc)(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return is_refused(&host_countdown) ? NULL : REAL(realloc)(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return is_refused(&host_countdown) ? NULL : REAL(memalign)(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = aligned_alloc(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

/* Asks for more than any GPU has, so that CUDA itself refuses. */
wpx_status __wrap_wpx_gpu_alloc(const char *operation, wpx_memory memory, uint64_t bytes,
                                void **data) {
    return __real_wpx_gpu_alloc(operation, memory,
                                is_refused(&gpu_countdown) ? UINT64_C(1) << 44 : bytes, data);
}

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

int __wrap_main(int argc, char **argv) {
    gpu_countdown = number_in("WARPIX_REFUSE_GPU");
    host_countdown = number_in("WARPIX_REFUSE_HOST");
    int status = __real_main(argc, argv);
    host_countdown = 0;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
