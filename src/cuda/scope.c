/* Making a driver context current for the length of a call. */
#include "cuda/check.h"
#include "cuda/driver.h"
#include "cuda/gpu.h"

static wpx_status make_current(const char *operation, const wpx_driver *driver, CUcontext wanted,
                               bool *pushed) {
    CUcontext current;
    WPX_TRY(WPX_DRIVER(operation, driver, cuCtxGetCurrent, &current));
    if (current == wanted)
        return WPX_OK;
    /* The driver lets a destroyed context be pushed, and crashes later. */
    unsigned version;
    if (driver->cuCtxGetApiVersion(wanted, &version) != CUDA_SUCCESS)
        return WPX_FAIL(WPX_ERROR_CUDA,
                        "%s: the CUDA context that this was made in has been destroyed: destroy "
                        "warpix's objects first",
                        operation);
    WPX_TRY(WPX_DRIVER(operation, driver, cuCtxPushCurrent, wanted));
    *pushed = true;
    return WPX_OK;
}

wpx_status wpx_gpu_enter(const char *operation, void *driver_context, wpx_gpu_scope *scope) {
    const wpx_driver *driver;
    *scope = (wpx_gpu_scope){.capture_mode = cudaStreamCaptureModeRelaxed};
    WPX_TRY(wpx_started_driver(operation, &driver));
    WPX_TRY(make_current(operation, driver, driver_context, &scope->pushed));

    /* Otherwise our allocations and waits would break a graph capture in another thread. */
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    wpx_status status = WPX_CUDA(operation, cudaThreadExchangeStreamCaptureMode, &mode);
    scope->capture_mode = (int32_t)mode;
    if (status != WPX_OK)
        wpx_gpu_leave(scope);
    return status;
}

/* These undo calls that succeeded, and a failure here leaves nothing to be done. */
void wpx_gpu_leave(wpx_gpu_scope *scope) {
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)scope->capture_mode;
    CUcontext entered;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    if (scope->pushed)
        (void)wpx_loaded_driver()->cuCtxPopCurrent(&entered);
}

static bool is_default_stream(void *stream) {
    return !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

wpx_status wpx_find_driver_context(const char *operation, int32_t ordinal, void *stream,
                                   void **found) {
    const wpx_driver *driver;
    CUcontext context;
    CUdevice device;
    *found = NULL;
    WPX_TRY(wpx_started_driver(operation, &driver));
    if (is_default_stream(stream)) {
        WPX_TRY(WPX_DRIVER(operation, driver, cuCtxGetCurrent, &context));
        if (context && driver->cuCtxGetDevice(&device) == CUDA_SUCCESS && device == ordinal)
            *found = context;
        return WPX_OK;
    }
    WPX_TRY(WPX_DRIVER(operation, driver, cuStreamGetCtx, stream, &context));
    bool pushed = false;
    WPX_TRY(make_current(operation, driver, context, &pushed));
    wpx_status status = WPX_DRIVER(operation, driver, cuCtxGetDevice, &device);
    *found = context;
    if (pushed)
        (void)driver->cuCtxPopCurrent(&context);
    if (status != WPX_OK || device == ordinal)
        return status;
    return WPX_FAIL(WPX_ERROR_CUDA,
                    "%s: the stream is one of GPU %d, but the context runs on GPU %d: give the "
                    "context a live stream of its own GPU",
                    operation, device, ordinal);
}
