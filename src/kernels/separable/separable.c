/* Chooses the kernel for a separable filter, and prepares what that kernel needs. */
#include "kernels/separable/separable.h"

#include "base/error.h"

enum {
    BAND_BYTES = 32 << 20 /* fills a large GPU, and mostly stays in its L2 */
};

wpx_status wpx_separable_alloc(const char *operation, int32_t tap_count, wpx_separable **filter) {
    wpx_plan *plan;
    WPX_TRY(wpx_plan_alloc(operation, sizeof **filter + tap_count * sizeof(wpx_tap), &plan));
    *filter = (wpx_separable *)plan;
    return WPX_OK;
}

/* Of 16-bit taps, the tensor kernel takes all that would fit. */
static bool fits_fused(const wpx_separable *filter) {
    _Static_assert(WPX_TAP_GROUP * WPX_MAX_CHANNELS <= WPX_FUSED_HALO_SAMPLES, "any halo fits");
    return filter->kind != WPX_TAPS_WORDS && filter->x.count <= WPX_TAP_GROUP &&
           filter->y.count <= WPX_TAP_GROUP;
}

static void plan_two_passes(wpx_separable *filter, const wpx_image *src) {
    int64_t row_bytes = (int64_t)sizeof(wpx_tap) * src->width * wpx_format_channels(src->format);
    int64_t rows = WPX_MAX(BAND_BYTES / row_bytes / WPX_TILE_ROWS, 1) * WPX_TILE_ROWS;
    filter->band_rows = (int32_t)WPX_MIN(rows, src->height);
    filter->plan.gpu_scratch_bytes = (size_t)(filter->band_rows * row_bytes);
    filter->plan.table = filter->x.taps;
    filter->plan.table_bytes = (filter->x.count + filter->y.count) * sizeof(wpx_tap);
}

static void choose_gpu_kernel(wpx_separable *filter, const wpx_context *context,
                              const wpx_image *src, const char *variant) {
    wpx_type type = wpx_format_type(src->format);
    int32_t channels = wpx_format_channels(src->format);
    if (context->path >= WPX_PATH_CUDA_TENSOR && filter->kind != WPX_TAPS_FLOAT &&
        wpx_tensor_lay_out(filter, channels, &filter->tensor)) {
        wpx_plan_choose(&filter->plan, WPX_GPU_KERNEL(wpx_separable_cuda_tensor), variant,
                        WPX_PATH_CUDA_TENSOR);
        return;
    }
    if (wpx_are_fine(filter->kind)) {
        wpx_plan_choose(&filter->plan, WPX_GPU_KERNEL(wpx_separable_fine_cuda), variant,
                        WPX_PATH_CUDA);
        return;
    }
    if (context->path >= WPX_PATH_CUDA_FUSED && fits_fused(filter)) {
        wpx_plan_choose(&filter->plan, WPX_GPU_KERNEL(wpx_separable_cuda_fused), variant,
                        WPX_PATH_CUDA_FUSED);
        return;
    }
    if (filter->edge.border == WPX_BORDER_CONSTANT)
        for (int32_t c = 0; c < channels; c++)
            filter->constant_column[c] = wpx_separable_column(filter, type, channels, NULL, c);
    plan_two_passes(filter, src);
    wpx_plan_choose(&filter->plan, WPX_GPU_KERNEL(wpx_separable_cuda_two_pass), variant,
                    WPX_PATH_CUDA);
}

void wpx_separable_choose_kernel(wpx_separable *filter, const wpx_context *context,
                                 const wpx_image *src, const char *variant) {
    filter->plan.reach =
        wpx_reach_of(filter->x.count, filter->y.count, filter->x.anchor, filter->y.anchor);
    if (wpx_on_gpu(context)) {
        choose_gpu_kernel(filter, context, src, variant);
        return;
    }
    wpx_kernel reference =
        wpx_are_fine(filter->kind) ? wpx_separable_fine_reference : wpx_separable_reference;
    wpx_plan_choose(&filter->plan, WPX_CPU_KERNEL(context, reference, wpx_separable_simd), variant,
                    context->path);
}
