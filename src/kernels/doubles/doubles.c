#include "kernels/doubles/doubles.h"

#include <stdio.h>

#include "base/error.h"

wpx_status wpx_plan_doubles(const wpx_request *request, const wpx_doubles_shape *shape,
                            const wpx_edge *edge, wpx_stage **stage, double **weights) {
    const wpx_context *context = request->context;
    int32_t count = wpx_doubles_weight_count(shape);
    if (!wpx_is_integer(request->src.type) || request->dst.type != request->src.type)
        return wpx_refuse_types(request->operation, "the filter in doubles", request->src.type,
                                request->dst.type);
    WPX_TRY(wpx_stage_alloc(request, sizeof(wpx_doubles) + count * sizeof(double), stage));
    wpx_doubles *filter = (wpx_doubles *)*stage;
    filter->weights = *weights = (double *)(filter + 1);
    filter->shape = *shape;
    filter->edge = *edge;
    wpx_set_reach(*stage, edge, shape->width, shape->height, shape->anchor_x, shape->anchor_y);
    filter->stage.row_cost = (int64_t)sizeof(double) * wpx_row_samples(&request->src) * count / 2;

    char variant[WPX_KERNEL_NAME_BYTES];
    snprintf(variant, sizeof variant, "%s_double", wpx_type_name(request->src.type));
    if (!wpx_on_gpu(context)) {
        wpx_stage_name(*stage, variant, wpx_without_avx512(context->path));
        WPX_CPU_KERNEL(context, wpx_doubles_use_reference, wpx_doubles_use_simd)
        (filter, &request->src);
        return WPX_OK;
    }
    wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_doubles_cuda), variant, WPX_PATH_CUDA);
    if (count > WPX_DOUBLES_LAUNCH_WEIGHTS(context->gpu.argument_bytes)) {
        filter->stage.table = filter->weights;
        filter->stage.table_bytes = count * sizeof(double);
    }
    return WPX_OK;
}
