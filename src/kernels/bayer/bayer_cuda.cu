// A warp takes a span of the inner pixels of a row, and a lane one chunk of that.
#include "kernels/bayer/bayer.h"
#include "kernels/shuffle/planes.cuh"

namespace wpx {
namespace {

template <wpx_type TYPE>
struct Job {
    // The last lane only lends its samples to its neighbour.
    static constexpr int SPAN = (WARP - 1) * CHUNK / SIZE_OF<TYPE>;
    wpx_frame src, dst;
    wpx_mosaic mosaic;
    SpanGrid<SPAN> grid;
};

template <wpx_type TYPE>
__global__ void __launch_bounds__(SPAN_THREADS) demosaic(const __grid_constant__ Job<TYPE> job) {
    constexpr int SIZE = SIZE_OF<TYPE>;
    __shared__ uint4 stages[SPAN_WARPS][3 * stage_chunks(1)];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    int middle = wpx_inner(place.y, job.src.height);
    Span<1> spans[3];
    uint32_t in[3][CHUNK_WORDS + 1];
#pragma unroll
    for (int i = 0; i < 3; i++) {
        spans[i] = {wpx_row(&job.src, middle + i - 1) + place.x * SIZE, (place.count + 2) * SIZE,
                    stage + i * stage_chunks(1)};
        spans[i].request();
    }
#pragma unroll
    for (int i = 0; i < 3; i++) {
        spans[i].receive();
        spans[i].read(in[i]);
        in[i][CHUNK_WORDS] = __shfl_down_sync(ALL_LANES, in[i][0], 1);
    }
    uint32_t planes[3 * CHUNK_WORDS];
#pragma unroll
    for (int word = 0; word < CHUNK_WORDS; word++) {
        uint32_t before[3], after[3], rgb[3];
#pragma unroll
        for (int i = 0; i < 3; i++) {
            before[i] = in[i][word];
            after[i] =
                SIZE == 2 ? in[i][word + 1] : __funnelshift_r(before[i], in[i][word + 1], 16);
        }
        wpx_demosaic_words(before, after, 8 * SIZE, wpx_is_green(job.mosaic, 1, middle),
                           wpx_is_red_row(job.mosaic, middle), rgb);
#pragma unroll
        for (int c = 0; c < 3; c++)
            planes[c * CHUNK_WORDS + word] = rgb[c];
    }
    write_interleaved<SIZE, 3>(wpx_row(&job.dst, place.y) + (place.x + 1) * 3 * SIZE, place.count,
                               stage, planes);
    int lane = threadIdx.x % WARP;
    if (place.x == 0 && lane < 2)
        wpx_demosaic_pixel(job.mosaic, &job.src, &job.dst, lane * (job.src.width - 1), place.y,
                           TYPE);
}

template <wpx_type TYPE>
wpx_status launch_demosaic(const wpx_task *task) {
    Job<TYPE> job = {
        *task->src, *task->dst, wpx_mosaic_of(task), {task->src->width - 2, task->src->height}};
    return launch(task, demosaic<TYPE>, job.grid.blocks(), SPAN_THREADS, 0, job);
}

} // namespace
} // namespace wpx

wpx_status wpx_bayer_cuda(const wpx_task *task) {
    return task->src->type == WPX_TYPE_U8 ? wpx::launch_demosaic<WPX_TYPE_U8>(task)
                                          : wpx::launch_demosaic<WPX_TYPE_U16>(task);
}
