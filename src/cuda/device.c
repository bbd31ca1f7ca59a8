/* Starting CUDA, and opening a GPU. */
#include <stdatomic.h>
#include <stdio.h>

#include "base/fork.h"
#include "cuda/check.h"
#include "cuda/driver.h"
#include "cuda/order.h"
#include "cuda/scratch.h"

enum {
    NOT_STARTED = -1,
    OLDEST_ARCHITECTURE = 75
};

static atomic_int started_at_fork_depth = NOT_STARTED;

static bool started_by_a_parent(void) {
    int started = started_at_fork_depth;
    return started != NOT_STARTED && started != wpx_fork_depth();
}

static wpx_status refuse_after_fork(const char *operation) {
    return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                    "%s: CUDA was started before this process was forked, and does not survive a "
                    "fork: use the CPU here, fork before using CUDA, or spawn a new process",
                    operation);
}

static wpx_status explain_failed_start(cudaError_t result) {
    (void)cudaGetLastError();
    int driver = 0;
    if (result == cudaErrorInitializationError && wpx_fork_depth())
        return refuse_after_fork("no GPU");
    if (result == cudaErrorStubLibrary || cudaDriverGetVersion(&driver) != cudaSuccess || !driver)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                        "no NVIDIA driver was found: install one (in a container, pass the GPU "
                        "in), or use the CPU");
    if (result == cudaErrorInsufficientDriver)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                        "the NVIDIA driver supports CUDA %d.%d, and this warpix was built with "
                        "%d.%d: update the driver, or rebuild with an older toolkit",
                        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                        CUDART_VERSION % 1000 / 10);
    if (result == cudaErrorNoDevice)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU: check nvidia-smi "
                                               "and CUDA_VISIBLE_DEVICES, or use the CPU");
    return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                    "CUDA did not start: %s (%s): check nvidia-smi, or use the CPU",
                    cudaGetErrorName(result), cudaGetErrorString(result));
}

wpx_status wpx_gpu_count(int32_t *count) {
    if (!count)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "gpu_count: count is NULL: pass an int32_t's address");
    *count = 0;
    if (started_by_a_parent())
        return refuse_after_fork("no GPU");
    int found = 0;
    cudaError_t result = cudaGetDeviceCount(&found);
    if (result != cudaSuccess || !found)
        return explain_failed_start(result == cudaSuccess ? cudaErrorNoDevice : result);
    started_at_fork_depth = wpx_fork_depth();
    *count = found;
    return WPX_OK;
}

wpx_status wpx_started_driver(const char *operation, const wpx_driver **driver) {
    if (started_by_a_parent())
        return refuse_after_fork(operation);
    *driver = wpx_loaded_driver();
    if (!*driver)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE, "%s: the NVIDIA driver is too old: update it",
                        operation);
    return WPX_OK;
}

/* The primary context is never released, as in the runtime itself: images may outlive every context
 * of ours. It is not started for a caller who works in another. */
static wpx_status find_home(wpx_gpu *gpu) {
    const char *operation = "context_create";
    const wpx_driver *driver;
    unsigned flags;
    int is_active;
    CUcontext primary = NULL;
    WPX_TRY(wpx_started_driver(operation, &driver));
    WPX_TRY(wpx_find_driver_context(operation, gpu->ordinal, gpu->given_stream, &gpu->home));
    WPX_TRY(WPX_DRIVER(operation, driver, cuDevicePrimaryCtxGetState, gpu->ordinal, &flags,
                       &is_active));
    if (is_active || !gpu->home)
        WPX_TRY(WPX_DRIVER(operation, driver, cuDevicePrimaryCtxRetain, &primary, gpu->ordinal));
    if (!gpu->home)
        gpu->home = primary;
    return WPX_OK;
}

static wpx_status check_for_code(wpx_gpu *gpu, const struct cudaDeviceProp *properties,
                                 const char *description) {
    int architecture = properties->major * 10 + properties->minor;
    if (architecture < OLDEST_ARCHITECTURE)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                        "%s is older than sm_75, the oldest that warpix runs on: use the CPU",
                        description);
    int compiled_for;
    cudaError_t result = wpx_cuda_probe(&compiled_for);
    /* Graphs can hold an early launch from CUDA 12.3. */
    gpu->launches_early = compiled_for >= 90 && CUDART_VERSION >= 12030;
    if (result != cudaErrorNoKernelImageForDevice && result != cudaErrorInvalidDeviceFunction &&
        result != cudaErrorUnsupportedPtxVersion && result != cudaErrorJitCompilationDisabled)
        return wpx_cuda_check("context_create", "loading a kernel", result);
    (void)cudaGetLastError();
    return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                    "this build of warpix has no code for %s (%s): rebuild with "
                    "-DCMAKE_CUDA_ARCHITECTURES=%d",
                    description, cudaGetErrorName(result), architecture);
}

static wpx_status open_current(wpx_gpu *gpu, char *description, size_t capacity) {
    struct cudaDeviceProp properties;
    WPX_TRY(WPX_CUDA("context_create", cudaGetDeviceProperties, &properties, gpu->ordinal));
    snprintf(description, capacity, "GPU %d, %.80s, sm_%d%d", gpu->ordinal, properties.name,
             properties.major, properties.minor);
    WPX_TRY(check_for_code(gpu, &properties, description));
    gpu->argument_bytes = WPX_CUDA_ARGUMENT_BYTES;
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->shared_bytes = (int32_t)properties.sharedMemPerBlockOptin;

    if (!gpu->has_given_stream)
        WPX_TRY(wpx_order_open(gpu));
    return wpx_scratch_open(gpu);
}

wpx_status wpx_gpu_open(wpx_gpu *gpu, int32_t ordinal, void *stream, char *description,
                        size_t capacity) {
    int32_t count;
    WPX_TRY(wpx_gpu_count(&count));
    if (ordinal >= count)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                        "there is no GPU %d: this process sees %d, so choose from 0 to %d", ordinal,
                        count, count - 1);
    *gpu = (wpx_gpu){.ordinal = ordinal, .given_stream = stream, .has_given_stream = stream};
    WPX_TRY(find_home(gpu));
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter("context_create", gpu->home, &scope));
    wpx_status status = open_current(gpu, description, capacity);
    wpx_gpu_leave(&scope);
    if (status != WPX_OK)
        wpx_gpu_close(gpu);
    return status;
}

void wpx_gpu_close(wpx_gpu *gpu) {
    wpx_gpu_scope scope;
    bool entered =
        !started_by_a_parent() && wpx_gpu_enter("context_destroy", gpu->home, &scope) == WPX_OK;
    wpx_order_close(gpu, entered);
    if (!entered)
        return;
    wpx_scratch_close(gpu);
    wpx_gpu_free_after_graphs(gpu->home);
    wpx_gpu_leave(&scope);
}
