/* What swirl and remap share: they differ only in where positions come from. */
#ifndef WPX_KERNELS_GATHER_WARP_H
#define WPX_KERNELS_GATHER_WARP_H

#include "kernels/gather/swirl_field.h"
#include "kernels/stage.h"
#include "pixel/sampler.h"

typedef struct wpx_warp {
    int32_t taps;
    wpx_edge edge;
    bool reads_maps; /* its further sources hold the positions; otherwise `swirl` gives them */
    wpx_swirl_field swirl;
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

int32_t wpx_taps_of(wpx_interpolation interpolation);

wpx_status wpx_plan_warp(const wpx_request *request, const wpx_warp *warp, wpx_stage **stage);

WPX_EXTERN wpx_warp_job wpx_warp_job_of(const wpx_task *task);

/* Each of these gives the stage a CPU kernel. */
void wpx_warp_use_reference(wpx_stage *stage, const wpx_warp *warp, const wpx_frame *dst);
void wpx_warp_use_simd(wpx_stage *stage, const wpx_warp *warp, const wpx_frame *dst);

WPX_EXTERN wpx_status wpx_warp_cuda(const wpx_task *task);

WPX_INLINE float wpx_map_value(const wpx_frame *map, int32_t x, int32_t y) {
    return wpx_load_sample(wpx_row(map, y), x * map->channels, WPX_TYPE_F32);
}

#endif
