/* Runs sample formulas over the vector layer, a block at a time: all of a block is loaded as
 * floats, then changed by each instruction, and then stored. So the code for each type and each
 * formula stands only once. No sample is done twice, so it works in place. */
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/pointwise.h"
#include "kernels/pointwise/steps_simd.h"

enum {
    PERIOD = 3, /* in this many vectors, any number of channels comes round again */
    BLOCK_VECTORS = PERIOD * STEP_VECTORS,
    BLOCK_SAMPLES = BLOCK_VECTORS * VEC_FLOATS,
    LEAST_STREAMED_SAMPLES = 1 << 11 /* of a row, to repay its ragged start */
};

/* An instruction's constants in the lanes of their channels. */
typedef struct pattern {
    vec_f32 a[PERIOD];
    vec_f32 b[PERIOD];
} pattern;

/* Part of a row, or of a plane's row. */
typedef struct stretch {
    const wpx_pointwise *stage;
    wpx_type from;
    wpx_type to;
    const uint8_t *src;
    uint8_t *dst;
    int32_t first_channel;
    int32_t channel_step; /* from a sample to the next: 1, or 0 in a plane */
    pattern patterns[WPX_MOST_INSTRUCTIONS];
    vec table_offsets[PERIOD]; /* in bytes */
} stretch;

static int32_t channel_at(const stretch *part, int32_t sample) {
    return (part->first_channel + sample * part->channel_step) % part->stage->program.channels;
}

static void make_patterns(stretch *part) {
    const wpx_tables *tables = part->stage->tables;
    for (int i = 0; tables && i < PERIOD * VEC_FLOATS; i++)
        part->table_offsets[i / VEC_FLOATS][i % VEC_FLOATS] =
            tables->table_of[channel_at(part, i)] * sizeof *tables->values;
    for (int32_t k = 0; !tables && k < part->stage->program.count; k++) {
        const wpx_instruction *instruction = &part->stage->program.instructions[k];
        pattern *made = &part->patterns[k];
        for (int v = 0; v < PERIOD; v++) {
            made->a[v] = wpx_all(instruction->a[part->first_channel]);
            made->b[v] = wpx_all(instruction->b[part->first_channel]);
        }
        if (!part->channel_step || wpx_is_uniform(instruction))
            continue;
        for (int i = 0; i < PERIOD * VEC_FLOATS; i++) {
            made->a[i / VEC_FLOATS][i % VEC_FLOATS] = instruction->a[channel_at(part, i)];
            made->b[i / VEC_FLOATS][i % VEC_FLOATS] = instruction->b[channel_at(part, i)];
        }
    }
}

VEC_INLINE void load_block(const uint8_t *from, wpx_type type, vec_f32 *values) {
#define LOAD(type)                                                                                 \
    VEC_UNROLL for (size_t i = 0; i < PERIOD; i++) {                                               \
        const uint8_t *step = from + i * STEP_SAMPLES * wpx_sample_bytes(type);                    \
        prefetch_step(step, type);                                                                 \
        load_step(step, type, values + i * STEP_VECTORS);                                          \
    }
    WPX_WITH_TYPE(type, LOAD)
#undef LOAD
}

VEC_INLINE void store_block(uint8_t *to, wpx_type type, const vec_f32 *values, bool streams) {
#define STORE(type)                                                                                \
    VEC_UNROLL for (size_t i = 0; i < PERIOD; i++) {                                               \
        uint8_t *step = to + i * STEP_SAMPLES * wpx_sample_bytes(type);                            \
        if (!streams)                                                                              \
            prefetch_step(step, type);                                                             \
        store_step(step, type, values + i * STEP_VECTORS, streams);                                \
    }
    WPX_WITH_TYPE(type, STORE)
#undef STORE
}

VEC_INLINE void round_block(wpx_type type, vec_f32 *values) {
    uint8_t stored[STEP_SAMPLES * sizeof(float)];
#define ROUND(type)                                                                                \
    VEC_UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i += STEP_VECTORS) {                          \
        store_step(stored, type, values + i, false);                                               \
        load_step(stored, type, values + i);                                                       \
    }
    WPX_WITH_TYPE(type, ROUND)
#undef ROUND
}

