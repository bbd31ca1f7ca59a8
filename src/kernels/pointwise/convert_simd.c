/* Conversion over the vector layer. No sample is done twice, so it works in place. */
#include "kernels/pointwise/convert_simd.h"

#include "kernels/pointwise/convert.h"

enum {
    LEAST_STREAMED_SAMPLES = 1 << 15 /* of a row, to repay its start and the fence at its end */
};

static void convert_singly(const wpx_task *row, size_t begin, size_t end) {
    const wpx_conversion *conversion = (const wpx_conversion *)row->plan;
    for (int64_t at = (int64_t)begin; at < (int64_t)end; at++)
        wpx_store_sample(row->dst->data, at, row->dst->type,
                         fmaf(wpx_load_sample(row->src->data, at, row->src->type),
                              conversion->scale, conversion->offset));
}

VEC_INLINE void convert_between(const wpx_task *row, wpx_type from, wpx_type to, bool streams) {
    const wpx_conversion *conversion = (const wpx_conversion *)row->plan;
    /* Subtracting zero keeps the sign of a zero, where adding would not. */
    vec_f32 scale = conversion->scale - (vec_f32){0};
    vec_f32 offset = conversion->offset - (vec_f32){0};
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    size_t size = (size_t)wpx_sample_bytes(to);
    size_t samples = (size_t)wpx_row_samples(row->dst);
    size_t at = streams ? -(uintptr_t)dst % WPX_CACHE_LINE / size : 0;
    convert_singly(row, 0, at);
    for (; at + STEP_SAMPLES <= samples; at += STEP_SAMPLES) {
        prefetch_step(src + at * wpx_sample_bytes(from), from);
        if (!streams)
            prefetch_step(dst + at * size, to);
        vec_f32 values[STEP_VECTORS];
        VEC_UNROLL
        for (size_t i = 0; i < STEP_VECTORS; i++)
            values[i] = vec_fma(vec_load_samples(src, at + i * VEC_FLOATS, VEC_FLOATS, from), scale,
                                offset);
        store_step(dst + at * size, to, values, streams);
    }
    convert_singly(row, at, samples);
}

VEC_INLINE void convert_from(const wpx_task *row, wpx_type from, bool streams) {
    if (row->dst->type == WPX_TYPE_U8)
        convert_between(row, from, WPX_TYPE_U8, streams);
    else if (row->dst->type == WPX_TYPE_U16)
        convert_between(row, from, WPX_TYPE_U16, streams);
    else
        convert_between(row, from, WPX_TYPE_F32, streams);
}

VEC_INLINE void convert(const wpx_task *row, bool streams) {
    if (row->src->type == WPX_TYPE_U8)
        convert_from(row, WPX_TYPE_U8, streams);
    else if (row->src->type == WPX_TYPE_U16)
        convert_from(row, WPX_TYPE_U16, streams);
    else
        convert_from(row, WPX_TYPE_F32, streams);
}

static void convert_row(const wpx_task *row) {
    convert(row, false);
}

static void stream_row(const wpx_task *row) {
    if (wpx_row_samples(row->dst) < LEAST_STREAMED_SAMPLES ||
        (uintptr_t)row->dst->data % wpx_sample_bytes(row->dst->type)) {
        convert_row(row);
        return;
    }
    convert(row, true);
    vec_finish_streaming();
}

wpx_status wpx_convert_simd(const wpx_task *task) {
    return wpx_for_each_row(task, wpx_suits_streaming(task) ? stream_row : convert_row);
}
