/* Finishes the sums over the vector layer. A step that holds a doubtful pixel is left to the
 * reference, and so is a row's ragged end. */
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/steps_simd.h"
#include "kernels/straight/straight.h"

VEC_INLINE void finish_row(const wpx_task *task, int32_t y, int channels, wpx_type from,
                           wpx_type to) {
    const wpx_straight_filter filter = *wpx_straight_filter_of(task);
    const uint8_t *straight = wpx_row(&task->src[0], y);
    const uint8_t *sums = wpx_row(&task->src[1], y);
    uint8_t *dst = wpx_row(task->dst, y);
    int32_t width = task->dst->width;
    int32_t step = STEP_SAMPLES / channels;
    int32_t x = 0;
    for (; x + step <= width; x += step) {
        ptrdiff_t at = (ptrdiff_t)x * channels;
        vec_f32 own[STEP_VECTORS];
        vec_f32 values[STEP_VECTORS];
        load_step(straight + at * wpx_sample_bytes(from), from, own);
        load_step(sums + at * sizeof(float), WPX_TYPE_F32, values);
        transpose_step(own);
        transpose_step(values);
        vec doubts = wpx_finish_sums(&filter, values, own, channels, from, to);
        if (channels == 2)
            doubts |= wpx_finish_sums(&filter, values + 2, own + 2, 2, from, to);
        transpose_step(values);
        store_step(dst + at * wpx_sample_bytes(to), to, values, false);
        if (vec_lane_bits(doubts))
            wpx_finish_pixels(task, y, x, x + step);
    }
    wpx_finish_pixels(task, y, x, width);
}

VEC_INLINE void finish_as(const wpx_task *task, int32_t y, wpx_type from, wpx_type to) {
    if (task->src->type != from || task->dst->type != to)
        return;
    if (task->dst->channels == 4)
        finish_row(task, y, 4, from, to);
    else
        finish_row(task, y, 2, from, to);
}

void wpx_straight_simd(const wpx_task *task) {
    if (!wpx_straight_filter_of(task)->has_sums) {
        wpx_straight_reference(task);
        return;
    }
    for (int32_t y = task->begin; y < task->end; y++) {
        wpx_note_all(task, false);
        finish_as(task, y, WPX_TYPE_U8, WPX_TYPE_U8);
        finish_as(task, y, WPX_TYPE_U8, WPX_TYPE_F32);
        finish_as(task, y, WPX_TYPE_U16, WPX_TYPE_U16);
        finish_as(task, y, WPX_TYPE_U16, WPX_TYPE_F32);
        finish_as(task, y, WPX_TYPE_F32, WPX_TYPE_F32);
        wpx_mend_row(task, y);
    }
}
