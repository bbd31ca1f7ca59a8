/* Conversions between a wpx_yuv and RGB.
 *
 * To the engine, a frame is the source and the operands of a step that makes RGB. That step is not
 * in the list of operations, since only these functions can give it a frame. */
#include "kernels/yuv/yuv.h"

#include "base/params.h"
#include "core/yuv.h"
#include "engine/chain.h"
#include "engine/shapes.h"
#include "kernels/yuv/from_rgb.h"

#define TO_RGB "yuv_to_rgb"
#define FROM_RGB "rgb_to_yuv"

typedef struct wpx_decode_params {
    uint32_t struct_size;
    wpx_yuv_kind kind;
    wpx_yuv_matrix matrix;
    wpx_yuv_range range;
    wpx_chroma chroma;
    wpx_format format; /* of the result */
    wpx_order order;
} wpx_decode_params;

static wpx_status shape(const wpx_arguments *step) {
    const wpx_decode_params *decode = step->params;
    step->result->format = decode->format;
    step->result->order = decode->order;
    return WPX_OK;
}

static wpx_status plan(const wpx_request *request, const void *params, wpx_stage **stage) {
    const wpx_decode_params *decode = params;
    wpx_yuv yuv = {decode->kind, decode->matrix, decode->range, .chroma = decode->chroma};
    return wpx_plan_to_rgb(request, &yuv, decode->order == WPX_ORDER_BGR, stage);
}

#define DECODER(...)                                                                               \
    {                                                                                              \
        {TO_RGB, .kind = WPX_OPERATION_FILTER, .types = WPX_EVERY_TYPE,                            \
         .operands = {__VA_ARGS__}},                                                               \
            WPX_PARAMS_OF(decode, order), .shape = shape, .plan = plan                             \
    }

static const wpx_descriptor of_one_plane = DECODER(NULL);
static const wpx_descriptor of_planes = DECODER("src's plane 1", "src's plane 2");

/* It points into itself. */
typedef struct decoding {
    wpx_step step;
    wpx_decode_params params;
    wpx_image luma;
} decoding;

static void start_decoding(const wpx_yuv *src, wpx_format format, wpx_order order, decoding *self) {
    int32_t planes = wpx_yuv_plane_count(src->kind);
    self->params = (wpx_decode_params){sizeof self->params, src->kind, src->matrix, src->range,
                                       src->chroma,         format,    order};
    self->step =
        (wpx_step){planes > 1 ? &of_planes.about : &of_one_plane.about, .params = &self->params};
    for (int32_t i = 1; i < planes; i++)
        self->step.operands[i - 1] = &src->planes[i];
    self->luma = src->planes[0];
    self->luma.alpha = WPX_ALPHA_DEFAULT;
}

static wpx_status check_rgb(const char *operation, const char *name, const wpx_image *image,
                            const char *yuv_name, const wpx_yuv *yuv) {
    WPX_TRY(wpx_check_described(operation, name, image));
    if (wpx_format_channels(image->format) < 3)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s is %s: give it 3 or 4 channels, for RGB",
                        operation, name, wpx_format_name(image->format));
    wpx_view rgb = wpx_describe_view(name, image);
    wpx_view luma = wpx_describe_view(yuv_name, yuv->planes);
    WPX_TRY(wpx_check_same_size(operation, &luma, &rgb));
    return wpx_check_same_count(operation, &luma, &rgb);
}

wpx_status wpx_yuv_to_rgb(wpx_context *context, const wpx_yuv *src, const wpx_image *dst) {
    WPX_TRY(wpx_check_yuv(TO_RGB, "src", src));
    WPX_TRY(check_rgb(TO_RGB, "dst", dst, "src", src));
    decoding decode;
    start_decoding(src, dst->format, dst->order, &decode);
    return wpx_step_run(context, &decode.step, &decode.luma, dst);
}

static wpx_format format_as_rgb(const wpx_yuv *frame) {
    return wpx_format_make(wpx_format_type(frame->planes->format), 3);
}

wpx_status wpx_yuv_shape(const wpx_yuv *frame, wpx_image *shape) {
    WPX_TRY(wpx_check_yuv("yuv_shape", "frame", frame));
    if (!shape)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "yuv_shape: shape is NULL: pass the address of a wpx_image");
    *shape = (wpx_image){.width = frame->planes->width,
                         .height = frame->planes->height,
                         .format = format_as_rgb(frame),
                         .batch_count = frame->planes->batch_count};
    return WPX_OK;
}

