#include "kernels/bayer/bayer.h"

#include "base/error.h"

static void run_reference(const wpx_task *task) {
    for (int32_t y = task->begin; y < task->end; y++)
        for (int32_t x = 0; x < task->dst->width; x++)
            wpx_demosaic_pixel(wpx_mosaic_of(task), task->src, task->dst, x, y, task->src->type);
}

wpx_status wpx_plan_bayer(const wpx_request *request, wpx_mosaic mosaic, wpx_stage **stage) {
    WPX_TRY(wpx_stage_alloc(request, sizeof(wpx_bayer_stage), stage));
    wpx_bayer_stage *self = (wpx_bayer_stage *)*stage;
    const wpx_context *context = request->context;
    self->mosaic = mosaic;
    self->stage.reach = (wpx_reach){2, 2, 2, 2}; /* at the outer ring */
    self->stage.row_cost = 2 * (int64_t)wpx_row_bytes(&request->dst);
    self->stage.cpu = WPX_CPU_KERNEL(context, run_reference, wpx_bayer_simd);
    wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_bayer_cuda), wpx_type_name(request->src.type),
                     wpx_on_gpu(context) ? WPX_PATH_CUDA : wpx_without_avx512(context->path));
    return WPX_OK;
}
