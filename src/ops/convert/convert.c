/* Plans a conversion between types, and holds its reference kernel. */
#include "kernels/pointwise/convert.h"

#include <float.h>
#include <stdio.h>
#include <warpix/channels.h>

#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"
#include "kernels/shuffle/shuffle.h"
#include "pixel/sample.h"

static void reference_row(const wpx_task *row) {
    const wpx_conversion *conversion = (const wpx_conversion *)row->plan;
    for (int32_t i = 0; i < wpx_row_samples(row->dst); i++) {
        float value = wpx_load_sample(row->src->data, i, row->src->type);
        wpx_store_sample(row->dst->data, i, row->dst->type,
                         fmaf(value, conversion->scale, conversion->offset));
    }
}

static wpx_status reference(const wpx_task *task) {
    return wpx_for_each_row(task, reference_row);
}

static wpx_status read_params(const wpx_convert_params *given, double *scale, double *offset) {
    wpx_convert_params params = {0};
    if (given)
        WPX_TRY(WPX_READ_PARAMS("convert", convert, offset, given, &params));
    WPX_TRY(wpx_check_reserved("convert", params.reserved));
    WPX_TRY(wpx_read_optional("convert", "scale", params.scale, 1, -FLT_MAX, FLT_MAX, scale));
    *offset = params.offset;
    return wpx_check_range("convert", "offset", params.offset, -FLT_MAX, FLT_MAX);
}

static const char *type_name(const wpx_operand *operand) {
    wpx_type type = wpx_format_type(operand->image->format);
    return type == WPX_TYPE_U8 ? "u8" : type == WPX_TYPE_U16 ? "u16" : "f32";
}

void wpx_choose_by_types(wpx_plan *plan, const wpx_context *context, const wpx_call *call,
                         wpx_kernel cpu, wpx_kernel gpu) {
    char variant[16];
    snprintf(variant, sizeof variant, "%s_%s", type_name(call->src), type_name(call->dst));
    if (wpx_on_gpu(context))
        wpx_plan_choose(plan, gpu, variant, WPX_PATH_CUDA);
    else
        wpx_plan_choose(plan, cpu, variant, wpx_without_avx512(context->path));
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    const wpx_image *dst = call->dst[0].image;
    wpx_type from = wpx_format_type(src->format);
    wpx_type to = wpx_format_type(dst->format);
    int32_t channels = wpx_format_channels(src->format);
    if (wpx_format_channels(dst->format) != channels)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "convert: src is %s but dst is %s: make dst %s, and change the channels "
                        "with wpx_reorder",
                        wpx_format_name(src->format), wpx_format_name(dst->format),
                        wpx_format_name(wpx_format_make(to, channels)));
    WPX_TRY(wpx_check_same_order("convert", src, dst));
    double scale;
    double offset;
    WPX_TRY(read_params(call->params, &scale, &offset));

    /* Arithmetic would change the bits of a NaN. */
    if (from == to && scale == 1 && offset == 0) {
        wpx_routes routes = wpx_straight_routes(channels, channels, from);
        return wpx_shuffle_plan("convert", context, from, &routes, plan);
    }

    WPX_TRY(wpx_plan_alloc("convert", sizeof(wpx_conversion), plan));
    wpx_conversion *conversion = (wpx_conversion *)*plan;
    conversion->scale = (float)scale;
    conversion->offset = (float)offset;
    wpx_choose_by_types(*plan, context, call, WPX_CPU_KERNEL(context, reference, wpx_convert_simd),
                        WPX_GPU_KERNEL(wpx_convert_cuda));
    return WPX_OK;
}

wpx_status wpx_convert(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const wpx_convert_params *params) {
    static const wpx_operation convert = {
        .name = "convert", .prepare = prepare, .works_in_place = true};
    return wpx_run_once(&convert, context, WPX_ONE_TO_ONE(src, dst, params));
}
