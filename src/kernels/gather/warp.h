/* What swirl and remap share: they differ only in where positions come from. */
#ifndef WPX_KERNELS_GATHER_WARP_H
#define WPX_KERNELS_GATHER_WARP_H

#include "cpu/parallel.h"
#include "kernels/gather/swirl_field.h"
#include "ops/plan.h"
#include "pixel/sampler.h"

typedef struct wpx_warp {
    int32_t taps;
    wpx_edge edge;
    wpx_swirl_field swirl; /* of style WPX_SWIRL_DEFAULT for a remap */
} wpx_warp;

/* One image's work. */
typedef struct wpx_warp_job {
    wpx_warp warp;
    wpx_frame src;
    wpx_frame dst;
    wpx_interior interior;
    /* A remap reads the first channel of each. For one map of pairs, map_y starts a float later. */
    wpx_frame map_x;
    wpx_frame map_y;
} wpx_warp_job;

/* Checks the field `interpolation`. */
wpx_status wpx_read_interpolation(const char *operation, wpx_interpolation given,
                                  wpx_interpolation fallback, int32_t *taps);

wpx_status wpx_warp_plan(const char *operation, const wpx_context *context, const wpx_warp *warp,
                         wpx_plan **plan);

WPX_EXTERN wpx_warp_job wpx_warp_job_of(const wpx_task *task);

/* A job's rows as work for the context's threads. */
wpx_row_work wpx_warp_rows(const wpx_task *task, const wpx_warp_job *job,
                           void (*run)(const void *job, int32_t begin, int32_t end, void *scratch));

wpx_status wpx_warp_reference(const wpx_task *task);
wpx_status wpx_warp_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_warp_cuda(const wpx_task *task);

WPX_INLINE float wpx_map_value(const wpx_frame *map, int32_t x, int32_t y) {
    return wpx_load_sample(wpx_row(map, y), x * map->channels, WPX_TYPE_F32);
}

#endif