VEC_INLINE void change_block(wpx_formula formula, const pattern *constants, vec_f32 *values) {
#define CHANGE(name, function)                                                                     \
    if (formula == (name)) {                                                                       \
        VEC_UNROLL for (int i = 0; i < BLOCK_VECTORS; i++) values[i] =                             \
            function(values[i], constants->a[i % PERIOD], constants->b[i % PERIOD]);               \
    }
    WPX_SAMPLE_FORMULAS(CHANGE)
#undef CHANGE
}

VEC_INLINE void look_block_up(const stretch *part, const uint8_t *from, vec_f32 *values) {
    const uint8_t *tables = (const uint8_t *)part->stage->tables->values;
    __builtin_prefetch(from + BYTES_AHEAD);
    __builtin_prefetch(from + BYTES_AHEAD + WPX_CACHE_LINE);
    int32_t offsets[BLOCK_SAMPLES];
    VEC_UNROLL
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        vec entries = vec_widen_u8(vec_load(from + i * VEC_FLOATS, VEC_FLOATS));
        vec_store(offsets + i * VEC_FLOATS, entries * 4 + part->table_offsets[i % PERIOD],
                  VEC_BYTES);
    }
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        values[i] = (vec_f32)vec_gather(tables, offsets + i * VEC_FLOATS);
}

/* A plain conversion is the commonest program, and stays in registers from its load to its store.
 */
VEC_INLINE void scale_between(const pattern *constants, const uint8_t *src, wpx_type from,
                              uint8_t *dst, wpx_type to, size_t blocks, bool streams) {
    const pattern held = *constants;
    for (; blocks; blocks--) {
        VEC_UNROLL
        for (int step = 0; step < PERIOD; step++) {
            vec_f32 values[STEP_VECTORS];
            prefetch_step(src, from);
            if (!streams)
                prefetch_step(dst, to);
            load_step(src, from, values);
            VEC_UNROLL
            for (int i = 0; i < STEP_VECTORS; i++) {
                int phase = (step * STEP_VECTORS + i) % PERIOD;
                values[i] = wpx_scale(values[i], held.a[phase], held.b[phase]);
            }
            store_step(dst, to, values, streams);
            src += (size_t)STEP_SAMPLES * wpx_sample_bytes(from);
            dst += (size_t)STEP_SAMPLES * wpx_sample_bytes(to);
        }
    }
}

VEC_INLINE void scale_from(const stretch *part, const uint8_t *src, wpx_type from, uint8_t *dst,
                           size_t blocks, bool streams) {
#define SCALE(to) scale_between(part->patterns, src, from, dst, to, blocks, streams);
    WPX_WITH_TYPE(part->to, SCALE)
#undef SCALE
}

static void scale_blocks(const stretch *part, const uint8_t *src, uint8_t *dst, size_t blocks,
                         bool streams) {
#define SCALE(from)                                                                                \
    streams ? scale_from(part, src, from, dst, blocks, true)                                       \
            : scale_from(part, src, from, dst, blocks, false);
    WPX_WITH_TYPE(part->from, SCALE)
#undef SCALE
}

static void run_blocks(const stretch *part, const uint8_t *src, uint8_t *dst, size_t blocks,
                       bool streams) {
    const wpx_program *program = &part->stage->program;
    if (!part->stage->tables && program->count == 1 &&
        program->instructions->formula == WPX_FORMULA_SCALE) {
        scale_blocks(part, src, dst, blocks, streams);
        return;
    }
    size_t src_bytes = (size_t)BLOCK_SAMPLES * wpx_sample_bytes(part->from);
    size_t dst_bytes = (size_t)BLOCK_SAMPLES * wpx_sample_bytes(part->to);
    vec_f32 values[BLOCK_VECTORS] = {{0}};
    for (; blocks; blocks--, src += src_bytes, dst += dst_bytes) {
        if (part->stage->tables) {
            look_block_up(part, src, values);
        } else {
            load_block(src, part->from, values);
            for (int32_t k = 0; k < program->count; k++) {
                if (k)
                    round_block(program->instructions[k - 1].type, values);
                change_block(program->instructions[k].formula, &part->patterns[k], values);
            }
        }
        if (streams)
            store_block(dst, part->to, values, true);
        else
            store_block(dst, part->to, values, false);
    }
}

