/* The formulas of colour over the vector layer: on interleaved u8 and f32, or on planes of any
 * type. No pixel is done twice, so they work in place. */
#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/pointwise/color.h"
#include "kernels/pointwise/pointwise.h"
#include "kernels/pointwise/runs_simd.h"
#include "kernels/pointwise/steps_simd.h"

enum {
    STEP_PIXELS = STEP_SAMPLES,
    PIXELS_READ_AHEAD = 2 /* a block holds more than four pixels of three channels */
};

/* `formula` and `channels` are constants. */
VEC_INLINE void mix_bytes_step(const uint8_t *src, uint8_t *dst, const wpx_mixer *mixer,
                               const vec *indices, wpx_formula formula, int channels) {
    vec_s32 made[WPX_MAX_CHANNELS][STEP_VECTORS];
    VEC_UNROLL
    for (ptrdiff_t i = 0; i < STEP_VECTORS; i++) {
        vec block = vec_load_blocks(src + 4 * i * channels, (size_t)VEC_BLOCK_BYTES * channels);
        vec_s32 pixel[WPX_MAX_CHANNELS] = {0};
        VEC_UNROLL
        for (int c = 0; c < channels; c++)
            pixel[c] = (vec_s32)vec_lookup(block, indices[c]);
        wpx_mix_bytes(formula, mixer, pixel);
        VEC_UNROLL
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            made[c][i] = pixel[c];
    }
    vec first = vec_saturate_blocks(made[0]);
    vec third = vec_saturate_blocks(made[2]);
    bool writes_bgr = wpx_makes_rgb(formula) && mixer->is_bgr;
    vec planes[] = {writes_bgr ? third : first,
                    vec_saturate_blocks(made[formula == WPX_FORMULA_GREY ? 3 : 1]),
                    writes_bgr ? first : third, vec_saturate_blocks(made[3])};
    vec_store_pixels(dst, planes, (uint8_t)wpx_channels_made(formula, channels), 1, false);
}

/* A block holds a pixel. Of three channels, it ends in the next one's first sample, which is stored
 * as it was, until that pixel's turn. */
VEC_INLINE void mix_floats_step(const uint8_t *src, uint8_t *dst, const wpx_mixer *mixer,
                                wpx_formula formula, int channels) {
    size_t in = channels * sizeof(float);
    size_t out = wpx_channels_made(formula, channels) * sizeof(float);
    for (size_t first = 0; first < STEP_PIXELS; first += VEC_FLOATS) {
        vec_f32 values[STEP_VECTORS];
        VEC_UNROLL
        for (size_t i = 0; i < STEP_VECTORS; i++)
            values[i] = (vec_f32)vec_load_blocks(src + (first + i) * in, 4 * in);
        transpose_step(values);
        wpx_mix_colors(formula, WPX_TYPE_F32, mixer, values);
        if (out == sizeof(float)) {
            vec_store(dst + first * out, (vec)values[0], VEC_BYTES);
            continue;
        }
        transpose_step(values);
        VEC_UNROLL
        for (size_t i = 0; i < VEC_FLOATS; i++)
            memcpy(dst + (first + i) * out,
                   (const uint8_t *)&values[i % 4] + i / 4 * VEC_BLOCK_BYTES,
                   out == 3 * sizeof(float) ? VEC_BLOCK_BYTES : out);
    }
}

/* The last three arguments are constants. */
VEC_INLINE void mix_steps(const uint8_t *src, uint8_t *dst, size_t steps, wpx_mixer mixer,
                          wpx_formula formula, wpx_type type, int channels) {
    bool reads_bgr = mixer.is_bgr && !wpx_makes_rgb(formula);
    vec indices[WPX_MAX_CHANNELS];
    for (uint32_t c = 0; c < WPX_MAX_CHANNELS; c++)
        indices[c] =
            vec_stepping_indices(0x80808000 | (reads_bgr && c < 3 ? 2 - c : c), (uint32_t)channels);
    int in = STEP_PIXELS * wpx_sample_bytes(type) * channels;
    int out = STEP_PIXELS * wpx_sample_bytes(type) * wpx_channels_made(formula, channels);
    for (; steps > 0; steps--, src += in, dst += out) {
        vec_prefetch_ahead(src, in);
        vec_prefetch_ahead(dst, out);
        if (type == WPX_TYPE_U8)
            mix_bytes_step(src, dst, &mixer, indices, formula, channels);
        else
            mix_floats_step(src, dst, &mixer, formula, channels);
    }
}

