/* For tests that call CUDA themselves, as a program beside warpix does. */
#ifndef TESTS_SUPPORT_CUDA_CALLS_H
#define TESTS_SUPPORT_CUDA_CALLS_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <time.h>

#include "support/harness.h"

#define assert_cuda(call) assert_int_equal(call, 0)

/* The driver is not linked, so that the test starts without one. */
#define QUOTED(name) #name
#define DRIVER(name, ...)                                                                          \
    do {                                                                                           \
        __typeof__(name) *function;                                                                \
        void *symbol = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), QUOTED(name));                     \
        memcpy(&function, &symbol, sizeof symbol);                                                 \
        assert_cuda(function(__VA_ARGS__));                                                        \
    } while (0)

/* These two are for cudaLaunchHostFunc. */
static inline void hold_stream(void *released) {
    while (!*(atomic_bool *)released) {
    }
}

static inline void pause_stream(void *unused) {
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

#endif
