/* NPP has only the replicate border, so every row is timed with that. */
#include <stdio.h>

#include "gpu.h"

#ifdef HAS_NPP
enum {
    MAX_TAPS = 127
};

typedef struct gaussian {
    NppStreamContext stream;
    int taps;
    const float *weights; /* on the device */
} gaussian;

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
    case WPX_U16C1:                                                                                \
        return FILTER(name##_16u_C1R_Ctx, __VA_ARGS__);                                            \
    case WPX_U16C4:                                                                                \
        return FILTER(name##_16u_C4R_Ctx, __VA_ARGS__);                                            \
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

/* The faster of its fixed-mask and own-taps Gaussians. */
static double npp_time(wpx_format format, int taps) {
    /* Past 31 taps NPP takes tens of milliseconds a call, so one format stands for all. */
    if (taps > 31 && format != WPX_U8C3)
        return NAN;
    /* NPP's time does not depend on the weights. */
    float weights[MAX_TAPS];
    for (int i = 0; i < MAX_TAPS; i++)
        weights[i] = 1.0f / (float)taps;
    void *on_device;
    bench_check(cudaMalloc(&on_device, sizeof weights));
    bench_check(cudaMemcpy(on_device, weights, sizeof weights, cudaMemcpyDefault));
    gaussian filter = {bench_npp_stream(), taps, on_device};
    double time =
        fmin(bench_time(format, own_taps, &filter), bench_time(format, fixed_mask, &filter));
    bench_check(cudaFree(on_device));
    return time;
}
#else
#define npp_time(format, taps) NAN
#endif

static bool blur(const wpx_image *src, const wpx_image *dst, const void *params) {
    return bench_ok(wpx_blur(bench_context(), src, dst, params));
}

static void blur_row(wpx_format format, int taps) {
    /* Wide enough that no tap is 0, so all of them are applied. */
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = taps, .sigma = taps / 4.0,
                              .border = WPX_BORDER_REPLICATE};
    char name[32];
    snprintf(name, sizeof name, "blur %d", taps);
    if (bench_wants(format))
        bench_row(name, format, blur, &params, npp_time(format, taps));
}

void bench_blur(void) {
    static const int taps[] = {3, 5, 9, 15, 31, 63, 127};
    static const wpx_format formats[] = {WPX_U8C3,  WPX_U8C1,  WPX_U8C4,  WPX_U16C1,
                                         WPX_U16C3, WPX_U16C4, WPX_F32C1, WPX_F32C3};
    for (int f = 0; f < COUNT(formats); f++)
        for (int i = 0; i < COUNT(taps); i++)
            blur_row(formats[f], taps[i]);
}
