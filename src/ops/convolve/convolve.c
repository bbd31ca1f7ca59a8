/* Turns a convolution's parameters into a 2-D or a separable filter, and chooses its kernel. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"
#include "kernels/doubles/doubles.h"
#include "kernels/filter/float_error.h"
#include "kernels/separable/separable.h"
#include "ops/convolve/fixed_point.h"

enum {
    /* Up to here, fixed-point weights in one pass beat float ones in two. */
    SMALL_SEPARABLE_WEIGHTS = 81,
    /* From this many, other than zeros, a Fourier transform beats 16-bit multiplications. */
    LEAST_FOURIER_WEIGHTS = 320
};

/* What `prepare` has checked. */
typedef struct request {
    wpx_weights weights;
    double bias;
    wpx_edge edge;
    wpx_type type;
    wpx_type result_type;
} request;

static wpx_status check_formats(const wpx_image *src, const wpx_image *dst) {
    wpx_format as_float = wpx_format_make(WPX_TYPE_F32, wpx_format_channels(src->format));
    if (dst->format != src->format && dst->format != as_float)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "convolve: src is %s but dst is %s: give dst the same format, or %s",
                        wpx_format_name(src->format), wpx_format_name(dst->format),
                        wpx_format_name(as_float));
    return wpx_check_same_order("convolve", src, dst);
}

static wpx_float_bound bound_stencil(const request *wanted, const wpx_stencil_shape *shape) {
    wpx_float_bound samples = wpx_bound_of_samples(wanted->type);
    wpx_float_sum sum = wpx_empty_float_sum();
    for (int32_t i = 0; i < shape->width; i++) {
        bool ends_group = wpx_stencil_ends_group(shape, i);
        for (int32_t j = 0; j < shape->height; j++)
            wpx_float_sum_add(&sum, wpx_weight_at(&wanted->weights, i, j), &samples,
                              ends_group && j + 1 == shape->height);
    }
    return sum.total;
}

/* Whether float weights keep an integer result within 1. `stencil` is NULL for two passes. */
static bool floats_will_do(const request *wanted, const wpx_stencil_shape *stencil) {
    if (wanted->result_type == WPX_TYPE_F32)
        return true;
    const wpx_weights *weights = &wanted->weights;
    wpx_float_bound sum = stencil
                              ? bound_stencil(wanted, stencil)
                              : wpx_bound_list(&weights->x, WPX_TAP_GROUP,
                                               wpx_bound_list(&weights->y, WPX_TAP_GROUP,
                                                              wpx_bound_of_samples(wanted->type)));
    return sum.error + fabs((float)wanted->bias - wanted->bias) <= WPX_ALLOWED_ERROR;
}

static double *copy_list(const wpx_weight_list *list, double *to) {
    for (int32_t k = 0; k < list->count; k++)
        *to++ = wpx_listed_weight(list, k);
    return to;
}

static wpx_status plan_doubles(const wpx_context *context, const wpx_image *src,
                               const request *wanted, wpx_plan **plan) {
    const wpx_weights *weights = &wanted->weights;
    wpx_doubles_shape shape = {weights->width,    weights->height,    weights->anchor_x,
                               weights->anchor_y, weights->separable, .bias = wanted->bias};
    double *room;
    WPX_TRY(wpx_plan_doubles("convolve", context, src->format, &shape, &wanted->edge, plan, &room));
    if (weights->separable)
        copy_list(&weights->y, copy_list(&weights->x, room));
    else
        copy_list(&weights->by_rows, room);
    return WPX_OK;
}

