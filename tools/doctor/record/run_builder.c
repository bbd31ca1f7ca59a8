#include "doctor/record/run_builder.h"

#include <stdlib.h>

#include "doctor/heap.h"

static bool joins(run *last, uint64_t address, uint64_t length, uint64_t gap) {
    if (address > last->address + last->length + gap)
        return false;
    last->length = address + length - last->address;
    return true;
}

static void close_wider_gaps(run_builder *of) {
    of->gap = 2 * of->gap + 1;
    size_t last = 0;
    for (size_t i = 1; i < of->count; i++)
        if (!joins(&of->spans[last], of->spans[i].address, of->spans[i].length, of->gap))
            of->spans[++last] = of->spans[i];
    of->count = last + 1;
}

void add_span(run_builder *to, uint64_t address, uint64_t length) {
    if (to->count && joins(&to->spans[to->count - 1], address, length, to->gap))
        return;
    APPEND(to->spans, to->count) = (run){address, length, 1, 0};
    while (to->count > MOST_SPANS)
        close_wider_gaps(to);
}

/* The run that starts with span `first`. */
static run longest_run(const run_builder *of, size_t first) {
    const run *spans = of->spans + first;
    run found = spans[0];
    for (size_t i = 1; first + i < of->count && spans[i].length == found.length; i++) {
        uint64_t stride = spans[i].address - spans[i - 1].address;
        if ((i > 1 && stride != found.stride) || stride > UINT32_MAX)
            break;
        found.stride = stride;
        found.count++;
    }
    return found;
}

static size_t count_runs(const run_builder *of) {
    size_t runs = 0;
    for (size_t i = 0; i < of->count; i += longest_run(of, i).count)
        runs++;
    return runs;
}

uint64_t finish_runs(run_builder *from, run **runs, size_t *count) {
    while (count_runs(from) > MOST_RUNS)
        close_wider_gaps(from);
    for (size_t i = 0; i < from->count; i += (*runs)[*count - 1].count)
        APPEND(*runs, *count) = longest_run(from, i);
    free(from->spans);
    return from->gap;
}
