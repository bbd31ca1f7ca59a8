/* From u8, a program in which each result depends on one sample is a table for each channel,
 * however long the program is. */
#ifndef WPX_KERNELS_POINTWISE_TABLES_H
#define WPX_KERNELS_POINTWISE_TABLES_H

#include "kernels/pointwise/program.h"

typedef struct wpx_tables {
    int32_t count;                      /* of different ones; 0 if the program has none */
    int32_t from[WPX_MAX_CHANNELS];     /* the source's channel that each result is looked up by */
    int32_t table_of[WPX_MAX_CHANNELS]; /* and the table that it is looked up in */
    float values[WPX_MAX_CHANNELS][WPX_TABLE_ENTRIES];
} wpx_tables;

/* Whether the first `count` instructions can be tables. */
bool wpx_can_tabulate(const wpx_program *program, int32_t count);

void wpx_tabulate(const wpx_context *context, const wpx_program *program, wpx_tables *tables);

/* Each applies a sample formula, with one channel's constants, to a table's values, and rounds
 * them. */
void wpx_change_table_reference(const wpx_instruction *instruction, int32_t channel, float *values);
void wpx_change_table_simd(const wpx_instruction *instruction, int32_t channel, float *values);

#endif
