#include "kernels/pointwise/program.h"

static bool moves_nothing(const wpx_instruction *route, int32_t inputs) {
    bool is_straight = route->channels == inputs;
    for (int32_t c = 0; c < route->channels; c++)
        is_straight &= route->from[c] == c;
    return is_straight;
}

static wpx_instruction compose(const wpx_instruction *first, wpx_instruction second) {
    for (int32_t c = 0; c < second.channels; c++) {
        int8_t from = second.from[c];
        if (from != WPX_CONSTANT_CHANNEL) {
            second.from[c] = first->from[from];
            second.a[c] = first->a[from];
        }
    }
    return second;
}

void wpx_program_append(wpx_program *program, const wpx_instruction *instruction) {
    wpx_instruction added = *instruction;
    if (added.formula == WPX_FORMULA_ROUTE) {
        if (program->count &&
            program->instructions[program->count - 1].formula == WPX_FORMULA_ROUTE)
            added = compose(&program->instructions[--program->count], added);
        if (moves_nothing(&added, wpx_channels_after(program, program->count)))
            return;
    }
    program->instructions[program->count++] = added;
}

wpx_instruction *wpx_program_append_formula(wpx_program *program, wpx_formula formula,
                                            wpx_type type, float a, float b) {
    wpx_instruction *added = &program->instructions[program->count];
    *added = (wpx_instruction){formula, type, wpx_channels_after(program, program->count),
                               .a = {a, a, a, a}, .b = {b, b, b, b}};
    program->count++;
    return added;
}

void wpx_program_append_cast(wpx_program *program, wpx_type type) {
    /* Arithmetic would change the bits of a NaN. */
    if (type != wpx_type_after(program, program->count))
        wpx_program_append_formula(program, WPX_FORMULA_SCALE, type, 1, -0.0f);
}

void wpx_program_drop_first(wpx_program *program, int32_t count) {
    program->type = wpx_type_after(program, count);
    program->channels = wpx_channels_after(program, count);
    program->count -= count;
    memmove(program->instructions, program->instructions + count,
            program->count * sizeof *program->instructions);
}

bool wpx_is_uniform(const wpx_instruction *instruction) {
    bool is_uniform = true;
    for (int32_t c = 1; c < instruction->channels; c++)
        is_uniform &= wpx_float_bits(instruction->a[c]) == wpx_float_bits(instruction->a[0]) &&
                      wpx_float_bits(instruction->b[c]) == wpx_float_bits(instruction->b[0]);
    return is_uniform;
}
