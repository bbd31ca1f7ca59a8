/* Premultiplying and its reverse over the vector layer. No sample is done twice, so they work in
 * place. */
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/pointwise.h"
#include "kernels/pointwise/steps_simd.h"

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

/* A lane holds whole pixels of u8, so shifts part them. */
VEC_INLINE vec weigh_bytes(vec words, int channels, bool divides) {
    if (!divides)
        return wpx_premultiply_word(words, channels);
    vec_f32 values[4];
    VEC_UNROLL
    for (int i = 0; i < 4; i++)
        values[i] = __builtin_convertvector((vec_s32)(words >> 8 * i & 0xff), vec_f32);
    wpx_weigh_four(values, channels, true, WPX_TYPE_U8);
    words &= channels == 4 ? 0xff000000 : 0xff00ff00;
    VEC_UNROLL
    for (int i = 0; i < 3; i++)
        if (i != 1 || channels == 4)
            words |= vec_round(values[i], UINT8_MAX) << 8 * i;
    return words;
}

VEC_INLINE void weigh_step(const uint8_t *src, uint8_t *dst, int channels, variant kind) {
    if (kind.from == WPX_TYPE_U8 && kind.to == WPX_TYPE_U8) {
        vec_store(dst, weigh_bytes(vec_load(src, VEC_BYTES), channels, kind.divides), VEC_BYTES);
        return;
    }
    vec_f32 values[STEP_VECTORS];
    load_step(src, kind.from, values);
    transpose(values);
    wpx_weigh_four(values, channels, kind.divides, kind.divides ? kind.to : kind.from);
    transpose(values);
    store_step(dst, kind.to, values, false);
}

VEC_INLINE void weigh_as(const wpx_task *row, variant kind) {
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    int channels = row->dst->channels;
    size_t in = (size_t)wpx_sample_bytes(kind.from);
    size_t out = (size_t)wpx_sample_bytes(kind.to);
    size_t left = (size_t)wpx_row_samples(row->dst);
    for (; left >= STEP_SAMPLES; left -= STEP_SAMPLES) {
        prefetch_step(src, kind.from);
        prefetch_step(dst, kind.to);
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
    if (straight == WPX_TYPE_F32 || row->src->type == row->dst->type)
        weigh_as(row, (variant){straight, straight, divides});
    else if (divides)
        weigh_as(row, (variant){WPX_TYPE_F32, straight, true});
    else
        weigh_as(row, (variant){straight, WPX_TYPE_F32, false});
}

VEC_INLINE void weigh_row(const wpx_task *row, bool divides) {
#define WEIGH(type) weigh_straight(row, type, divides);
    WPX_WITH_TYPE(divides ? row->dst->type : row->src->type, WEIGH)
#undef WEIGH
}

static void multiply_row(const wpx_task *row) {
    weigh_row(row, false);
}

static void divide_row(const wpx_task *row) {
    weigh_row(row, true);
}

void wpx_weigh_simd(const wpx_task *task) {
    bool divides = wpx_program_of(task)->instructions->formula == WPX_FORMULA_UNPREMULTIPLY;
    wpx_run_rows(task, divides ? divide_row : multiply_row);
}
