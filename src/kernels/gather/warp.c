#include "kernels/gather/warp.h"

#include "base/error.h"

typedef struct warp_stage {
    wpx_stage stage;
    wpx_warp warp;
} warp_stage;

enum {
    COST_PER_BYTE = 4 /* gathered bytes cost more than those of a row */
};

int32_t wpx_taps_of(wpx_interpolation interpolation) {
    static const int32_t taps_of[] = {[WPX_INTERPOLATION_NEAREST] = WPX_NEAREST_TAPS,
                                      [WPX_INTERPOLATION_LINEAR] = WPX_LINEAR_TAPS,
                                      [WPX_INTERPOLATION_CUBIC] = WPX_CUBIC_TAPS};
    return taps_of[interpolation];
}

wpx_status wpx_plan_warp(const wpx_request *request, const wpx_warp *warp, wpx_stage **stage) {
    static const char *const variants[] = {
        [WPX_NEAREST_TAPS] = "nearest", [WPX_LINEAR_TAPS] = "linear", [WPX_CUBIC_TAPS] = "cubic"};
    const wpx_context *context = request->context;
    WPX_TRY(wpx_stage_alloc(request, sizeof(warp_stage), stage));
    ((warp_stage *)*stage)->warp = *warp;
    (*stage)->reads_anywhere = true;
    (*stage)->row_cost = (int64_t)request->dst.width * COST_PER_BYTE *
                         (warp->taps * warp->taps * wpx_pixel_bytes(&request->src) + 8);
    if (wpx_on_gpu(context)) {
        wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_warp_cuda), variants[warp->taps],
                         WPX_PATH_CUDA);
        return WPX_OK;
    }
    wpx_stage_name(*stage, variants[warp->taps], wpx_without_avx512(context->path));
    WPX_CPU_KERNEL(context, wpx_warp_use_reference, wpx_warp_use_simd)(*stage, warp, &request->dst);
    return WPX_OK;
}

wpx_warp_job wpx_warp_job_of(const wpx_task *task) {
    const wpx_warp *warp = &((const warp_stage *)task->stage)->warp;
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
