/* A plan is an operation prepared for one size, format and device. It owns the tables and scratch
 * that a large kernel needs on a GPU, so running it allocates nothing there and can always be
 * captured in a CUDA graph. Small kernels need no plan. One thread at a time may use a plan. */
#ifndef WARPIX_PLAN_H
#define WARPIX_PLAN_H

#include <warpix/image.h>

typedef struct wpx_plan wpx_plan;

/* Does what the one-shot call does. `context` is any context of the plan's device, and the views
 * have the sizes and formats that it was made for, with any pitch, memory and batch.
 * Runs on different streams take turns at the scratch. Graphs do not: give each its own plan. */
WPX_API wpx_status wpx_plan_run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                                const wpx_image *dst);

/* How many pixels beyond a destination pixel's own place a filter reads. A tile needs that much of
 * its neighbours to give the whole image's bytes. */
typedef struct wpx_reach {
    int32_t left, right, up, down;
} wpx_reach;

/* All 0 for NULL. */
WPX_API wpx_reach wpx_plan_reach(const wpx_plan *plan);

/* Waits for queued runs. A graph that captured the plan must not be launched afterwards.
 * NULL is ignored. */
WPX_API void wpx_plan_destroy(wpx_plan *plan);

#endif
