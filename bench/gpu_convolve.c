/* Convolution by arbitrary float weights, and sharpening. */
#include <stdio.h>

#include "gpu.h"

enum {
    MAX_SIZE = 63
};

#ifdef HAS_NPP
typedef struct filter_2d {
    NppStreamContext stream;
    int size;
    const float *weights; /* on the device */
} filter_2d;

static bool npp_filter(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const filter_2d *filter = argument;
    NppiSize size = {src->width, src->height};
#define FILTER(function)                                                                           \
    function(src->data, (int)src->pitch, size, (NppiPoint){0, 0}, dst->data, (int)dst->pitch,      \
             size, filter->weights, (NppiSize){filter->size, filter->size},                        \
             (NppiPoint){filter->size / 2, filter->size / 2}, NPP_BORDER_REPLICATE,                \
             filter->stream)
    return (src->format == WPX_U8C3 ? FILTER(nppiFilterBorder32f_8u_C3R_Ctx)
                                    : FILTER(nppiFilterBorder_32f_C1R_Ctx)) >= NPP_SUCCESS;
}

static double npp_time(wpx_format format, int size, const double *weights) {
    float narrowed[MAX_SIZE * MAX_SIZE];
    for (int i = 0; i < size * size; i++)
        narrowed[i] = (float)weights[i];
    void *on_device;
    bench_check(cudaMalloc(&on_device, sizeof narrowed));
    bench_check(cudaMemcpy(on_device, narrowed, sizeof(float) * size * size, cudaMemcpyDefault));
    double time = bench_time(format, npp_filter, &(filter_2d){bench_npp_stream(), size, on_device});
    bench_check(cudaFree(on_device));
    return time;
}
#else
#define npp_time(format, size, weights) NAN
#endif

static bool convolve(const wpx_image *src, const wpx_image *dst, const void *params) {
    return bench_ok(wpx_convolve(bench_context(), src, dst, params));
}

static bool sharpen(const wpx_image *src, const wpx_image *dst, const void *params) {
    return bench_ok(wpx_sharpen(bench_context(), src, dst, params));
}

static void convolve_row(wpx_format format, int size) {
    double weights[MAX_SIZE * MAX_SIZE];
    for (int i = 0; i < size * size; i++)
        weights[i] = (1 + 2 * sin(i * i + 1.0)) / (size * size);
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = size, .height = size,
                                  .weights = weights, .border = WPX_BORDER_REPLICATE};
    char name[32];
    snprintf(name, sizeof name, "convolve %dx%d", size, size);
    if (bench_wants(format))
        bench_row(name, format, convolve, &params, npp_time(format, size, weights));
}

static void sharpen_row(wpx_format format, double sigma, double amount) {
    wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .sigma = sigma,
                                 .amount = WPX_GIVEN(amount)};
    char name[48];
    snprintf(name, sizeof name, "sharpen by %g, sigma %g", amount, sigma);
    if (bench_wants(format))
        bench_row(name, format, sharpen, &params, NAN);
}

void bench_convolve(void) {
    static const int sizes[] = {3, 5, 9, 15, 31, MAX_SIZE};
    for (int i = 0; i < COUNT(sizes); i++)
        convolve_row(WPX_U8C3, sizes[i]);
    for (int i = 0; i < COUNT(sizes); i++)
        convolve_row(WPX_F32C1, sizes[i]);
    /* One for each arithmetic: byte, fine and finer taps, floats and doubles. */
    sharpen_row(WPX_U8C3, 1, 1.5);
    sharpen_row(WPX_U8C3, 2, 1.5);
    sharpen_row(WPX_U8C3, 2, 5);
    sharpen_row(WPX_U8C3, 2, 100);
    sharpen_row(WPX_U16C3, 2, 100);
}