wpx_status wpx_chain_run_yuv(wpx_context *context, wpx_chain *chain, const wpx_yuv *src,
                             const wpx_image *dst) {
    WPX_TRY(wpx_check_yuv("chain", "src", src));
    decoding decode;
    start_decoding(src, format_as_rgb(src), dst && dst->order ? WPX_ORDER_RGB : WPX_ORDER_DEFAULT,
                   &decode);
    return wpx_chain_run_after(context, chain, &decode.step, &decode.luma, dst);
}

static wpx_status check_like(wpx_like like, const wpx_image *src, const wpx_yuv *dst) {
    if (like != WPX_LIKE_DEFAULT && like != WPX_LIKE_OPENCV)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, FROM_RGB,
                          "`like` is %d: give opencv, or leave it out", like);
    if (like && (dst->matrix != WPX_YUV_BT601 || dst->range != WPX_YUV_LIMITED ||
                 dst->chroma > WPX_CHROMA_REPEATED || dst->kind == WPX_YUV_P010 ||
                 wpx_format_type(src->format) != WPX_TYPE_U8))
        return WPX_REFUSE(WPX_ERROR_MISMATCH, FROM_RGB,
                          "`like` is opencv, which only takes u8 to 8 bits of bt601 in the limited "
                          "range, with no siting: leave it out");
    return WPX_OK;
}

static wpx_from_rgb job_of(const wpx_view *src, wpx_order order, const wpx_yuv_frame *dst) {
    wpx_frame first = wpx_view_frame(src, 0, 0);
    int64_t apart = src->planes > 1 ? src->plane_stride : wpx_sample_bytes(first.type);
    wpx_from_rgb job = {.step = wpx_pixel_bytes(&first), .type = first.type, .dst = *dst};
    for (int32_t c = 0; c < 3; c++)
        job.rgb[c] = (wpx_yuv_component){first.data + (order == WPX_ORDER_BGR ? 2 - c : c) * apart,
                                         first.pitch, first.stride};
    return job;
}

static wpx_status encode(wpx_context *context, const wpx_image *src, const wpx_yuv *dst,
                         const wpx_rgb_to_yuv_params *given) {
    wpx_rgb_to_yuv_params params = {0};
    wpx_view rgb;
    wpx_yuv_view yuv;
    if (given)
        WPX_TRY(WPX_READ_PARAMS(FROM_RGB, rgb_to_yuv, like, given, &params));
    WPX_TRY(wpx_resolve_view(FROM_RGB, "src", context, src, WPX_ACCESS_KERNEL, &rgb));
    WPX_TRY(wpx_resolve_yuv(FROM_RGB, "dst", context, dst, &yuv));
    WPX_TRY(check_rgb(FROM_RGB, "src", src, "dst", dst));
    WPX_TRY(check_like(params.like, src, dst));
    if (src->alpha == WPX_ALPHA_STRAIGHT)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        FROM_RGB ": src has straight alpha, and YUV would show its hidden colours: "
                                 "reorder it to rgb first, which lays it over a background");
    for (int32_t i = 0; i < yuv.plane_count; i++) {
        WPX_TRY(wpx_check_disjoint(FROM_RGB, &rgb, &yuv.planes[i]));
        for (int32_t other = 0; other < i; other++)
            WPX_TRY(wpx_check_disjoint(FROM_RGB, &yuv.planes[other], &yuv.planes[i]));
    }
    wpx_from_rgb job = job_of(&rgb, src->order, &yuv.frame);
    wpx_weigh_from_rgb(dst, params.like == WPX_LIKE_OPENCV, &job);
    return wpx_run_from_rgb(FROM_RGB, context, &job, rgb.count);
}

wpx_status wpx_rgb_to_yuv(wpx_context *context, const wpx_image *src, const wpx_yuv *dst,
                          const wpx_rgb_to_yuv_params *params) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(FROM_RGB, context, &scope));
    return wpx_context_leave(FROM_RGB, context, &scope, encode(context, src, dst, params));
}
