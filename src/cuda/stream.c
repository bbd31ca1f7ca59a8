/* Waiting for streams, and ordering one after another. */
#include "cuda/check.h"
#include "cuda/gpu.h"

wpx_status wpx_gpu_wait(const char *operation, const wpx_gpu *gpu) {
    return WPX_CUDA(operation, cudaStreamSynchronize, gpu->stream);
}

wpx_status wpx_gpu_is_capturing(const char *operation, const wpx_gpu *gpu, bool *capturing) {
    enum cudaStreamCaptureStatus status;
    WPX_TRY(WPX_CUDA(operation, cudaStreamIsCapturing, gpu->stream, &status));
    *capturing = status != cudaStreamCaptureStatusNone;
    return WPX_OK;
}

wpx_status wpx_gpu_fence_create(const char *operation, void **fence) {
    cudaEvent_t event;
    WPX_TRY(WPX_CUDA(operation, cudaEventCreateWithFlags, &event, cudaEventDisableTiming));
    *fence = event;
    return WPX_OK;
}

wpx_status wpx_gpu_fence_await(const char *operation, const wpx_gpu *gpu, void *fence) {
    return WPX_CUDA(operation, cudaStreamWaitEvent, gpu->stream, fence, 0);
}

wpx_status wpx_gpu_fence_signal(const char *operation, const wpx_gpu *gpu, void *fence) {
    return WPX_CUDA(operation, cudaEventRecord, fence, gpu->stream);
}

wpx_status wpx_gpu_fence_destroy(const char *operation, void *fence) {
    return WPX_CUDA(operation, cudaEventDestroy, fence);
}
