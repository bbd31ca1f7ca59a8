// The 8-bit 2-D filter on the integer tensor cores.
//
// A strip's row is sixteen blocks of 16 bytes, and each block is a row of the left matrix: the 32
// input bytes, or several such windows, that lie under it. The right matrix is one row of the
// kernel as a band, once for the weights' low bytes and once for their high bytes. A warp makes two
// image rows at a step, so the input under one kernel row serves the next as well.
#include <string.h>

#include "cuda/mma.cuh"
#include "cuda/strip.cuh"
#include "ops/convolve/stencil.h"
#include "ops/filter/pack.cuh"

namespace wpx {
namespace {

constexpr int AHEAD = 2;
constexpr int WINDOW = 32;
constexpr int WARP_ROWS = STEP_ROWS * WARP / STRIP_THREADS;
static_assert(WARP_ROWS == 2);

// A lane's part of a kernel row's band over one window, for the even or odd pairs of output bytes.
struct alignas(16) Band {
    uint32_t low[2], high[2];
};
static_assert(2 * WARP * sizeof(Band) == WPX_STENCIL_WINDOW_SHARED_BYTES);

// HALO bytes to each side, and at most MOST rows and columns. With EXACT rows and one window, the
// loops unroll and the bands stay in registers; 0 allows any.
template <int HALO, int MOST, int EXACT>
struct Job {
    static constexpr int HALO_BYTES = HALO, ROWS = EXACT;
    static constexpr int SLOTS = AHEAD + 1 + (MOST + STEP_ROWS - 2) / STEP_ROWS;
#ifndef RES
#define RES 2
#endif
#ifndef RES0
#define RES0 3
#endif
    static constexpr int RESIDENT_BLOCKS = EXACT ? RES : RES0;
    using Reader = StripReader<HALO, SLOTS>;

    struct Shared {
        typename Reader::Shared in;
        StripWriter::Shared out;
    };
    static_assert(sizeof(Shared) <= WPX_STENCIL_TENSOR_SHARED_BYTES);

    wpx_frame src, dst;
    wpx_edge edge;
    StripGrid grid;
    wpx_stencil_shape shape;
    wpx_stencil_span span;
    int16_t weights[MOST * MOST]; // by columns
};

// Entry ((row * windows + window) * 2 + half) * 32 + lane. Column n of a product is output byte
// 4 * (n / 2) + 2 * half + n % 2 of its block, which leaves each lane four neighbouring results.
template <class Shape>
__device__ void build_bands(const Shape &job, Band *bands) {
    int channels = job.src.channels;
    unsigned reciprocal = (65535 + channels) / channels;
    int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4, half = threadIdx.x / WARP % 2;
    int start =
        job.shape.anchor_x * channels - job.span.left + 4 * t - 4 * (g / 2) - 2 * half - g % 2;
    for (int i = threadIdx.x; i < job.shape.height * job.span.windows * 2 * WARP;
         i += STRIP_THREADS) {
        int row = i / (2 * WARP) / job.span.windows, window = i / (2 * WARP) % job.span.windows;
        Band band = {};
#pragma unroll
        for (int k = 0; k < 8; k++) {
            int distance = start + WINDOW * window + k / 4 * 16 + k % 4;
            int column = int(unsigned(max(distance, 0)) * reciprocal >> 16);
            if (column * channels == distance && column < job.shape.width) {
                int weight = job.weights[column * job.shape.height + row];
                band.low[k / 4] |= uint32_t(weight & 255) << 8 * (k % 4);
                band.high[k / 4] |= uint32_t(weight >> 8 & 255) << 8 * (k % 4);
            }
        }
        bands[i] = band;
    }
}

// This lane's part of one window of a row's sixteen blocks.
struct Blocks {
    uint2 first, second;

    static __device__ Blocks read(const uint8_t *bytes) {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(bytes);
        return {{words[0], words[32]}, {words[4], words[36]}};
    }
};

struct RowSums {
    int low[2][4], high[2][4];

    __device__ explicit RowSums(int start) : high() {
#pragma unroll
        for (int i = 0; i < 8; i++)
            low[i / 4][i % 4] = start;
    }

    __device__ void add(const Blocks &blocks, const Band &band, int half) {
        multiply_add(low[half], blocks.first, band.low[0], blocks.second, band.low[1]);
        multiply_add<int8_t>(high[half], blocks.first, band.high[0], blocks.second, band.high[1]);
    }

