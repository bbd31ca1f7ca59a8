#include "kernels/doubles/doubles.h"

#include "base/error.h"

wpx_status wpx_plan_doubles(const char *operation, const wpx_context *context, wpx_format format,
                            const wpx_doubles_shape *shape, const wpx_edge *edge, wpx_plan **plan,
                            double **weights) {
    int32_t count = wpx_doubles_weight_count(shape);
    WPX_TRY(wpx_plan_alloc(operation, sizeof(wpx_doubles) + count * sizeof(double), plan));
    wpx_doubles *filter = (wpx_doubles *)*plan;
    filter->weights = *weights = (double *)(filter + 1);
    filter->shape = *shape;
    filter->edge = *edge;
    filter->plan.reach =
        wpx_reach_of(shape->width, shape->height, shape->anchor_x, shape->anchor_y);

    const char *variant = wpx_format_type(format) == WPX_TYPE_U8 ? "u8_double" : "u16_double";
    if (!wpx_on_gpu(context)) {
        wpx_plan_choose(*plan, WPX_CPU_KERNEL(context, wpx_doubles_reference, wpx_doubles_simd),
                        variant, wpx_without_avx512(context->path));
        return WPX_OK;
    }
    wpx_plan_choose(*plan, WPX_GPU_KERNEL(wpx_doubles_cuda), variant, WPX_PATH_CUDA);
    if (count > WPX_DOUBLES_LAUNCH_WEIGHTS(context->gpu.argument_bytes)) {
        filter->plan.table = filter->weights;
        filter->plan.table_bytes = count * sizeof(double);
    }
    return WPX_OK;
}
