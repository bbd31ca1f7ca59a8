/* The stage from YUV to RGB, and its definition. */
#include "kernels/yuv/to_rgb.h"

#include "base/error.h"
#include "core/yuv.h"

typedef struct rgb_stage {
    wpx_stage stage;
    wpx_yuv_kind kind;
    bool makes_bgr;
    wpx_yuv_frame frame; /* without pixels */
    wpx_rgb_form form;
} rgb_stage;

static void define_row(const wpx_rgb_row *row, int32_t y, uint8_t *rgb) {
    const wpx_rgb_form *form = row->form;
    int64_t index = 0;
    for (int32_t x = row->begin; x < row->end; x++) {
        wpx_yuv_samples samples = wpx_yuv_samples_at(row->frame, row->image, x, y);
        wpx_rgb bytes = wpx_yuv_to_u8(&row->frame->to_rgb, samples);
        float pixel[] = {(float)bytes.r, (float)bytes.g, (float)bytes.b, wpx_white(form->type)};
        if (form->type != WPX_TYPE_U8)
            wpx_yuv_to_reals(form, form->type, samples.y, samples.u, samples.v, pixel);
        for (int32_t c = 0; c < WPX_MIN(form->channels, WPX_MAX_CHANNELS); c++)
            wpx_store_sample(rgb, index++, form->type, pixel[c]);
    }
}

void wpx_rgb_row_reference(const wpx_rgb_row *row) {
    define_row(row, row->y, row->rgb);
    if (row->rgb_below)
        define_row(row, row->y + 1, row->rgb_below);
}

static void make_row(const wpx_context *context, const wpx_rgb_row *row) {
    (void)context;
    WPX_CPU_KERNEL(context, wpx_rgb_row_reference, wpx_rgb_row_simd)(row);
}

// NOLINTBEGIN(readability-non-const-parameter): it is written through the struct
void wpx_yuv_row_to_rgb(const wpx_context *context, const wpx_yuv_frame *frame,
                        const wpx_rgb_form *form, int32_t y, int32_t x0, int32_t x1, uint8_t *rgb) {
    make_row(context, &(wpx_rgb_row){frame, form, 0, y, x0, x1, rgb, NULL});
}
// NOLINTEND(readability-non-const-parameter)

wpx_rgb_form wpx_form_of_rgb(const wpx_yuv *yuv, int32_t channels, wpx_type type) {
    wpx_yuv_factors f = wpx_factors_of(yuv);
    return (wpx_rgb_form){channels,         type,           (float)f.black,   (float)(1 / f.luma),
                          (float)f.neutral, (float)f.red_v, (float)f.green_u, (float)f.green_v,
                          (float)f.blue_u};
}

#define EXCHANGE(type, a, b)                                                                       \
    do {                                                                                           \
        type first = (a);                                                                          \
        (a) = (b);                                                                                 \
        (b) = first;                                                                               \
    } while (0)

/* Blue is to U as red is to V, so the kernels need not know the order. */
static void exchange_colours(wpx_yuv_frame *frame, wpx_rgb_form *form) {
    wpx_yuv_coefficients *k = &frame->to_rgb;
    EXCHANGE(wpx_yuv_component, frame->u, frame->v);
    EXCHANGE(int32_t, k->red_v, k->blue_u);
    EXCHANGE(int32_t, k->green_u, k->green_v);
    EXCHANGE(int32_t, k->bias[0], k->bias[2]);
    EXCHANGE(float, form->red_v, form->blue_u);
    EXCHANGE(float, form->green_u, form->green_v);
}

wpx_yuv_frame wpx_yuv_of_task(const wpx_task *task, wpx_rgb_form *form) {
    const rgb_stage *self = (const rgb_stage *)task->stage;
    wpx_yuv_frame frame = self->frame;
    *form = self->form;
    wpx_place_yuv(self->kind, task->src, &frame);
    if (self->makes_bgr)
        exchange_colours(&frame, form);
    return frame;
}

static void make_band(const wpx_task *task) {
    wpx_rgb_form form;
    wpx_yuv_frame frame = wpx_yuv_of_task(task, &form);
    for (int32_t y = task->begin; y < task->end; y++) {
        wpx_rgb_row row = {&frame, &form, 0, y, 0, frame.width, wpx_row(task->dst, y), NULL};
        if (frame.row_shift && frame.chroma == WPX_CHROMA_REPEATED && y % 2 == 0 &&
            y + 1 < task->end)
            row.rgb_below = wpx_row(task->dst, ++y);
        make_row(task->context, &row);
    }
}

wpx_status wpx_plan_to_rgb(const wpx_request *request, const wpx_yuv *yuv, bool makes_bgr,
                           wpx_stage **stage) {
    WPX_TRY(wpx_stage_alloc(request, sizeof(rgb_stage), stage));
    rgb_stage *self = (rgb_stage *)*stage;
    self->kind = yuv->kind;
    self->makes_bgr = makes_bgr;
    self->frame = wpx_describe_yuv(yuv);
    self->form = wpx_form_of_rgb(yuv, request->dst.channels, request->dst.type);
    self->stage.row_cost = 2 * (int64_t)wpx_row_bytes(&request->dst);
    self->stage.cpu = make_band;
    const char *variant = wpx_type_name(request->dst.type);
    if (!wpx_on_gpu(request->context))
        wpx_stage_name(*stage, variant, wpx_without_avx512(request->context->path));
    else if (self->frame.chroma == WPX_CHROMA_REPEATED && request->dst.type == WPX_TYPE_U8)
        wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_repeated_to_bytes_cuda), "repeated",
                         WPX_PATH_CUDA);
    else
        wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_to_rgb_cuda), variant, WPX_PATH_CUDA);
    return WPX_OK;
}
