/* Turns marked bytes, met in order, into a short list of runs. Where an exact list would be long,
 * it closes the smallest gaps. */
#ifndef WPX_DOCTOR_RECORD_RUN_BUILDER_H
#define WPX_DOCTOR_RECORD_RUN_BUILDER_H

#include "doctor/trace/record.h"

enum {
    MOST_RUNS = 2048
};

/* Start it as {0}. */
typedef struct run_builder {
    run *spans; /* each with a count of 1 */
    size_t count;
    uint64_t gap; /* gaps up to this size are closed */
} run_builder;

void add_span(run_builder *to, uint64_t address, uint64_t length);

/* Appends the runs, frees the builder, and returns the size of the gaps that were closed. */
uint64_t finish_runs(run_builder *from, run **runs, size_t *count);

#endif
