/* Filters an image on the CPU through a ring of prepared rows, two rows at a time.
 *
 * One pass fills the ring from two source rows. Another drains it into two destination rows, which
 * share every load. */
#ifndef WPX_KERNELS_FILTER_RING_H
#define WPX_KERNELS_FILTER_RING_H

#include "kernels/filter/passes.h"

typedef struct wpx_ring_filter {
    const wpx_edge *edge;
    wpx_ring_function *fill;
    wpx_ring_function *drain;
    wpx_ring_pass pass;   /* without its rows, `channels` or `down` */
    bool fill_goes_along; /* and so leaves the drain only columns to filter */
    bool floats;          /* the ring holds those, or else pairs */
} wpx_ring_filter;

/* Gives a stage, whose reach is set, the scratch and bands that wpx_run_ring needs. */
void wpx_fit_ring(wpx_stage *stage, const wpx_frame *src, const wpx_ring_filter *filter);

void wpx_run_ring(const wpx_task *task, const wpx_ring_filter *filter);

#endif
