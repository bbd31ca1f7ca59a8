/* NPP as a peer. It has only the replicate border, so every row is timed with that. */
#include <math.h>
#include <npp.h>
#include <stdio.h>

#include "gpu.h"

enum {
    MAX_TAPS = 127
};

typedef struct gaussian {
    NppStreamContext stream;
    int taps;
    const float *weights; /* on the device */
} gaussian;

static NppStreamContext stream_context(void) {
    struct cudaDeviceProp gpu;
    bench_check(cudaGetDeviceProperties(&gpu, 0));
    return (NppStreamContext){.hStream = bench_stream(),
                              .nMultiProcessorCount = gpu.multiProcessorCount,
                              .nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor,
                              .nMaxThreadsPerBlock = gpu.maxThreadsPerBlock,
                              .nSharedMemPerBlock = gpu.sharedMemPerBlock,
                              .nCudaDevAttrComputeCapabilityMajor = gpu.major,
                              .nCudaDevAttrComputeCapabilityMinor = gpu.minor};
}

#define FILTER(function, ...)                                                                      \
    (function(src->data, (int)src->pitch, (NppiSize){src->width, src->height}, (NppiPoint){0, 0},  \
              dst->data, (int)dst->pitch, (NppiSize){dst->width, dst->height}, __VA_ARGS__,        \
              NPP_BORDER_REPLICATE, filter->stream) >= NPP_SUCCESS)

#define RETURN_BY_FORMAT(name, ...)                                                                \
    switch (src->format) {                                                                         \
    case WPX_U8C1:                                                                                 \
        return FILTER(name##_8u_C1R_Ctx, __VA_ARGS__);                                             \
    case WPX_U8C3:                                                                                 \
        return FILTER(name##_8u_C3R_Ctx, __VA_ARGS__);                                             \
    case WPX_U8C4:                                                                                 \
        return FILTER(name##_8u_C4R_Ctx, __VA_ARGS__);                                             \
    case WPX_U16C3:                                                                                \
        return FILTER(name##_16u_C3R_Ctx, __VA_ARGS__);                                            \
    case WPX_F32C1:                                                                                \
        return FILTER(name##_32f_C1R_Ctx, __VA_ARGS__);                                            \
    case WPX_F32C3:                                                                                \
        return FILTER(name##_32f_C3R_Ctx, __VA_ARGS__);                                            \
    default:                                                                                       \
        return false;                                                                              \
    }

static bool own_taps(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const gaussian *filter = argument;
    RETURN_BY_FORMAT(nppiFilterGaussAdvancedBorder, filter->taps, filter->weights)
}

static bool fixed_mask(const wpx_image *src, const wpx_image *dst, const void *argument) {
    static const NppiMaskSize masks[] = {
        NPP_MASK_SIZE_3_X_3,   NPP_MASK_SIZE_5_X_5,   NPP_MASK_SIZE_7_X_7,  NPP_MASK_SIZE_9_X_9,
        NPP_MASK_SIZE_11_X_11, NPP_MASK_SIZE_13_X_13, NPP_MASK_SIZE_15_X_15};
    const gaussian *filter = argument;
    if (filter->taps > 15)
        return false;
    RETURN_BY_FORMAT(nppiFilterGaussBorder, masks[filter->taps / 2 - 1])
}

double npp_gaussian_time(bench_shape shape, int taps) {
    /* NPP's time does not depend on the weights. */
    float weights[MAX_TAPS];
    for (int i = 0; i < MAX_TAPS; i++)
        weights[i] = 1.0f / (float)taps;
    void *on_device;
    bench_check(cudaMalloc(&on_device, sizeof weights));
    bench_check(cudaMemcpy(on_device, weights, sizeof weights, cudaMemcpyDefault));
    gaussian filter = {stream_context(), taps, on_device};
    double time =
        fmin(bench_time(shape, own_taps, &filter), bench_time(shape, fixed_mask, &filter));
    bench_check(cudaFree(on_device));
    return time;
}

const char *npp_version(void) {
    static char text[40];
    const NppLibraryVersion *version = nppGetLibVersion();
    snprintf(text, sizeof text, "NPP %d.%d.%d", version->major, version->minor, version->build);
    return text;
}
