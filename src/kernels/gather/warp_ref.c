/* The reference: one pixel at a time, with no short cuts. */
#include "kernels/gather/warp.h"

static wpx_position source_of(const wpx_warp_job *job, int32_t x, int32_t y) {
    const wpx_swirl_field *swirl = &job->warp.swirl;
    if (!job->warp.reads_maps)
        return wpx_swirl_source(swirl, swirl->style, (float)x, (float)y);
    return (wpx_position){wpx_map_value(&job->map_x, x, y), wpx_map_value(&job->map_y, x, y)};
}

static void warp_rows(const wpx_task *task) {
    wpx_warp_job job = wpx_warp_job_of(task);
    for (int32_t y = task->begin; y < task->end; y++) {
        for (int32_t x = 0; x < job.dst.width; x++) {
            wpx_position source = source_of(&job, x, y);
            wpx_sample_at(&job.src, &job.warp.edge, job.warp.taps, source.x, source.y,
                          wpx_row(&job.dst, y) + x * wpx_pixel_bytes(&job.dst));
        }
    }
}

void wpx_warp_use_reference(wpx_stage *stage, const wpx_warp *warp, const wpx_frame *dst) {
    (void)warp, (void)dst;
    stage->cpu = warp_rows;
}
