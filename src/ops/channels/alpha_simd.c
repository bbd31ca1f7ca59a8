/* Premultiplying and its reverse over the vector layer. No sample is done twice, so they work in
 * place. */
#include "cpu/vector_lanes.h"
#include "ops/channels/alpha.h"
#include "ops/channels/convert_simd.h"

typedef struct variant {
    wpx_type from;
    wpx_type to;
    bool divides;
} variant;

VEC_INLINE void transpose(vec_f32 values[STEP_VECTORS]) {
    vec words[STEP_VECTORS] = {(vec)values[0], (vec)values[1], (vec)values[2], (vec)values[3]};
    vec_transpose(words);
    VEC_UNROLL
    for (int i = 0; i < STEP_VECTORS; i++)
        values[i] = (vec_f32)words[i];
}

VEC_INLINE void weigh_step(const uint8_t *src, uint8_t *dst, int channels, variant kind) {
    vec_f32 values[STEP_VECTORS];
    VEC_UNROLL
    for (size_t i = 0; i < STEP_VECTORS; i++)
        values[i] = vec_load_samples(src, i * VEC_FLOATS, VEC_FLOATS, kind.from);
    transpose(values);
    wpx_weigh_four(values, channels, kind.divides, kind.divides ? kind.to : kind.from);
    transpose(values);
    store_step(dst, kind.to, values);
}

VEC_INLINE void weigh_as(const wpx_task *row, variant kind) {
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    int channels = row->dst->channels;
    size_t in = (size_t)wpx_sample_bytes(kind.from);
    size_t out = (size_t)wpx_sample_bytes(kind.to);
    size_t left = (size_t)wpx_row_samples(row->dst);
    for (; left >= STEP_SAMPLES; left -= STEP_SAMPLES) {
        weigh_step(src, dst, channels, kind);
        src += STEP_SAMPLES * in;
        dst += STEP_SAMPLES * out;
    }
    if (left) {
        uint8_t end[STEP_VECTORS * VEC_BYTES] = {0};
        memcpy(end, src, left * in);
        weigh_step(end, end, channels, kind);
        memcpy(dst, end, left * out);
    }
}

VEC_INLINE void weigh_straight(const wpx_task *row, wpx_type straight, bool divides) {
    if (row->src->type == row->dst->type)
        weigh_as(row, (variant){straight, straight, divides});
    else if (divides)
        weigh_as(row, (variant){WPX_TYPE_F32, straight, true});
    else
        weigh_as(row, (variant){straight, WPX_TYPE_F32, false});
}

VEC_INLINE void weigh_row(const wpx_task *row, bool divides) {
    wpx_type straight = divides ? row->dst->type : row->src->type;
    if (straight == WPX_TYPE_U8)
        weigh_straight(row, WPX_TYPE_U8, divides);
    else if (straight == WPX_TYPE_U16)
        weigh_straight(row, WPX_TYPE_U16, divides);
    else
        weigh_as(row, (variant){WPX_TYPE_F32, WPX_TYPE_F32, divides});
}

static void multiply_row(const wpx_task *row) {
    weigh_row(row, false);
}

static void divide_row(const wpx_task *row) {
    weigh_row(row, true);
}

wpx_status wpx_weigh_simd(const wpx_task *task) {
    bool divides = ((const wpx_weighting *)task->plan)->divides;
    return wpx_for_each_row(task, divides ? divide_row : multiply_row);
}
