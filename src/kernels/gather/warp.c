#include "kernels/gather/warp.h"

#include "base/error.h"

typedef struct warp_plan {
    wpx_plan plan;
    wpx_warp warp;
} warp_plan;

wpx_status wpx_read_interpolation(const char *operation, wpx_interpolation given,
                                  wpx_interpolation fallback, int32_t *taps) {
    static const int32_t taps_of[] = {[WPX_INTERPOLATION_NEAREST] = WPX_NEAREST_TAPS,
                                      [WPX_INTERPOLATION_LINEAR] = WPX_LINEAR_TAPS,
                                      [WPX_INTERPOLATION_CUBIC] = WPX_CUBIC_TAPS};
    if ((uint32_t)given > WPX_INTERPOLATION_CUBIC)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: interpolation is %d: use WPX_INTERPOLATION_NEAREST, LINEAR or CUBIC",
                        operation, given);
    *taps = taps_of[given ? given : fallback];
    return WPX_OK;
}

wpx_status wpx_warp_plan(const char *operation, const wpx_context *context, const wpx_warp *warp,
                         wpx_plan **plan) {
    static const char *const variants[] = {
        [WPX_NEAREST_TAPS] = "nearest", [WPX_LINEAR_TAPS] = "linear", [WPX_CUBIC_TAPS] = "cubic"};
    WPX_TRY(wpx_plan_alloc(operation, sizeof(warp_plan), plan));
    ((warp_plan *)*plan)->warp = *warp;
    if (wpx_on_gpu(context))
        wpx_plan_choose(*plan, WPX_GPU_KERNEL(wpx_warp_cuda), variants[warp->taps], WPX_PATH_CUDA);
    else
        wpx_plan_choose(*plan, WPX_CPU_KERNEL(context, wpx_warp_reference, wpx_warp_simd),
                        variants[warp->taps], wpx_without_avx512(context->path));
    return WPX_OK;
}

wpx_warp_job wpx_warp_job_of(const wpx_task *task) {
    const wpx_warp *warp = &((const warp_plan *)task->plan)->warp;
    wpx_warp_job job = {.warp = *warp,
                        .src = task->src[0],
                        .dst = task->dst[0],
                        .interior = wpx_interior_of(&task->src[0], warp->taps),
                        .map_x = task->src[1],
                        .map_y = task->src[2]};
    if (job.map_x.channels == 2) {
        job.map_y = job.map_x;
        job.map_y.data += sizeof(float);
    }
    return job;
}

wpx_row_work wpx_warp_rows(const wpx_task *task, const wpx_warp_job *job,
                           void (*run)(const void *job, int32_t begin, int32_t end,
                                       void *scratch)) {
    int64_t pixel_cost = job->warp.taps * job->warp.taps * wpx_pixel_bytes(&job->src) + 8;
    return (wpx_row_work){.operation = task->plan->operation,
                          .run = run,
                          .job = job,
                          .rows = job->dst.height,
                          .row_cost = job->dst.width * pixel_cost};
}
