/* Device memory that lives from one point of a stream to another. */
#include "cuda/scratch.h"

#include "cuda/check.h"

enum {
    POOL_KEEPS_BYTES = 64 << 20
};

/* CUDA's default pool returns its memory at every wait, so each frame would pay for it again. */
wpx_status wpx_scratch_open(wpx_gpu *gpu) {
    const char *operation = "context_create";
    int has_pools = 0;
    WPX_TRY(WPX_CUDA(operation, cudaDeviceGetAttribute, &has_pools, cudaDevAttrMemoryPoolsSupported,
                     gpu->ordinal));
    if (!has_pools)
        return WPX_OK;
    struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = gpu->ordinal}};
    cudaMemPool_t pool;
    WPX_TRY(WPX_CUDA(operation, cudaMemPoolCreate, &pool, &properties));
    gpu->pool = pool;
    uint64_t kept = POOL_KEEPS_BYTES;
    return WPX_CUDA(operation, cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold,
                    &kept);
}

/* CUDA puts this off until queued work is done with the pool. */
void wpx_scratch_close(wpx_gpu *gpu) {
    if (gpu->pool)
        (void)WPX_CUDA("context_destroy", cudaMemPoolDestroy, gpu->pool);
}

static void do_nothing(void *unused) {
    (void)unused;
}

/* A thread can hang in the driver as it ends, if its per-thread stream is still busy with a pool's
 * memory. That does not happen once the driver context has been given a host function. */
static wpx_status start_host_functions(const char *operation) {
    cudaStream_t stream;
    WPX_TRY(WPX_CUDA(operation, cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking));
    wpx_status status = WPX_CUDA(operation, cudaLaunchHostFunc, stream, do_nothing, NULL);
    (void)cudaStreamDestroy(stream);
    return status;
}

wpx_status wpx_gpu_borrow(const char *operation, wpx_gpu *gpu, size_t bytes, void **data) {
    if (!gpu->pool)
        return WPX_CUDA(operation, cudaMalloc, data, bytes);
    if (gpu->last_borrowed_in != gpu->working)
        WPX_TRY(start_host_functions(operation));
    gpu->last_borrowed_in = gpu->working;
    return WPX_CUDA(operation, cudaMallocFromPoolAsync, data, bytes, gpu->pool, gpu->stream);
}

wpx_status wpx_gpu_give_back(const char *operation, const wpx_gpu *gpu, void *data) {
    if (!gpu->pool)
        return WPX_CUDA(operation, cudaFree, data);
    return WPX_CUDA(operation, cudaFreeAsync, data, gpu->stream);
}
