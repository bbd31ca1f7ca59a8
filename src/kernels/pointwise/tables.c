#include "kernels/pointwise/tables.h"

#include "cpu/features.h"

/* How one channel of the result comes about. */
typedef struct history {
    int32_t start;                             /* the first instruction that matters */
    float constant;                            /* what it starts from, unless `start` is 0 */
    int8_t channel[WPX_MOST_INSTRUCTIONS + 1]; /* where it is before each instruction */
} history;

bool wpx_can_tabulate(const wpx_program *program, int32_t count) {
    bool can = program->type == WPX_TYPE_U8;
    for (int32_t i = 0; i < count; i++)
        can &= program->instructions[i].formula == WPX_FORMULA_ROUTE ||
               wpx_is_sample_formula(program->instructions[i].formula);
    return can;
}

static history trace_back(const wpx_program *program, int8_t channel) {
    history found = {.channel = {channel}}; /* a program may be empty */
    for (int32_t i = program->count - 1; i >= 0; i--) {
        const wpx_instruction *instruction = &program->instructions[i];
        if (instruction->formula == WPX_FORMULA_ROUTE) {
            if (instruction->from[channel] == WPX_CONSTANT_CHANNEL) {
                found.start = i + 1;
                found.constant = instruction->a[channel];
                break;
            }
            channel = instruction->from[channel];
        }
        found.channel[i] = channel;
    }
    return found;
}

static bool is_same(float a, float b) {
    return wpx_float_bits(a) == wpx_float_bits(b);
}

static bool give_same_table(const wpx_program *program, const history *one, const history *other) {
    bool same = one->start == other->start && is_same(one->constant, other->constant);
    for (int32_t i = one->start; same && i < program->count; i++) {
        const wpx_instruction *step = &program->instructions[i];
        same = step->formula == WPX_FORMULA_ROUTE ||
               (is_same(step->a[one->channel[i]], step->a[other->channel[i]]) &&
                is_same(step->b[one->channel[i]], step->b[other->channel[i]]));
    }
    return same;
}

static void fill_table(const wpx_context *context, const wpx_program *program, const history *of,
                       float *values) {
    /* A GPU's tables are made on the host too, at each call. */
    void (*change)(const wpx_instruction *, int32_t, float *) =
        wpx_cpu_has_avx2() || wpx_cpu_has_neon()
            ? WPX_CPU_KERNEL(context, wpx_change_table_reference, wpx_change_table_simd)
            : wpx_change_table_reference;
    (void)context;
    for (int i = 0; i < WPX_TABLE_ENTRIES; i++)
        values[i] = of->start ? of->constant : (float)i;
    for (int32_t i = of->start; i < program->count; i++)
        if (program->instructions[i].formula != WPX_FORMULA_ROUTE)
            change(&program->instructions[i], of->channel[i], values);
}

void wpx_tabulate(const wpx_context *context, const wpx_program *program, wpx_tables *tables) {
    history histories[WPX_MAX_CHANNELS];
    tables->count = 0;
    for (int32_t c = 0; c < wpx_channels_after(program, program->count); c++) {
        histories[c] = trace_back(program, (int8_t)c);
        tables->from[c] = (uint8_t)histories[c].channel[0];
        int32_t twin = 0;
        while (twin < c && !give_same_table(program, &histories[twin], &histories[c]))
            twin++;
        tables->table_of[c] = twin < c ? tables->table_of[twin] : tables->count;
        if (twin == c)
            fill_table(context, program, &histories[c], tables->values[tables->count++]);
    }
}
