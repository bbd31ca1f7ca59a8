#include "kernels/straight/straight.h"

#include "base/error.h"
#include "kernels/filter/float_error.h"

static double magnitude_of(const double *weights, int32_t count) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += fabs(weights[i]);
    return sum;
}

/* Of a result before any gain. It is made of two sums, by a few more steps in floats. */
static double error_of(const wpx_mix *mix, wpx_type type) {
    double largest = wpx_white(type);
    if (mix->kind == WPX_MIX_DIFFERENCE)
        largest *= mix->separable ? magnitude_of(mix->weights, mix->width) *
                                        magnitude_of(mix->weights + mix->width, mix->height)
                                  : magnitude_of(mix->weights, mix->width * mix->height);
    return 2 * mix->float_error + 4 * wpx_float_rounding(largest);
}

wpx_straight_way wpx_choose_straight_way(const wpx_mix *mix, wpx_type result) {
    if (!mix->weights || !wpx_is_integer(result))
        return mix->kind == WPX_MIX_DIFFERENCE ? WPX_FROM_SUMS : WPX_BY_DIVIDING;
    double gain = fmax(fabs(mix->gain), 1) + fabs(mix->amount);
    if (!(gain * error_of(mix, result) + wpx_float_rounding(fabs(mix->bias)) <= WPX_ALLOWED_ERROR))
        return WPX_IN_DOUBLES;
    return mix->kind == WPX_MIX_AVERAGE ? WPX_BY_DIVIDING : WPX_FROM_SUMS;
}

wpx_status wpx_plan_straight(const wpx_request *request, const wpx_mix *mix, const wpx_edge *edge,
                             wpx_stage **stage) {
    const wpx_context *context = request->context;
    bool has_sums = wpx_choose_straight_way(mix, request->dst.type) == WPX_FROM_SUMS;
    int32_t count = mix->separable ? mix->width + mix->height : mix->width * mix->height;
    size_t table_bytes = has_sums && mix->kind == WPX_MIX_DIFFERENCE ? 0 : count * sizeof(double);
    WPX_TRY(wpx_stage_alloc(request, sizeof(wpx_straight) + table_bytes, stage));
    wpx_straight *made = (wpx_straight *)*stage;
    made->filter =
        (wpx_straight_filter){*mix,
                              *edge,
                              has_sums,
                              (float)mix->bias,
                              (float)(1 + mix->amount),
                              (float)(WPX_ALLOWED_ERROR / error_of(mix, request->src.type) - 1)};
    made->filter.mix.weights = table_bytes ? memcpy(made + 1, mix->weights, table_bytes) : NULL;
    /* Even if it reads no neighbour, since a schedule finds its reach by way of first sources. */
    wpx_set_reach(*stage, edge, mix->width, mix->height, mix->anchor_x, mix->anchor_y);
    made->stage.row_cost =
        (int64_t)sizeof(double) * wpx_row_samples(&request->src) * (has_sums ? 1 : count);

    const char *variant = has_sums ? "alpha" : "alpha_double";
    if (wpx_on_gpu(context)) {
        wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_straight_cuda), variant, WPX_PATH_CUDA);
        made->stage.table = made->filter.mix.weights;
        made->stage.table_bytes = table_bytes;
        return WPX_OK;
    }
    wpx_stage_name(*stage, variant, wpx_without_avx512(context->path));
    made->stage.cpu = WPX_CPU_KERNEL(context, wpx_straight_reference, wpx_straight_simd);
    made->stage.scratch_bytes = wpx_straight_scratch_bytes(mix, request->src.width);
    return WPX_OK;
}
