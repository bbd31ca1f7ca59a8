// RGB to YUV on the GPU: a thread for each sample of chroma.
#include "cuda/launch.cuh"
#include "kernels/yuv/from_rgb.h"

namespace wpx {
namespace {

constexpr int THREADS = 128;
constexpr int64_t MOST_GRID_ROWS = 65535;

struct Job {
    wpx_from_rgb of;
    int64_t first_image;
    unsigned blocks_across;
};

template <bool IS_U8>
__global__ void __launch_bounds__(THREADS) make_cells(const __grid_constant__ Job job) {
    int column = int(blockIdx.x % job.blocks_across * THREADS + threadIdx.x);
    int row = int(blockIdx.x / job.blocks_across);
    await_earlier_work();
    if (2 * column < job.of.dst.width)
        wpx_make_yuv_cell(&job.of, job.first_image + blockIdx.y, column, row,
                          IS_U8 ? WPX_TYPE_U8 : job.of.type);
}

} // namespace
} // namespace wpx

wpx_status wpx_from_rgb_cuda(const char *operation, const wpx_context *context,
                             const wpx_from_rgb *of, int64_t images) {
    using namespace wpx;
    Job job = {*of, 0, unsigned(wpx_divide_up(of->dst.width / 2, THREADS))};
    int64_t blocks = int64_t(job.blocks_across) * (of->dst.height >> of->dst.row_shift);
    auto kernel = of->type == WPX_TYPE_U8 ? make_cells<true> : make_cells<false>;
    for (; job.first_image < images; job.first_image += MOST_GRID_ROWS)
        WPX_TRY(launch(operation, &context->gpu, kernel, blocks, THREADS, 0, job,
                       int(WPX_MIN(images - job.first_image, MOST_GRID_ROWS))));
    return WPX_OK;
}
