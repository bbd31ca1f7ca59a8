/* The formulas of alpha over the vector layer. No sample is done twice, so they work in place. */
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/pointwise.h"
#include "kernels/pointwise/steps_simd.h"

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

VEC_INLINE void weigh_step(const uint8_t *src, uint8_t *dst, int channels, wpx_type from,
                           const wpx_instruction *instruction) {
    if (from == WPX_TYPE_U8 && instruction->type == WPX_TYPE_U8 &&
        instruction->formula != WPX_FORMULA_FLATTEN) {
        bool divides = instruction->formula == WPX_FORMULA_UNPREMULTIPLY;
        vec_store(dst, weigh_bytes(vec_load(src, VEC_BYTES), channels, divides), VEC_BYTES);
        return;
    }
    vec_f32 values[STEP_VECTORS];
    load_step(src, from, values);
    transpose_step(values);
    if (channels == 4) {
        wpx_apply_alpha(instruction, from, values, 4);
    } else {
        wpx_apply_alpha(instruction, from, values, 2);
        wpx_apply_alpha(instruction, from, values + 2, 2);
    }
    transpose_step(values);
    store_step(dst, instruction->type, values, false);
}

/* The last three are constants, for which the compiler makes a loop of its own. */
VEC_INLINE void weigh_as(const wpx_task *row, wpx_formula formula, wpx_type from, wpx_type to) {
    wpx_instruction instruction = *wpx_program_of(row)->instructions;
    instruction.formula = formula;
    instruction.type = to;
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    int channels = row->dst->channels;
    size_t in = (size_t)wpx_sample_bytes(from);
    size_t out = (size_t)wpx_sample_bytes(to);
    size_t left = (size_t)wpx_row_samples(row->dst);
    for (; left >= STEP_SAMPLES; left -= STEP_SAMPLES) {
        prefetch_step(src, from);
        prefetch_step(dst, to);
        weigh_step(src, dst, channels, from, &instruction);
        src += STEP_SAMPLES * in;
        dst += STEP_SAMPLES * out;
    }
    if (left) {
        uint8_t end[STEP_VECTORS * VEC_BYTES] = {0};
        memcpy(end, src, left * in);
        weigh_step(end, end, channels, from, &instruction);
        memcpy(dst, end, left * out);
    }
}

/* One side has the type `straight`, and the other has that too or is f32. */
VEC_INLINE void weigh_straight(const wpx_task *row, wpx_type straight) {
    wpx_formula wanted = wpx_program_of(row)->instructions->formula;
#define WEIGH(formula, from, to)                                                                   \
    if (wanted == (formula) && row->src->type == (from) && row->dst->type == (to)) {               \
        weigh_as(row, formula, from, to);                                                          \
        return;                                                                                    \
    }
    WEIGH(WPX_FORMULA_PREMULTIPLY, straight, straight)
    WEIGH(WPX_FORMULA_PREMULTIPLY, straight, WPX_TYPE_F32)
    WEIGH(WPX_FORMULA_UNPREMULTIPLY, straight, straight)
    WEIGH(WPX_FORMULA_UNPREMULTIPLY, WPX_TYPE_F32, straight)
    WEIGH(WPX_FORMULA_WEIGH, straight, WPX_TYPE_F32)
    WEIGH(WPX_FORMULA_FLAG_HIDDEN, straight, WPX_TYPE_F32)
    WEIGH(WPX_FORMULA_DIVIDE_SUMS, WPX_TYPE_F32, straight)
    WEIGH(WPX_FORMULA_FLATTEN, straight, straight)
#undef WEIGH
}

static void weigh_row(const wpx_task *row) {
#define WEIGH(type) weigh_straight(row, type);
    WPX_WITH_TYPE(row->src->type == WPX_TYPE_F32 ? row->dst->type : row->src->type, WEIGH)
#undef WEIGH
}

void wpx_weigh_simd(const wpx_task *task) {
    wpx_run_rows(task, weigh_row);
}
