/* The formulas of colour over the vector layer: on interleaved u8, or on planes of any type. No
 * pixel is done twice, so they work in place. */
#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/pointwise/color.h"
#include "kernels/pointwise/pointwise.h"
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

VEC_INLINE void mix_bytes(const wpx_task *row, wpx_formula formula, int channels) {
    const wpx_mixer mixer = wpx_mixer_of(wpx_program_of(row)->instructions);
    bool reads_bgr = mixer.is_bgr && !wpx_makes_rgb(formula);
    vec indices[WPX_MAX_CHANNELS];
    for (uint32_t c = 0; c < WPX_MAX_CHANNELS; c++)
        indices[c] =
            vec_stepping_indices(0x80808000 | (reads_bgr && c < 3 ? 2 - c : c), (uint32_t)channels);
    const uint8_t *src = row->src->data;
    uint8_t *dst = row->dst->data;
    size_t in = (size_t)channels;
    size_t out = (size_t)wpx_channels_made(formula, channels);
    size_t left = (size_t)row->dst->width;
    for (; left >= STEP_PIXELS + PIXELS_READ_AHEAD; left -= STEP_PIXELS) {
        vec_prefetch_ahead(src, STEP_PIXELS * channels);
        vec_prefetch_ahead(dst, STEP_PIXELS * (int)out);
        mix_bytes_step(src, dst, &mixer, indices, formula, channels);
        src += STEP_PIXELS * in;
        dst += STEP_PIXELS * out;
    }
    uint8_t end[2 * STEP_PIXELS * WPX_MAX_CHANNELS] = {0};
    memcpy(end, src, left * in);
    for (size_t at = 0; at < left; at += STEP_PIXELS)
        mix_bytes_step(end + at * in, end + at * out, &mixer, indices, formula, channels);
    memcpy(dst, end, left * out);
}

static void mix_bytes_row(const wpx_task *row) {
#define MIX(formula)                                                                               \
    row->src->channels == 3 ? mix_bytes(row, formula, 3) : mix_bytes(row, formula, 4);
    WPX_WITH_COLOR_FORMULA(wpx_program_of(row)->instructions->formula, MIX)
#undef MIX
}

enum {
    RUN_STEPS = 8, /* repay the choices of type and formula */
    RUN_VECTORS = RUN_STEPS * STEP_VECTORS,
    RUN_PIXELS = RUN_STEPS * STEP_PIXELS
};

static void load_run(const uint8_t *from, wpx_type type, size_t steps, vec_f32 *values) {
#define LOAD(type)                                                                                 \
    for (size_t i = 0; i < steps; i++)                                                             \
        load_step(from + i * STEP_PIXELS * wpx_sample_bytes(type), type, values + i * STEP_VECTORS);
    WPX_WITH_TYPE(type, LOAD)
#undef LOAD
}

static void store_run(uint8_t *to, wpx_type type, size_t steps, const vec_f32 *values) {
#define STORE(type)                                                                                \
    for (size_t i = 0; i < steps; i++)                                                             \
        store_step(to + i * STEP_PIXELS * wpx_sample_bytes(type), type, values + i * STEP_VECTORS, \
                   false);
    WPX_WITH_TYPE(type, STORE)
#undef STORE
}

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
    uint8_t end[RUN_PIXELS * sizeof(float)] = {0};
    for (size_t x = 0; x < width; x += RUN_PIXELS) {
        size_t count = WPX_MIN(width - x, RUN_PIXELS);
        size_t steps = (count + STEP_PIXELS - 1) / STEP_PIXELS;
        bool is_ragged = count % STEP_PIXELS;
        for (int32_t c = 0; c < program->channels; c++) {
            const uint8_t *from = row->src[c].data + x * size;
            load_run(is_ragged ? memcpy(end, from, count * size) : from, program->type, steps,
                     values[c]);
        }
#define MIX(formula) mix_run(formula, instruction, steps, values);
        WPX_WITH_COLOR_FORMULA(instruction->formula, MIX)
#undef MIX
        for (int32_t c = 0; c < instruction->channels; c++) {
            uint8_t *to = row->dst[c].data + x * size;
            store_run(is_ragged ? end : to, program->type, steps, values[c]);
            if (is_ragged)
                memcpy(to, end, count * size);
        }
    }
}

void wpx_color_simd(const wpx_task *task) {
    wpx_run_rows(task, task->src->channels > 1 ? mix_bytes_row : mix_planes_row);
}
