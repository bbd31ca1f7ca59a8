/* Chooses the kernel for a 2-D filter. */
#include "kernels/stencil/stencil.h"

#include <stdio.h>

#include "kernels/pointwise/epilogue.h"

enum {
    /* From this many, other than zeros, a Fourier transform beats 16-bit multiplications. */
    LEAST_FOURIER_WEIGHTS = 320
};

static bool fits_tensor(const wpx_stencil_shape *shape, const wpx_gpu *gpu, int32_t channels) {
    wpx_stencil_span span = wpx_stencil_span_of(shape, channels);
    return shape->fixed && !shape->wide &&
           WPX_MAX(shape->width, shape->height) <= WPX_STENCIL_LAUNCH_SIZE &&
           span.reach <= WPX_STENCIL_TENSOR_REACH &&
           WPX_STENCIL_TENSOR_SHARED_BYTES +
                   shape->height * span.windows * WPX_STENCIL_WINDOW_SHARED_BYTES <=
               gpu->shared_bytes;
}

static bool fits_fused(const wpx_stencil_shape *shape) {
    return !shape->fixed && shape->width <= WPX_STENCIL_LAUNCH_SIZE &&
           shape->height <= WPX_STENCIL_FUSED_HEIGHT;
}

/* All the blocks of a row share one band, so it cannot treat their channels differently. The
 * weights leave no room in a launch for wider tables. */
static bool accept_epilogue(wpx_stage *stage, const wpx_epilogue *epilogue) {
    (void)stage;
    return !epilogue->moves && !wpx_converts(epilogue);
}

static void use_tensor_kernel(wpx_stage *stage, const char *variant) {
    wpx_stage_choose(stage, WPX_GPU_KERNEL(wpx_stencil_cuda_tensor), variant, WPX_PATH_CUDA_TENSOR);
    stage->accept_epilogue = accept_epilogue;
    stage->count_blocks = WPX_GPU_KERNEL(wpx_count_strip_blocks);
}

static void choose_gpu_kernel(wpx_stencil *stencil, const wpx_request *request,
                              const char *variant) {
    const wpx_context *context = request->context;
    const wpx_stencil_shape *shape = &stencil->shape;
    wpx_stage *stage = &stencil->stage;
    bool tensor = context->path >= WPX_PATH_CUDA_TENSOR;
    if (tensor && fits_tensor(shape, &context->gpu, request->src.channels))
        use_tensor_kernel(stage, variant);
    else if (tensor && shape->fixed && wpx_stencil_is_large(shape))
        wpx_stage_choose(stage, WPX_GPU_KERNEL(wpx_stencil_cuda_planes), variant,
                         WPX_PATH_CUDA_TENSOR);
    else if (context->path >= WPX_PATH_CUDA_FUSED && fits_fused(shape))
        wpx_choose_fused(stage, request, WPX_GPU_KERNEL(wpx_stencil_cuda_fused), variant,
                         &stencil->edge);
    else
        wpx_stage_choose(stage, WPX_GPU_KERNEL(wpx_stencil_cuda), variant, WPX_PATH_CUDA);
    if (shape->width * shape->height > WPX_STENCIL_LAUNCH_WEIGHTS) {
        stage->table = stencil->weights;
        stage->table_bytes = sizeof(wpx_tap) * shape->width * shape->height;
    }
}

static bool suits_fourier(const wpx_stencil *stencil) {
    int32_t count = 0;
    for (int32_t i = 0; i < stencil->shape.width * stencil->shape.height; i++)
        count += stencil->weights[i].fixed != 0;
    return stencil->shape.wide || (stencil->shape.fixed && count >= LEAST_FOURIER_WEIGHTS);
}

static const char *variant_of(const wpx_stencil_shape *shape, wpx_type type) {
    static const char *const wide[WPX_TYPE_SLOTS] = {
        [WPX_TYPE_U8] = "u8_wide", [WPX_TYPE_U16] = "u16_wide"};
    if (shape->wide)
        return wide[type];
    return type == WPX_TYPE_U8 && !shape->fixed ? "u8_float" : wpx_type_name(type);
}

wpx_status wpx_stencil_choose_kernel(wpx_stencil *stencil, const wpx_request *request) {
    const wpx_context *context = request->context;
    const wpx_stencil_shape *shape = &stencil->shape;
    const char *variant = variant_of(shape, request->src.type);
    wpx_set_reach(&stencil->stage, &stencil->edge, shape->width, shape->height, shape->anchor_x,
                  shape->anchor_y);
    if (wpx_on_gpu(context)) {
        choose_gpu_kernel(stencil, request, variant);
        return WPX_OK;
    }
    bool fourier = suits_fourier(stencil);
    int64_t weights = fourier ? LEAST_FOURIER_WEIGHTS : shape->width * shape->height;
    stencil->stage.row_cost = wpx_row_samples(&request->src) * weights * (shape->fixed ? 1 : 2);
    char name[WPX_KERNEL_NAME_BYTES];
    if (fourier && context->path != WPX_PATH_REFERENCE) {
        snprintf(name, sizeof name, "%s_fourier", variant);
        variant = name;
    }
    wpx_stage_name(&stencil->stage, variant, context->path);
    return WPX_CPU_KERNEL(context, wpx_stencil_use_reference,
                          fourier ? WPX_WIDEST_KERNEL(context, wpx_stencil_use_fourier)
                                  : wpx_stencil_use_simd)(stencil, request);
}
