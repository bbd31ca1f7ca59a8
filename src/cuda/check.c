#include "cuda/check.h"

wpx_status wpx_cuda_check(const char *operation, const char *call, cudaError_t result) {
    if (result == cudaSuccess)
        return WPX_OK;
    /* We report it; a caller that shares the runtime must not meet it again at its next check. */
    (void)cudaGetLastError();

    wpx_status status = WPX_ERROR_CUDA;
    const char *cure = "";
    switch (result) {
    case cudaErrorMemoryAllocation:
        status = WPX_ERROR_OUT_OF_MEMORY;
        cure = ": free other memory or use a smaller image";
        break;
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
    case cudaErrorStreamCaptureImplicit:
        status = WPX_ERROR_CAPTURE;
        cure = ": end the graph capture first";
        break;
    case cudaErrorInvalidResourceHandle:
        cure = ": give the context a live stream of its own GPU";
        break;
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
    case cudaErrorAssert:
        cure = ": an earlier kernel in this process faulted; compute-sanitizer can name it";
        break;
    default:
        break;
    }
    return WPX_FAIL(status, "%s: %s failed with %s (%s)%s", operation, call,
                    cudaGetErrorName(result), cudaGetErrorString(result), cure);
}
