#ifndef WPX_CORE_CONTEXT_H
#define WPX_CORE_CONTEXT_H

#include "core/path.h"
#include "cuda/gpu.h"

enum {
    WPX_KERNEL_NAME_BYTES = 64
};

struct wpx_context {
    wpx_device device; /* never WPX_DEVICE_DEFAULT */
    wpx_path path;     /* the best that operations may take */
    int32_t threads;
    wpx_gpu gpu;
    char description[128];
    char last_kernel[WPX_KERNEL_NAME_BYTES];
    /* Memory that a higher layer keeps from call to call. */
    struct wpx_workspace *workspace;
    void (*free_workspace)(struct wpx_workspace *workspace);
};

static inline bool wpx_on_gpu(const wpx_context *context) {
    return context->device == WPX_DEVICE_CUDA;
}

/* These bracket every call that takes a context. The first checks it, and makes its GPU, if any,
 * current. The second returns `status`, or its own failure. */
wpx_status wpx_context_enter(const char *operation, wpx_context *context, wpx_gpu_scope *scope);
wpx_status wpx_context_leave(const char *operation, wpx_context *context, wpx_gpu_scope *scope,
                             wpx_status status);

/* Comes after a call has resolved its views, and before it queues any work on them. */
static inline wpx_status wpx_await_caller(const char *operation, const wpx_context *context) {
    return wpx_on_gpu(context) ? wpx_gpu_await_caller(operation, &context->gpu) : WPX_OK;
}

/* Refuses, without harming the capture, what a CUDA graph cannot record. */
wpx_status wpx_refuse_in_capture(const char *operation, const wpx_context *context,
                                 const char *reason_and_cure);

#endif