static void mix_interleaved(const wpx_program *program, const uint8_t *src, uint8_t *dst,
                            size_t steps) {
    wpx_mixer mixer = wpx_mixer_of(program->instructions);
#define MIX_AS(formula, type)                                                                      \
    (program->channels == 3 ? mix_steps(src, dst, steps, mixer, formula, type, 3)                  \
                            : mix_steps(src, dst, steps, mixer, formula, type, 4))
#define MIX(formula)                                                                               \
    program->type == WPX_TYPE_U8 ? MIX_AS(formula, WPX_TYPE_U8) : MIX_AS(formula, WPX_TYPE_F32);
    WPX_WITH_COLOR_FORMULA(program->instructions->formula, MIX)
#undef MIX
#undef MIX_AS
}

static void mix_interleaved_row(const wpx_task *row) {
    size_t in = (size_t)wpx_pixel_bytes(row->src);
    size_t out = (size_t)wpx_pixel_bytes(row->dst);
    size_t steps = (size_t)WPX_MAX(row->dst->width - PIXELS_READ_AHEAD, 0) / STEP_PIXELS;
    size_t done = steps * STEP_PIXELS;
    size_t left = (size_t)row->dst->width - done;
    mix_interleaved(wpx_program_of(row), row->src->data, row->dst->data, steps);
    uint8_t end[2 * STEP_PIXELS * WPX_MAX_PIXEL_BYTES] = {0};
    memcpy(end, row->src->data + done * in, left * in);
    mix_interleaved(wpx_program_of(row), end, end, 1 + (left > STEP_PIXELS));
    memcpy(row->dst->data + done * out, end, left * out);
}

enum {
    RUN_STEPS = 8, /* repay the choices of type and formula */
    RUN_VECTORS = RUN_STEPS * STEP_VECTORS,
    RUN_PIXELS = RUN_STEPS * STEP_PIXELS
};

VEC_INLINE void mix_run(wpx_formula formula, const wpx_instruction *instruction, size_t steps,
                        vec_f32 values[][RUN_VECTORS]) {
    const wpx_mixer mixer = wpx_mixer_of(instruction);
    wpx_type type = instruction->type;
    for (size_t i = 0; i < steps * STEP_VECTORS; i++) {
        vec_f32 pixel[] = {values[0][i], values[1][i], values[2][i], values[3][i]};
        wpx_mix_colors(formula, type, &mixer, pixel);
        VEC_UNROLL
        for (int c = 0; c < 3; c++)
            values[c][i] = pixel[c];
    }
}

static void mix_planes_row(const wpx_task *row) {
    const wpx_program *program = wpx_program_of(row);
    const wpx_instruction *instruction = program->instructions;
    size_t size = (size_t)wpx_sample_bytes(program->type);
    size_t width = (size_t)row->dst->width;
    vec_f32 values[WPX_MAX_CHANNELS][RUN_VECTORS] = {0};
    for (size_t x = 0; x < width; x += RUN_PIXELS) {
        size_t count = WPX_MIN(width - x, RUN_PIXELS);
        size_t steps = (count + STEP_PIXELS - 1) / STEP_PIXELS;
        for (int32_t c = 0; c < program->channels; c++)
            wpx_widen_run(row->src[c].data + x * size, program->type, (float *)values[c], count);
#define MIX(formula) mix_run(formula, instruction, steps, values);
        WPX_WITH_COLOR_FORMULA(instruction->formula, MIX)
#undef MIX
        for (int32_t c = 0; c < instruction->channels; c++)
            wpx_narrow_run((const float *)values[c], row->dst[c].data + x * size, program->type,
                           count);
    }
}

void wpx_color_simd(const wpx_task *task) {
    wpx_run_rows(task, task->src->channels > 1 ? mix_interleaved_row : mix_planes_row);
}