    // Writes this lane's four bytes of blocks g and g + 8.
    __device__ void write(uint8_t *bytes, float scale) const {
#pragma unroll
        for (int block = 0; block < 2; block++) {
            float rounded[4];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                int at = 2 * block + i % 2;
                int sum = int(unsigned(high[i / 2][at]) * 256 + unsigned(low[i / 2][at]));
                rounded[i] = fmaf(float(sum), scale, WPX_ROUNDER);
            }
            *reinterpret_cast<uint32_t *>(bytes + block * STRIP_BYTES / 2) = pack_rounded(rounded);
        }
    }
};

template <class Shape>
__global__
__launch_bounds__(STRIP_THREADS,
                  Shape::RESIDENT_BLOCKS) void filter_strip(const __grid_constant__ Shape job) {
    using Reader = typename Shape::Reader;
    constexpr unsigned RING_ROWS = Shape::SLOTS * STEP_ROWS;
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<typename Shape::Shared *>(memory);
    Band *bands = reinterpret_cast<Band *>(&shared + 1);
    int height = Shape::ROWS ? Shape::ROWS : job.shape.height;
    int windows = Shape::ROWS ? 1 : job.span.windows;

    // Whatever the reader leaves undefined meets only zeros, or makes results that are dropped.
    Segment segment = job.grid.segment();
    Reader reader(shared.in, job.src, job.edge, segment, job.shape.anchor_y,
                  height - 1 - job.shape.anchor_y, job.span.reach);
    StripWriter writer(shared.out, job.dst, segment);
    start_stream<AHEAD>(reader);
    build_bands(job, bands);
    __syncthreads();

    int lane = threadIdx.x % WARP;
    unsigned first_row = kept(threadIdx.x / WARP * WARP_ROWS);
    const uint8_t *in = shared.in.ring + kept(Shape::HALO_BYTES - job.span.left + 4 * lane);
    int out = kept(first_row * StripWriter::PITCH + 4 * lane);
    const Band *own_bands = bands + kept(lane);
    Band held[Shape::ROWS ? 2 * Shape::ROWS : 1];
#ifndef NOHOLD
#pragma unroll
    for (int i = 0; i < 2 * Shape::ROWS; i++)
        held[i] = own_bands[i * WARP];
#define HELD Shape::ROWS
#else
#define HELD 0
#endif

    unsigned lag = (height + STEP_ROWS - 2) / STEP_ROWS;
    auto make = [&](unsigned step, uint8_t *slot) {
        RowSums upper(job.shape.start), lower(job.shape.start);
        for (int window = 0; window < windows; window++) {
            unsigned row = (step - lag) % Shape::SLOTS * STEP_ROWS + first_row;
            Blocks above = Blocks::read(in + row * Reader::PITCH + window * WINDOW);
#pragma unroll(Shape::ROWS ? Shape::ROWS : 2)
            for (int j = 0; j < height; j++) {
                row = (row + 1) % RING_ROWS;
                Blocks below = Blocks::read(in + row * Reader::PITCH + window * WINDOW);
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    int index = (j * windows + window) * 2 + half;
                    Band band = HELD ? held[index] : own_bands[index * WARP];
                    upper.add(above, band, half);
                    lower.add(below, band, half);
                }
                above = below;
            }
        }
        upper.write(slot + out, job.shape.scale);
        lower.write(slot + out + StripWriter::PITCH, job.shape.scale);
    };
    run_stream<AHEAD>(
        reader, writer, segment, lag, [](unsigned) {}, make);
}

template <class Shape>
wpx_status launch_strips(const wpx_task *task, const wpx_stencil *stencil, wpx_stencil_span span) {
    const wpx_gpu *gpu = &task->context->gpu;
    const wpx_stencil_shape &shape = stencil->shape;
    int shared_bytes = int(sizeof(typename Shape::Shared)) +
                       shape.height * span.windows * WPX_STENCIL_WINDOW_SHARED_BYTES;
    int resident = WPX_MIN(Shape::RESIDENT_BLOCKS, gpu->shared_bytes / shared_bytes);
    Shape job = {task->src[0],
                 task->dst[0],
                 stencil->edge,
                 StripGrid(task->dst[0], Shape::HALO_BYTES, gpu->multiprocessors * resident),
                 shape,
                 span,
                 {}};
    for (int i = 0; i < shape.width * shape.height; i++)
        job.weights[i] = int16_t(stencil->weights[i].fixed);
    return launch(task->plan->operation, gpu, filter_strip<Shape>, job.grid.blocks(), STRIP_THREADS,
                  shared_bytes, job);
}

} // namespace
} // namespace wpx

wpx_status wpx_stencil_cuda_tensor(const wpx_task *task) {
    using namespace wpx;
    const auto *stencil = reinterpret_cast<const wpx_stencil *>(task->plan);
    const wpx_stencil_shape &shape = stencil->shape;
    wpx_stencil_span span = wpx_stencil_span_of(&shape, task->src->channels);
    bool one_window = span.windows == 1 && shape.width <= shape.height;
    if (one_window && shape.height == 3)
        return launch_strips<Job<16, 3, 3>>(task, stencil, span);
    if (one_window && shape.height == 5)
        return launch_strips<Job<16, 5, 5>>(task, stencil, span);
    if (span.reach <= 32 && WPX_MAX(shape.width, shape.height) <= 17)
        return launch_strips<Job<32, 17, 0>>(task, stencil, span);
    return launch_strips<Job<WPX_STENCIL_TENSOR_REACH, WPX_STENCIL_LAUNCH_SIZE, 0>>(task, stencil,
                                                                                    span);
}
