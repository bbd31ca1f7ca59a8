// RGB to YUV on the GPU.
#include <initializer_list>
#include <utility>

#include "cuda/span.cuh"
#include "kernels/yuv/from_rgb.h"

namespace wpx {
namespace {

constexpr int LANE_PIXELS = CHUNK;
constexpr int LANE_CELLS = LANE_PIXELS / 2;
constexpr int64_t MOST_GRID_ROWS = 65535;

struct Job {
    wpx_from_rgb of;
    int64_t first_image;
    SpanGrid<WARP * LANE_PIXELS> spans; // of the rows of chroma
};

// Any job: a thread for each sample of chroma.
template <bool IS_U8>
__global__ void __launch_bounds__(SPAN_THREADS) make_cells(const __grid_constant__ Job job) {
    unsigned across = unsigned(job.of.dst.width / 2 + SPAN_THREADS - 1) / SPAN_THREADS;
    int column = int(blockIdx.x % across * SPAN_THREADS + threadIdx.x);
    await_earlier_work();
    if (2 * column < job.of.dst.width)
        wpx_make_yuv_cell(&job.of, job.first_image + blockIdx.y, column, int(blockIdx.x / across),
                          IS_U8 ? WPX_TYPE_U8 : job.of.type);
}

// The rest is for interleaved u8 to 8 bits, where chroma takes nothing of the row above. A warp
// takes a span of the rows that share their chroma, and a lane 16 pixels of each. The channels are
// in the order of memory, and so are the weights.

__device__ int32_t weigh(const wpx_yuv_weights &k, const int32_t *colours) {
    return (int32_t(k.bias) + k.of[0] * colours[0] + k.of[1] * colours[1] + k.of[2] * colours[2]) >>
           WPX_YUV_SHIFT;
}

// Gives a row's luma, and adds its pixels to their cells' sums. `row` is the image's.
template <int CHANNELS>
__device__ void take_row(const wpx_from_rgb &of, const uint8_t *row, int x, const uint32_t *words,
                         int down, uint32_t *luma, int32_t (*sums)[3]) {
    int32_t pixels[1 + LANE_PIXELS][3] = {}; // from the one before the lane's
    int32_t made[LANE_PIXELS];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++) {
#pragma unroll
        for (int c = 0; c < 3; c++)
            pixels[1 + i][c] = int32_t(
                __byte_perm(words[(i * CHANNELS + c) / 4], 0, 0x4440 + (i * CHANNELS + c) % 4));
        made[i] = weigh(of.y, pixels[1 + i]);
    }
#pragma unroll
    for (int c = 0; c < 3; c++) {
        if (of.across[0]) {
            pixels[0][c] = __shfl_up_sync(ALL_LANES, pixels[LANE_PIXELS][c], 1);
            if (threadIdx.x % WARP == 0)
                pixels[0][c] = row[max(x - 1, 0) * CHANNELS + c];
        }
#pragma unroll
        for (int i = 0; i < 3 * LANE_CELLS; i++)
            sums[i / 3][c] += down * of.across[i % 3] * pixels[i / 3 * 2 + i % 3][c];
    }
#pragma unroll
    for (int i = 0; i < CHUNK_WORDS; i++)
        luma[i] = pack_saturated(made + 4 * i);
}

// A word of each, as two words in which their bytes take turns.
__device__ void zip(uint32_t first, uint32_t second, uint32_t *words) {
    words[0] = __byte_perm(first, second, 0x5140);
    words[1] = __byte_perm(first, second, 0x7362);
}

// A lane has half a chunk, so the first half of the warp takes them all.
__device__ void write_half(uint8_t *start, int bytes, uint4 *stage, const uint32_t *half) {
    uint32_t words[CHUNK_WORDS];
#pragma unroll
    for (int i = 0; i < CHUNK_WORDS; i++)
        words[i] = __shfl_sync(ALL_LANES, half[i % 2], int(2 * threadIdx.x + i / 2) % WARP);
    Span<1>(start, bytes, stage).write(words);
}

template <int ROWS>
__device__ void write_chroma(const wpx_yuv_frame &dst, int64_t image, int x, int row, int count,
                             uint4 *stage, const uint32_t *luma, const uint32_t *u,
                             const uint32_t *v) {
    uint8_t *u_at = wpx_yuv_row(&dst.u, image, row) + x / 2 * dst.chroma_step;
    uint8_t *v_at = wpx_yuv_row(&dst.v, image, row) + x / 2 * dst.chroma_step;
    uint32_t pairs[CHUNK_WORDS];
#pragma unroll
    for (int i = 0; i < 2; i++)
        zip(u_at < v_at ? u[i] : v[i], u_at < v_at ? v[i] : u[i], pairs + 2 * i);
    if constexpr (ROWS == 1) {
        bool luma_leads = dst.y.data < dst.u.data;
        uint32_t words[2 * CHUNK_WORDS];
#pragma unroll
        for (int i = 0; i < CHUNK_WORDS; i++)
            zip(luma_leads ? luma[i] : pairs[i], luma_leads ? pairs[i] : luma[i], words + 2 * i);
        Span<2>(u_at - luma_leads, 2 * count, stage).write(words);
    } else if (dst.chroma_step == 2) {
        Span<1>(u_at < v_at ? u_at : v_at, count, stage).write(pairs);
    } else {
        write_half(u_at, count / 2, stage, u);
        write_half(v_at, count / 2, stage, v);
    }
}

template <int ROWS, int CHANNELS>
__global__ void __launch_bounds__(SPAN_THREADS) make_spans(const __grid_constant__ Job job) {
    __shared__ uint4 stages[SPAN_WARPS][ROWS][stage_chunks(CHANNELS)];
    auto &stage = stages[threadIdx.x / WARP];
    const wpx_from_rgb &of = job.of;
    int64_t image = job.first_image + blockIdx.y;
    auto place = job.spans.place();
    await_earlier_work();
    if (!place.count)
        return;

    Span<CHANNELS> spans[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        spans[i] = {wpx_yuv_row(of.rgb, image, ROWS * place.y + i) + place.x * CHANNELS,
                    place.count * CHANNELS, stage[i]};
        spans[i].request();
    }
    uint32_t luma[CHUNK_WORDS];
    int32_t sums[LANE_CELLS][3] = {};
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        int y = ROWS * place.y + i;
        uint32_t words[CHANNELS * CHUNK_WORDS];
        spans[i].receive();
        spans[i].read(words);
        take_row<CHANNELS>(of, wpx_yuv_row(of.rgb, image, y), place.x, words, of.down[1 + i], luma,
                           sums);
        if (ROWS == 2)
            Span<1>(wpx_yuv_row(&of.dst.y, image, y) + place.x, place.count, stage[i]).write(luma);
    }
    uint32_t chroma[2][2];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int32_t four[4];
#pragma unroll
        for (int k = 0; k < 4; k++)
            four[k] = weigh(i < 2 ? of.u : of.v, sums[i % 2 * 4 + k]);
        chroma[i / 2][i % 2] = pack_saturated(four);
    }
    write_chroma<ROWS>(of.dst, image, place.x, place.y, place.count, stage[0], luma, chroma[0],
                       chroma[1]);
}

