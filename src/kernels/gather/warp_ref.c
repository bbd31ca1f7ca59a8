/* The reference: one pixel at a time, with no short cuts. */
#include "kernels/gather/warp.h"

static wpx_position source_of(const wpx_warp_job *job, int32_t x, int32_t y) {
    const wpx_swirl_field *swirl = &job->warp.swirl;
    if (swirl->style)
        return wpx_swirl_source(swirl, swirl->style, (float)x, (float)y);
    return (wpx_position){wpx_map_value(&job->map_x, x, y), wpx_map_value(&job->map_y, x, y)};
}

static void warp_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    const wpx_warp_job *job = argument;
    (void)scratch;
    for (int32_t y = begin; y < end; y++) {
        for (int32_t x = 0; x < job->dst.width; x++) {
            wpx_position source = source_of(job, x, y);
            wpx_sample_at(&job->src, &job->warp.edge, job->warp.taps, source.x, source.y,
                          wpx_row(&job->dst, y) + x * wpx_pixel_bytes(&job->dst));
        }
    }
}

wpx_status wpx_warp_reference(const wpx_task *task) {
    wpx_warp_job job = wpx_warp_job_of(task);
    wpx_row_work work = wpx_warp_rows(task, &job, warp_rows);
    return wpx_parallel_rows(task->context->threads, &work);
}
