/* Chooses the kernel for a separable filter, and prepares what that kernel needs. */
#include "kernels/separable/separable.h"

#include "base/error.h"
#include "kernels/pointwise/epilogue.h"

enum {
    BAND_BYTES = 32 << 20 /* fills a large GPU, and mostly stays in its L2 */
};

wpx_status wpx_separable_alloc(const wpx_request *request, int32_t tap_count,
                               wpx_separable **filter) {
    wpx_stage *stage;
    WPX_TRY(wpx_stage_alloc(request, sizeof **filter + tap_count * sizeof(wpx_tap), &stage));
    *filter = (wpx_separable *)stage;
    return WPX_OK;
}

/* Of 16-bit taps, the tensor kernel takes all that would fit. */
static bool fits_fused(const wpx_separable *filter) {
    _Static_assert(WPX_TAP_GROUP * WPX_MAX_CHANNELS <= WPX_FUSED_HALO_SAMPLES, "any halo fits");
    return filter->kind != WPX_TAPS_WORDS && filter->x.count <= WPX_TAP_GROUP &&
           filter->y.count <= WPX_TAP_GROUP;
}

static void plan_two_passes(wpx_separable *filter, const wpx_frame *src) {
    int64_t row_bytes = (int64_t)sizeof(wpx_tap) * wpx_row_samples(src);
    int64_t rows = WPX_MAX(BAND_BYTES / row_bytes / WPX_TILE_ROWS, 1) * WPX_TILE_ROWS;
    filter->band_rows = (int32_t)WPX_MIN(rows, src->height);
    filter->stage.gpu_scratch_bytes = (size_t)(filter->band_rows * row_bytes);
    filter->stage.table = filter->x.taps;
    filter->stage.table_bytes = (filter->x.count + filter->y.count) * sizeof(wpx_tap);
}

/* A pixel of three bytes may lie across two windows, so moving its channels needs more halo. */
static bool accept_epilogue(wpx_stage *stage, const wpx_epilogue *epilogue) {
    wpx_separable *filter = (wpx_separable *)stage;
    int32_t spare = epilogue->moves && epilogue->channels == 3 ? 2 : 0;
    wpx_tensor_layout layout = {0};
    if (!wpx_tensor_lay_out(filter, epilogue->channels, spare, &layout) ||
        !(wpx_converts(epilogue) ? layout.converts : layout.is_general))
        return false;
    filter->tensor = layout;
    return true;
}

static void choose_gpu_kernel(wpx_separable *filter, const wpx_request *request,
                              const char *variant) {
    const wpx_context *context = request->context;
    const wpx_frame *src = &request->src;
    wpx_type type = src->type;
    int32_t channels = src->channels;
    if (context->path >= WPX_PATH_CUDA_TENSOR && filter->kind != WPX_TAPS_FLOAT &&
        wpx_tensor_lay_out(filter, channels, 0, &filter->tensor)) {
        wpx_stage_choose(&filter->stage, WPX_GPU_KERNEL(wpx_separable_cuda_tensor), variant,
                         WPX_PATH_CUDA_TENSOR);
        if (filter->tensor.is_general) {
            filter->stage.accept_epilogue = accept_epilogue;
            filter->stage.count_blocks = WPX_GPU_KERNEL(wpx_count_strip_blocks);
        }
        return;
    }
    if (wpx_are_fine(filter->kind)) {
        wpx_stage_choose(&filter->stage, WPX_GPU_KERNEL(wpx_separable_fine_cuda), variant,
                         WPX_PATH_CUDA);
        return;
    }
    if (context->path >= WPX_PATH_CUDA_FUSED && fits_fused(filter)) {
        wpx_choose_fused(&filter->stage, request, WPX_GPU_KERNEL(wpx_separable_cuda_fused), variant,
                         &filter->edge);
        return;
    }
    if (filter->edge.border == WPX_BORDER_CONSTANT)
        for (int32_t c = 0; c < channels; c++)
            filter->constant_column[c] = wpx_separable_column(filter, type, channels, NULL, c);
    plan_two_passes(filter, src);
    wpx_stage_choose(&filter->stage, WPX_GPU_KERNEL(wpx_separable_cuda_two_pass), variant,
                     WPX_PATH_CUDA);
}

void wpx_separable_choose_kernel(wpx_separable *filter, const wpx_request *request,
                                 const char *variant) {
    const wpx_context *context = request->context;
    wpx_stage *stage = &filter->stage;
    wpx_set_reach(stage, &filter->edge, filter->x.count, filter->y.count, filter->x.anchor,
                  filter->y.anchor);
    int64_t value_bytes = filter->kind == WPX_TAPS_FLOAT ? 4 : wpx_sample_bytes(request->src.type);
    stage->row_cost =
        value_bytes * wpx_row_samples(&request->src) * (filter->x.count + filter->y.count) / 2;
    if (wpx_on_gpu(context)) {
        choose_gpu_kernel(filter, request, variant);
        return;
    }
    wpx_stage_name(stage, variant, context->path);
    WPX_CPU_KERNEL(context,
                   wpx_are_fine(filter->kind) ? wpx_separable_use_fine_reference
                                              : wpx_separable_use_reference,
                   wpx_separable_use_simd)
    (filter, request);
}
