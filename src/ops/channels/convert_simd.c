/* Conversion over the vector layer. No sample is done twice, so it works in place. */
#include "ops/channels/convert_simd.h"

#include "ops/channels/convert.h"

VEC_INLINE void convert_between(const wpx_task *row, wpx_type from, wpx_type to) {
    const wpx_conversion *conversion = (const wpx_conversion *)row->plan;
    /* Subtracting zero keeps the sign of a zero, where adding would not. */
    vec_f32 scale = conversion->scale - (vec_f32){0};
    vec_f32 offset = conversion->offset - (vec_f32){0};
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    size_t samples = (size_t)wpx_row_samples(row->dst);
    size_t at = 0;
    for (; at + STEP_SAMPLES <= samples; at += STEP_SAMPLES) {
        vec_f32 values[STEP_VECTORS];
        VEC_UNROLL
        for (size_t i = 0; i < STEP_VECTORS; i++)
            values[i] = vec_fma(vec_load_samples(src, at + i * VEC_FLOATS, VEC_FLOATS, from), scale,
                                offset);
        store_step(dst + at * wpx_sample_bytes(to), to, values);
    }
    for (; at < samples; at++)
        wpx_store_sample(dst, (int64_t)at, to,
                         fmaf(wpx_load_sample(src, (int64_t)at, from), scale[0], offset[0]));
}

VEC_INLINE void convert_from(const wpx_task *row, wpx_type from) {
    if (row->dst->type == WPX_TYPE_U8)
        convert_between(row, from, WPX_TYPE_U8);
    else if (row->dst->type == WPX_TYPE_U16)
        convert_between(row, from, WPX_TYPE_U16);
    else
        convert_between(row, from, WPX_TYPE_F32);
}

static void convert_row(const wpx_task *row) {
    if (row->src->type == WPX_TYPE_U8)
        convert_from(row, WPX_TYPE_U8);
    else if (row->src->type == WPX_TYPE_U16)
        convert_from(row, WPX_TYPE_U16);
    else
        convert_from(row, WPX_TYPE_F32);
}

wpx_status wpx_convert_simd(const wpx_task *task) {
    return wpx_for_each_row(task, convert_row);
}
