/* A context says where operations run: on CPU threads, or on one GPU and one stream.
 * One thread at a time may use a context. Contexts share only a pool of worker threads. */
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
     * within its CPU quota, or else OMP_NUM_THREADS if that is set. */
    int32_t threads;
    /* CUDA only: a cudaStream_t of that GPU, which stays the caller's. NULL: calls wait
     * for the caller's default stream, legacy or per-thread, and are waited for by it. */
    void *stream;
} wpx_context_params;

/* `params` may be NULL for a CPU context. On failure *context is NULL. The environment variable
 * WARPIX_MAX_PATH is read here.
 *
 * A CUDA context works in the driver context of its stream or, without one, in the driver context
 * that is current on its GPU, or else in the primary one. */
WPX_API wpx_status wpx_context_create(wpx_context **context, const wpx_context_params *params);

/* Queued work still completes. Images and plans may outlive the context. NULL is ignored. */
WPX_API void wpx_context_destroy(wpx_context *context);

/* Sends later operations to `stream`, a cudaStream_t; here NULL is CUDA's default stream. Costs
 * nothing, and does not order the new stream after the old. */
WPX_API wpx_status wpx_context_set_stream(wpx_context *context, void *stream);

/* The cudaStream_t that calls use from now on, for the caller's own kernels and events: the one
 * that was given, or else one of the context's own. NULL for a CPU context. */
WPX_API void *wpx_context_stream(const wpx_context *context);

/* Waits for everything queued on the context's stream. A CPU context returns at once. */
WPX_API wpx_status wpx_context_synchronize(wpx_context *context);

/* *capturing becomes 1 if a call made now would be recorded in a CUDA graph, and otherwise 0. */
WPX_API wpx_status wpx_context_is_capturing(wpx_context *context, int32_t *capturing);

/* Has release(argument) called once the graph that is being captured, and every copy and executable
 * of it, has been destroyed and has finished. That is when a plan, rig or cloud that it uses can
 * go. The call comes on a thread of CUDA's, and must not call CUDA, so it should only hand its work
 * to another thread. After a failure it is never made. */
WPX_API wpx_status wpx_context_release_with_graph(wpx_context *context, void (*release)(void *),
                                                  void *argument);

/* For people: "CPU, avx2, 8 threads" or "GPU 0, NVIDIA H100, sm_90". Lives as long as the context.
 */
WPX_API const char *wpx_context_description(const wpx_context *context);

/* The kernel that the latest successful operation ran, such as "blur_u8_avx2", or "". Lives as long
 * as the context, and changes with its next operation. For logs and tests: names may change. */
WPX_API const char *wpx_context_last_kernel(const wpx_context *context);

/* How many CPU threads could work at once in a context that was created with `threads`, where 0 is
 * the default. At least 1, and no more than the process has cores. */
WPX_API int32_t wpx_cpu_threads(int32_t threads);

/* Starts CUDA and counts the GPUs. With none, *count is 0 and WPX_ERROR_UNAVAILABLE says why. */
WPX_API wpx_status wpx_gpu_count(int32_t *count);

#endif
