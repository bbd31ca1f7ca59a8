/* Plans premultiplying and its reverse, and holds their reference kernel. */
#include "kernels/pointwise/alpha.h"

#include <warpix/channels.h>

#include "base/error.h"
#include "core/validate.h"
#include "kernels/pointwise/convert.h"

static void reference_row(const wpx_task *row) {
    bool divides = ((const wpx_weighting *)row->plan)->divides;
    int channels = row->dst->channels;
    for (int32_t at = 0; at < wpx_row_samples(row->dst); at += channels) {
        float pixel[4] = {0};
        for (int c = 0; c < channels; c++)
            pixel[c] = wpx_load_sample(row->src->data, at + c, row->src->type);
        wpx_weigh_pixel(pixel, channels, divides, divides ? row->dst->type : row->src->type);
        for (int c = 0; c < channels; c++)
            wpx_store_sample(row->dst->data, at + c, row->dst->type, pixel[c]);
    }
}

static wpx_status reference(const wpx_task *task) {
    return wpx_for_each_row(task, reference_row);
}

static wpx_status check_formats(const char *operation, const wpx_operand *straight,
                                const wpx_operand *weighted) {
    wpx_format given = straight->image->format;
    int32_t channels = wpx_format_channels(given);
    if (channels != 2 && channels != 4)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s is %s, which has no alpha: give 2 or 4 channels, with alpha last",
                        operation, straight->name, wpx_format_name(given));
    wpx_format reals = wpx_format_make(WPX_TYPE_F32, channels);
    if (weighted->image->format == given || weighted->image->format == reals)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: %s is %s but %s is %s: the premultiplied image must be %s%s%s", operation,
                    straight->name, wpx_format_name(given), weighted->name,
                    wpx_format_name(weighted->image->format), wpx_format_name(reals),
                    given == reals ? "" : " or ", given == reals ? "" : wpx_format_name(given));
}

static wpx_status prepare(const char *operation, bool divides, const wpx_context *context,
                          const wpx_call *call, wpx_plan **plan) {
    WPX_TRY(
        check_formats(operation, divides ? call->dst : call->src, divides ? call->src : call->dst));
    WPX_TRY(wpx_check_same_order(operation, call->src->image, call->dst->image));
    WPX_TRY(wpx_plan_alloc(operation, sizeof(wpx_weighting), plan));
    ((wpx_weighting *)*plan)->divides = divides;
    wpx_choose_by_types(*plan, context, call, WPX_CPU_KERNEL(context, reference, wpx_weigh_simd),
                        WPX_GPU_KERNEL(wpx_weigh_cuda));
    return WPX_OK;
}

static wpx_status prepare_product(const wpx_context *context, const wpx_call *call,
                                  wpx_plan **plan) {
    return prepare("premultiply", false, context, call, plan);
}

static wpx_status prepare_quotient(const wpx_context *context, const wpx_call *call,
                                   wpx_plan **plan) {
    return prepare("unpremultiply", true, context, call, plan);
}

wpx_status wpx_premultiply(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    static const wpx_operation premultiply = {
        .name = "premultiply", .prepare = prepare_product, .works_in_place = true};
    return wpx_run_once(&premultiply, context, WPX_ONE_TO_ONE(src, dst, NULL));
}

wpx_status wpx_unpremultiply(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    static const wpx_operation unpremultiply = {
        .name = "unpremultiply", .prepare = prepare_quotient, .works_in_place = true};
    return wpx_run_once(&unpremultiply, context, WPX_ONE_TO_ONE(src, dst, NULL));
}
