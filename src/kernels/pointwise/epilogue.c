#include "kernels/pointwise/epilogue.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

static bool may_be_epilogue(const wpx_pointwise_work *work) {
    const wpx_program *program = &work->program;
    return wpx_can_tabulate(program, program->count) &&
           wpx_channels_after(program, program->count) == program->channels &&
           (!work->is_planar || work->wants_planes);
}

static int32_t table_bytes_of(const wpx_tables *tables, wpx_type type) {
    return tables->count * WPX_TABLE_ENTRIES * wpx_sample_bytes(type);
}

static bool moves_channels(const wpx_tables *tables, int32_t channels) {
    bool moves = false;
    for (int32_t c = 0; c < channels; c++)
        moves |= tables->from[c] != c;
    return moves;
}

static void fill_epilogue(const wpx_pointwise_work *work, const wpx_tables *tables,
                          wpx_epilogue *epilogue) {
    int32_t channels = work->is_planar ? 1 : work->program.channels;
    wpx_type type = wpx_type_after(&work->program, work->program.count);
    *epilogue = (wpx_epilogue){channels,
                               type,
                               work->wants_planes && channels > 1,
                               moves_channels(tables, channels),
                               type != WPX_TYPE_U8,
                               .table_bytes = table_bytes_of(tables, type)};
    const wpx_instruction *first = work->program.instructions;
    if (work->program.count == 1 && first->formula == WPX_FORMULA_SCALE) {
        epilogue->only_scales = wpx_is_uniform(first) && !epilogue->makes_planes;
        epilogue->scale = first->a[0];
        epilogue->offset = first->b[0];
    }
    for (int32_t c = 0; c < WPX_MAX_CHANNELS; c++) {
        epilogue->from[c] = tables->from[c % channels];
        epilogue->table_of[c] = tables->table_of[c % channels];
    }
    for (int32_t i = 0; i < tables->count; i++) {
        for (int32_t v = 0; v < WPX_TABLE_ENTRIES; v++) {
            wpx_store_sample(epilogue->tables, i * WPX_TABLE_ENTRIES + v, type,
                             tables->values[i][v]);
            epilogue->looks_up |= tables->values[i][v] != (float)v;
        }
    }
}

static void add_to_name(wpx_stage *stage, const wpx_epilogue *epilogue) {
    const char *table = epilogue->type == WPX_TYPE_U8 ? "table" : wpx_type_name(epilogue->type);
    size_t length = strlen(stage->kernel_name);
    snprintf(stage->kernel_name + length, sizeof stage->kernel_name - length, "%s%s%s%s",
             epilogue->moves ? "+reorder" : "", epilogue->looks_up ? "+" : "",
             epilogue->looks_up ? table : "", epilogue->makes_planes ? "+planes" : "");
}

wpx_status wpx_offer_epilogue(const wpx_context *context, wpx_stage *stage,
                              wpx_pointwise_work *work) {
    wpx_program *program = &work->program;
    if (!stage->accept_epilogue || stage->epilogue || !may_be_epilogue(work))
        return WPX_OK;
    wpx_tables tables;
    wpx_tabulate(context, program, &tables);
    if (table_bytes_of(&tables, wpx_type_after(program, program->count)) > WPX_MOST_GPU_TABLE_BYTES)
        return WPX_OK;
    /* The stage is run for each plane, and cannot tell them apart. */
    if (work->is_planar && (tables.count > 1 || moves_channels(&tables, program->channels)))
        return WPX_OK;
    wpx_epilogue *epilogue = malloc(sizeof *epilogue);
    if (!epilogue)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for a plan", stage->operation);
    fill_epilogue(work, &tables, epilogue);
    if (!stage->accept_epilogue(stage, epilogue)) {
        free(epilogue);
        return WPX_OK;
    }
    stage->epilogue = epilogue;
    stage->takes_planes = epilogue->makes_planes;
    add_to_name(stage, epilogue);
    work->is_planar = work->wants_planes && program->channels > 1;
    wpx_program_drop_first(program, program->count);
    return WPX_OK;
}
