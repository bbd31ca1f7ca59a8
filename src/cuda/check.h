/* Turns the CUDA runtime's results into statuses and messages. */
#ifndef WPX_CUDA_CHECK_H
#define WPX_CUDA_CHECK_H

#include <cuda_runtime_api.h>

#include "base/error.h"

WPX_EXTERN wpx_status wpx_cuda_check(const char *operation, const char *call, cudaError_t result);

#define WPX_CUDA_ARGUMENT_BYTES (CUDART_VERSION >= 12010 ? 32764 : 4096)

#define WPX_CUDA(operation, function, ...)                                                         \
    wpx_cuda_check(operation, #function, function(__VA_ARGS__))

/* Fails if this build holds no code that the current GPU can run. Otherwise gives the
 * architecture, such as 90, that the code was written for: it may be older than the GPU. */
WPX_EXTERN cudaError_t wpx_cuda_probe(int *architecture);

#endif