static wpx_status plan_separable(const wpx_context *context, const wpx_image *src,
                                 const request *wanted, wpx_plan **plan) {
    static const char *const variants[] = {"separable_u8", "separable_u16", "separable_f32"};
    if (!floats_will_do(wanted, NULL))
        return plan_doubles(context, src, wanted, plan);
    const wpx_weights *weights = &wanted->weights;
    wpx_separable *filter;
    WPX_TRY(wpx_separable_alloc("convolve", weights->width + weights->height, &filter));
    wpx_tap *taps = wpx_separable_taps(filter);
    filter->x = (wpx_axis){taps, weights->width, weights->anchor_x};
    filter->y = (wpx_axis){taps + weights->width, weights->height, weights->anchor_y};
    for (int32_t i = 0; i < weights->width; i++)
        (taps++)->real = (float)wpx_listed_weight(&weights->x, i);
    for (int32_t j = 0; j < weights->height; j++)
        (taps++)->real = (float)wpx_listed_weight(&weights->y, j);
    filter->edge = wanted->edge;
    filter->finish.bias = (float)wanted->bias;
    wpx_separable_choose_kernel(filter, context, src, variants[wanted->type - WPX_TYPE_U8]);
    *plan = &filter->plan;
    return WPX_OK;
}

static bool fits_tensor(const wpx_stencil_shape *shape, const wpx_gpu *gpu, int32_t channels) {
    wpx_stencil_span span = wpx_stencil_span_of(shape, channels);
    return shape->fixed && !shape->wide &&
           WPX_MAX(shape->width, shape->height) <= WPX_STENCIL_LAUNCH_SIZE &&
           span.reach <= WPX_STENCIL_TENSOR_REACH &&
           WPX_STENCIL_TENSOR_SHARED_BYTES +
                   shape->height * span.windows * WPX_STENCIL_WINDOW_SHARED_BYTES <=
               gpu->shared_bytes;
}

static bool fits_fused(const wpx_stencil_shape *shape) {
    return !shape->fixed && shape->width <= WPX_STENCIL_LAUNCH_SIZE &&
           shape->height <= WPX_STENCIL_FUSED_HEIGHT;
}

static bool suits_fourier(const wpx_stencil *stencil) {
    int32_t count = 0;
    for (int32_t i = 0; i < stencil->shape.width * stencil->shape.height; i++)
        count += stencil->weights[i].fixed != 0;
    return stencil->shape.wide || (stencil->shape.fixed && count >= LEAST_FOURIER_WEIGHTS);
}

static void choose_cpu_kernel(wpx_stencil *stencil, const wpx_context *context,
                              const char *variant) {
    char name[WPX_KERNEL_NAME_BYTES];
    bool fourier = context->path != WPX_PATH_REFERENCE && suits_fourier(stencil);
    snprintf(name, sizeof name, "%s%s", variant, fourier ? "_fourier" : "");
    wpx_plan_choose(&stencil->plan,
                    WPX_CPU_KERNEL(context, wpx_stencil_reference,
                                   fourier ? WPX_WIDEST_KERNEL(context, wpx_stencil_fourier)
                                           : wpx_stencil_simd),
                    name, context->path);
}

static void choose_gpu_kernel(wpx_stencil *stencil, const wpx_context *context, int32_t channels,
                              const char *variant) {
    const wpx_stencil_shape *shape = &stencil->shape;
    wpx_plan *plan = &stencil->plan;
    bool tensor = context->path >= WPX_PATH_CUDA_TENSOR;
    if (tensor && fits_tensor(shape, &context->gpu, channels))
        wpx_plan_choose(plan, WPX_GPU_KERNEL(wpx_stencil_cuda_tensor), variant,
                        WPX_PATH_CUDA_TENSOR);
    else if (tensor && shape->fixed && wpx_stencil_is_large(shape))
        wpx_plan_choose(plan, WPX_GPU_KERNEL(wpx_stencil_cuda_planes), variant,
                        WPX_PATH_CUDA_TENSOR);
    else if (context->path >= WPX_PATH_CUDA_FUSED && fits_fused(shape))
        wpx_plan_choose(plan, WPX_GPU_KERNEL(wpx_stencil_cuda_fused), variant, WPX_PATH_CUDA_FUSED);
    else
        wpx_plan_choose(plan, WPX_GPU_KERNEL(wpx_stencil_cuda), variant, WPX_PATH_CUDA);
    if (shape->width * shape->height > WPX_STENCIL_LAUNCH_WEIGHTS) {
        plan->table = stencil->weights;
        plan->table_bytes = sizeof(wpx_tap) * shape->width * shape->height;
    }
}