/* Leaves `part` after those samples. */
static void run_samples(stretch *part, size_t samples, bool streams) {
    size_t src_size = (size_t)wpx_sample_bytes(part->from);
    size_t dst_size = (size_t)wpx_sample_bytes(part->to);
    size_t ragged = samples % BLOCK_SAMPLES;
    make_patterns(part);
    run_blocks(part, part->src, part->dst, samples / BLOCK_SAMPLES, streams);
    part->src += samples * src_size;
    part->dst += samples * dst_size;
    part->first_channel = channel_at(part, (int32_t)ragged);
    if (!ragged)
        return;
    uint8_t in[BLOCK_SAMPLES * sizeof(float)] = {0};
    uint8_t out[BLOCK_SAMPLES * sizeof(float)];
    memcpy(in, part->src - ragged * src_size, ragged * src_size);
    run_blocks(part, in, out, 1, false);
    memcpy(part->dst - ragged * dst_size, out, ragged * dst_size);
}

static void run_row(const wpx_task *row) {
    size_t samples = (size_t)wpx_row_samples(row->dst);
    size_t size = (size_t)wpx_sample_bytes(row->dst->type);
    stretch part;
    part.stage = (const wpx_pointwise *)row->stage;
    part.from = row->src->type;
    part.to = row->dst->type;
    part.channel_step = row->dst->channels > 1;
    for (int32_t plane = 0; plane < wpx_frame_count(row->dst); plane++) {
        part.src = row->src[plane].data;
        part.dst = row->dst[plane].data;
        part.first_channel = plane;
        bool streams =
            row->streams && samples >= LEAST_STREAMED_SAMPLES && (uintptr_t)part.dst % size == 0;
        size_t head = streams ? -(uintptr_t)part.dst % WPX_CACHE_LINE / size : 0;
        if (head)
            run_samples(&part, head, false);
        run_samples(&part, samples - head, streams);
    }
}

/* One table from u8 to u8, which is in the task's scratch, fits a few registers. */
static void look_bytes_up(const wpx_task *row) {
    const uint8_t *table = row->scratch;
    size_t samples = (size_t)wpx_row_samples(row->dst);
    for (int32_t plane = 0; plane < wpx_frame_count(row->dst); plane++) {
        const uint8_t *src = row->src[plane].data;
        uint8_t *dst = row->dst[plane].data;
        size_t at = 0;
        for (; at + VEC_BYTES <= samples; at += VEC_BYTES) {
            __builtin_prefetch(src + at + BYTES_AHEAD);
            __builtin_prefetch(dst + at + BYTES_AHEAD);
            vec_store(dst + at, vec_lookup_256(table, vec_load(src + at, VEC_BYTES)), VEC_BYTES);
        }
        for (; at < samples; at++)
            dst[at] = table[src[at]];
    }
}

void wpx_samples_simd(const wpx_task *task) {
    const wpx_tables *tables = ((const wpx_pointwise *)task->stage)->tables;
    if (!tables || tables->count > 1 || task->dst->type != WPX_TYPE_U8) {
        wpx_run_rows(task, run_row);
        if (task->streams)
            vec_finish_streaming();
        return;
    }
    uint8_t table[WPX_TABLE_ENTRIES];
    for (int i = 0; i < WPX_TABLE_ENTRIES; i++)
        table[i] = (uint8_t)tables->values[0][i];
    wpx_task band = *task;
    band.scratch = table;
    wpx_run_rows(&band, look_bytes_up);
}

void wpx_change_table_simd(const wpx_instruction *instruction, int32_t channel, float *values) {
    wpx_pointwise one = {.program = {WPX_TYPE_F32, instruction->channels, 1, {*instruction}}};
    /* A second instruction makes the first one's result be rounded. */
    wpx_program_append_cast(&one.program, WPX_TYPE_F32);
    stretch part = {&one, WPX_TYPE_F32, WPX_TYPE_F32, .first_channel = channel};
    part.src = part.dst = (uint8_t *)values;
    run_samples(&part, WPX_TABLE_ENTRIES, false);
}
