/* A context says where operations run: on CPU threads, or on one GPU and one stream.
 * One thread at a time may use a context. Contexts share nothing. */
#ifndef WARPIX_CONTEXT_H
#define WARPIX_CONTEXT_H

#include <warpix/base.h>

#define WPX_MAX_THREADS 1024

typedef struct wpx_context wpx_context;

typedef enum wpx_device {
    WPX_DEVICE_DEFAULT = 0, /* the CPU */
    WPX_DEVICE_CPU = 1,
    WPX_DEVICE_CUDA = 2
} wpx_device;

typedef struct wpx_context_params {
    uint32_t struct_size;
    wpx_device device;
    /* CUDA only: the GPU, numbered as cudaSetDevice does. */
    int32_t gpu;
    /* Most CPU threads in one call, up to WPX_MAX_THREADS. 0: every core that the process may use,
     * or OMP_NUM_THREADS. A forked child always runs on one. */
    int32_t threads;
    /* CUDA only: a cudaStream_t of that GPU, which stays the caller's. NULL: the context makes its
     * own, which waits for CUDA's default stream and is waited for by it. */
    void *stream;
} wpx_context_params;

/* `params` may be NULL for a CPU context. On failure *context is NULL. The environment variable
 * WARPIX_MAX_PATH is read here. */
WPX_API wpx_status wpx_context_create(wpx_context **context, const wpx_context_params *params);

/* Queued work still completes. Images and plans may outlive the context. NULL is ignored. */
WPX_API void wpx_context_destroy(wpx_context *context);

/* Sends later operations to `stream`, a cudaStream_t; here NULL is CUDA's default stream. Costs
 * nothing, and does not order the new stream after the old. */
WPX_API wpx_status wpx_context_set_stream(wpx_context *context, void *stream);

/* The cudaStream_t in use, for the caller's own kernels and events. NULL for a CPU context. */
WPX_API void *wpx_context_stream(const wpx_context *context);

/* Waits for everything queued on the context's stream. A CPU context returns at once. */
WPX_API wpx_status wpx_context_synchronize(wpx_context *context);

/* For people: "CPU, avx2, 8 threads" or "GPU 0, NVIDIA H100, sm_90". Lives as long as the context.
 */
WPX_API const char *wpx_context_description(const wpx_context *context);

/* The kernel that the latest successful operation ran, such as "blur_u8_avx2", or "". Lives as long
 * as the context, and changes with its next operation. For logs and tests: names may change. */
WPX_API const char *wpx_context_last_kernel(const wpx_context *context);

/* Starts CUDA and counts the GPUs. With none, *count is 0 and WPX_ERROR_UNAVAILABLE says why. */
WPX_API wpx_status wpx_gpu_count(int32_t *count);

#endif