static void choose_kernel(wpx_stencil *stencil, const wpx_context *context, wpx_format format) {
    static const char *const float_variants[] = {"u8_float", "u16", "f32"};
    static const char *const wide_variants[] = {"u8_wide", "u16_wide"};
    const wpx_stencil_shape *shape = &stencil->shape;
    int32_t type = (int32_t)wpx_format_type(format) - WPX_TYPE_U8;
    const char *variant = shape->wide    ? wide_variants[type]
                          : shape->fixed ? "u8"
                                         : float_variants[type];
    stencil->plan.reach =
        wpx_reach_of(shape->width, shape->height, shape->anchor_x, shape->anchor_y);
    if (wpx_on_gpu(context))
        choose_gpu_kernel(stencil, context, wpx_format_channels(format), variant);
    else
        choose_cpu_kernel(stencil, context, variant);
}

static wpx_status plan_stencil(const wpx_context *context, const wpx_image *src,
                               const request *wanted, wpx_plan **plan) {
    const wpx_weights *weights = &wanted->weights;
    size_t table_bytes = sizeof(wpx_tap) * weights->width * weights->height;
    WPX_TRY(wpx_plan_alloc("convolve", sizeof(wpx_stencil) + table_bytes, plan));
    wpx_stencil *stencil = (wpx_stencil *)*plan;
    wpx_tap *taps = (wpx_tap *)(stencil + 1);
    stencil->weights = taps;
    stencil->edge = wanted->edge;
    stencil->shape =
        (wpx_stencil_shape){weights->width,
                            weights->height,
                            weights->anchor_x,
                            weights->anchor_y,
                            .group_columns = WPX_MAX(WPX_TAP_GROUP / weights->height, 1),
                            .finish = {.bias = (float)wanted->bias}};
    wpx_try_fixed_point(weights, wanted->bias, wanted->type, wanted->result_type, &stencil->shape,
                        taps);
    if (!stencil->shape.fixed && !floats_will_do(wanted, &stencil->shape)) {
        free(stencil);
        return plan_doubles(context, src, wanted, plan);
    }
    for (int32_t i = 0; !stencil->shape.fixed && i < weights->width; i++)
        for (int32_t j = 0; j < weights->height; j++)
            (taps++)->real = (float)wpx_weight_at(weights, i, j);
    choose_kernel(stencil, context, src->format);
    return WPX_OK;
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    const wpx_image *dst = call->dst[0].image;
    wpx_convolve_params params;
    WPX_TRY(check_formats(src, dst));
    WPX_TRY(WPX_READ_PARAMS("convolve", convolve, border_value, call->params, &params));
    request wanted = {.bias = params.bias,
                      .type = wpx_format_type(src->format),
                      .result_type = wpx_format_type(dst->format)};
    WPX_TRY(wpx_read_weights(&params, &wanted.weights));
    WPX_TRY(wpx_check_range("convolve", "bias", params.bias, -FLT_MAX, FLT_MAX));
    WPX_TRY(wpx_check_reserved("convolve", params.reserved));
    WPX_TRY(wpx_read_edge("convolve", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &wanted.edge));
    bool small = wanted.weights.width * wanted.weights.height <= SMALL_SEPARABLE_WEIGHTS;
    if (wanted.weights.separable && !(small && wanted.result_type == WPX_TYPE_U8))
        return plan_separable(context, src, &wanted, plan);
    return plan_stencil(context, src, &wanted, plan);
}

static const wpx_operation convolve = {.name = "convolve", .prepare = prepare};

wpx_status wpx_convolve(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                        const wpx_convolve_params *params) {
    return wpx_run_once(&convolve, context, WPX_ONE_TO_ONE(src, dst, params));
}

wpx_status wpx_convolve_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                             const wpx_convolve_params *params, wpx_plan **plan) {
    return wpx_plan_create(&convolve, context, WPX_ONE_TO_ONE(src, dst, params), plan);
}
