/* The definition of a pointwise program, one pixel at a time. */
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/color.h"
#include "kernels/pointwise/pointwise.h"

static float apply_formula(const wpx_instruction *instruction, int32_t channel, float sample) {
#define APPLY(name, function)                                                                      \
    if (instruction->formula == (name))                                                            \
        sample = function(sample, instruction->a[channel], instruction->b[channel]);
    WPX_SAMPLE_FORMULAS(APPLY)
#undef APPLY
    return wpx_round_to_type(sample, instruction->type);
}

/* `type` is the pixel's, before the instruction. */
static void apply(const wpx_instruction *instruction, wpx_type type, float *pixel) {
    float before[WPX_MAX_CHANNELS];
    memcpy(before, pixel, sizeof before);
    if (wpx_is_alpha_formula(instruction->formula))
        wpx_apply_alpha(instruction, type, pixel, instruction->channels);
    if (wpx_is_color_formula(instruction->formula)) {
        wpx_mixer mixer = wpx_mixer_of(instruction);
        wpx_mix_colors(instruction->formula, type, &mixer, pixel);
    }
    for (int32_t c = 0; c < instruction->channels; c++) {
        int8_t from = instruction->from[c];
        if (instruction->formula == WPX_FORMULA_ROUTE)
            pixel[c] = from == WPX_CONSTANT_CHANNEL ? instruction->a[c] : before[from];
        else
            pixel[c] = apply_formula(instruction, c, pixel[c]);
    }
}

static void run_row(const wpx_task *row) {
    const wpx_program *program = wpx_program_of(row);
    for (int32_t x = 0; x < row->dst->width; x++) {
        float pixel[WPX_MAX_CHANNELS] = {0};
        for (int32_t c = 0; c < program->channels; c++)
            pixel[c] = wpx_load_sample(wpx_sample_address(row->src, c, x), 0, row->src->type);
        for (int32_t i = 0; i < program->count; i++)
            apply(&program->instructions[i], wpx_type_after(program, i), pixel);
        for (int32_t c = 0; c < wpx_channels_after(program, program->count); c++)
            wpx_store_sample(wpx_sample_address(row->dst, c, x), 0, row->dst->type, pixel[c]);
    }
}

void wpx_pointwise_reference(const wpx_task *task) {
    wpx_run_rows(task, run_row);
}

void wpx_change_table_reference(const wpx_instruction *instruction, int32_t channel,
                                float *values) {
    for (int i = 0; i < WPX_TABLE_ENTRIES; i++)
        values[i] = apply_formula(instruction, channel, values[i]);
}
