/* Starting CUDA, and opening and entering a GPU. */
#include <stdatomic.h>
#include <stdio.h>

#include "core/fork.h"
#include "cuda/check.h"
#include "cuda/driver.h"
#include "cuda/gpu.h"

enum {
    NOT_STARTED = -1,
    OLDEST_ARCHITECTURE = 75,
    POOL_KEEPS_BYTES = 64 << 20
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

static wpx_status check_driver(const char *operation, const char *call, CUresult result) {
    /* The runtime numbers its errors as the driver does. */
    return wpx_cuda_check(operation, call, (cudaError_t)result);
}

/* cudaSetDevice would do, but putting the old device back with it starts that device too. */
wpx_status wpx_gpu_enter(const char *operation, int32_t ordinal, wpx_gpu_scope *scope) {
    if (started_by_a_parent())
        return refuse_after_fork(operation);
    const wpx_driver *driver = wpx_loaded_driver();
    if (!driver)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE, "%s: the NVIDIA driver is too old: update it",
                        operation);
    CUcontext primary;
    WPX_TRY(check_driver(operation, "cuDeviceGet", driver->device(&scope->device, ordinal)));
    WPX_TRY(check_driver(operation, "cuDevicePrimaryCtxRetain",
                         driver->retain_primary(&primary, scope->device)));
    wpx_status status = check_driver(operation, "cuCtxPushCurrent", driver->push(primary));
    if (status != WPX_OK) {
        driver->release_primary(scope->device);
        return status;
    }

    /* Otherwise our allocations and waits would break a graph capture in another thread. */
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    status = WPX_CUDA(operation, cudaThreadExchangeStreamCaptureMode, &mode);
    scope->capture_mode = (int32_t)mode;
    if (status != WPX_OK)
        wpx_gpu_leave(scope);
    return status;
}

/* These undo calls that succeeded, and a failure here leaves nothing to be done. */
void wpx_gpu_leave(wpx_gpu_scope *scope) {
    const wpx_driver *driver = wpx_loaded_driver();
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)scope->capture_mode;
    CUcontext primary;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    (void)driver->pop(&primary);
    (void)driver->release_primary(scope->device);
}

static wpx_status read_attribute(const wpx_gpu *gpu, enum cudaDeviceAttr name, int *value) {
    return WPX_CUDA("context_create", cudaDeviceGetAttribute, value, name, gpu->ordinal);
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

/* CUDA's default pool returns its memory at every wait, so each frame would pay for it again. */
static wpx_status create_pool(wpx_gpu *gpu) {
    int has_pools = 0;
    WPX_TRY(read_attribute(gpu, cudaDevAttrMemoryPoolsSupported, &has_pools));
    if (!has_pools)
        return WPX_OK;
    struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = gpu->ordinal}};
    cudaMemPool_t pool;
    WPX_TRY(WPX_CUDA("context_create", cudaMemPoolCreate, &pool, &properties));
    gpu->pool = pool;
    uint64_t kept = POOL_KEEPS_BYTES;
    return WPX_CUDA("context_create", cudaMemPoolSetAttribute, pool,
                    cudaMemPoolAttrReleaseThreshold, &kept);
}

static wpx_status open_current(wpx_gpu *gpu, char *description, size_t capacity) {
    /* Never released, as in the runtime itself: images may outlive every context of ours. */
    const wpx_driver *driver = wpx_loaded_driver();
    CUdevice device;
    CUcontext primary;
    WPX_TRY(check_driver("context_create", "cuDeviceGet", driver->device(&device, gpu->ordinal)));
    WPX_TRY(check_driver("context_create", "cuDevicePrimaryCtxRetain",
                         driver->retain_primary(&primary, device)));

    struct cudaDeviceProp properties;
    WPX_TRY(WPX_CUDA("context_create", cudaGetDeviceProperties, &properties, gpu->ordinal));
    snprintf(description, capacity, "GPU %d, %.80s, sm_%d%d", gpu->ordinal, properties.name,
             properties.major, properties.minor);
    WPX_TRY(check_for_code(gpu, &properties, description));
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->shared_bytes = (int32_t)properties.sharedMemPerBlockOptin;

    if (!gpu->stream) {
        cudaStream_t stream;
        WPX_TRY(WPX_CUDA("context_create", cudaStreamCreate, &stream));
        gpu->stream = gpu->own_stream = stream;
    }
    return create_pool(gpu);
}

wpx_status wpx_gpu_open(wpx_gpu *gpu, int32_t ordinal, void *stream, char *description,
                        size_t capacity) {
    int32_t count;
    WPX_TRY(wpx_gpu_count(&count));
    if (ordinal >= count)
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE,
                        "there is no GPU %d: this process sees %d, so choose from 0 to %d", ordinal,
                        count, count - 1);
    *gpu = (wpx_gpu){.ordinal = ordinal, .stream = stream};
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter("context_create", ordinal, &scope));
    wpx_status status = open_current(gpu, description, capacity);
    wpx_gpu_leave(&scope);
    if (status != WPX_OK)
        wpx_gpu_close(gpu);
    return status;
}

/* CUDA puts off both of these until queued work is done with them. */
void wpx_gpu_close(wpx_gpu *gpu) {
    wpx_gpu_scope scope;
    if (started_by_a_parent() || wpx_gpu_enter("context_destroy", gpu->ordinal, &scope) != WPX_OK)
        return;
    if (gpu->own_stream)
        (void)WPX_CUDA("context_destroy", cudaStreamDestroy, gpu->own_stream);
    if (gpu->pool)
        (void)WPX_CUDA("context_destroy", cudaMemPoolDestroy, gpu->pool);
    wpx_gpu_leave(&scope);
}