void follow_memory_order(wpx_from_rgb &of) {
    if (of.rgb[0].data < of.rgb[2].data)
        return;
    std::swap(of.rgb[0], of.rgb[2]);
    for (wpx_yuv_weights *weights : {&of.y, &of.u, &of.v})
        std::swap(weights->of[0], weights->of[2]);
}

} // namespace
} // namespace wpx

wpx_status wpx_from_rgb_cuda(const char *operation, const wpx_context *context,
                             const wpx_from_rgb *of, int64_t images) {
    using namespace wpx;
    int rows = of->dst.height >> of->dst.row_shift;
    Job job = {*of, 0, {of->dst.width, rows}};
    follow_memory_order(job.of);
    int64_t blocks = wpx_divide_up(of->dst.width / 2, SPAN_THREADS) * rows;
    auto kernel = of->type == WPX_TYPE_U8 ? make_cells<true> : make_cells<false>;
    if (wpx_takes_bytes_to_bytes(of) && !of->down[0]) {
        blocks = job.spans.blocks();
        if (of->dst.row_shift)
            kernel = of->step == 3 ? make_spans<2, 3> : make_spans<2, 4>;
        else
            kernel = of->step == 3 ? make_spans<1, 3> : make_spans<1, 4>;
    }
    for (; job.first_image < images; job.first_image += MOST_GRID_ROWS)
        WPX_TRY(launch(operation, &context->gpu, kernel, blocks, SPAN_THREADS, 0, job,
                       int(WPX_MIN(images - job.first_image, MOST_GRID_ROWS))));
    return WPX_OK;
}
