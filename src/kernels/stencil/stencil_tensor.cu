// The 8-bit 2-D filter on the integer tensor cores.
//
// A warp makes 128 bytes of four rows at a step. Those of one row are sixteen blocks of 8 bytes,
// and each block is a row of the left matrix: a window of the input bytes that lie under it. The
// right matrix is one row of the kernel as a band, once for the weights' low bytes and once for
// their high bytes. An input row is read once, and serves all four.
#include "cuda/mma.cuh"
#include "kernels/filter/strip_work.cuh"
#include "kernels/stencil/stencil.h"

namespace wpx {
namespace {

constexpr int AHEAD = 2;
constexpr int WINDOW = 32;
constexpr int WARP_BYTES = 16 * WPX_STENCIL_BLOCK_BYTES;
constexpr int WARPS_ACROSS = STRIP_BYTES / WARP_BYTES;
constexpr int WARP_ROWS = STEP_ROWS * WARPS_ACROSS * WARP / STRIP_THREADS;

// A lane's part of a kernel row's band, over each half of one window.
struct alignas(16) Band {
    uint32_t low[2], high[2];
};
static_assert(WARP * sizeof(Band) == WPX_STENCIL_WINDOW_SHARED_BYTES);

// HALO bytes to each side, and at most MOST rows and columns. With EXACT rows and one window, the
// loops unroll and the bands stay in registers; 0 allows any.
template <class WorkType, int HALO, int MOST, int EXACT>
struct Job {
    using Work = WorkType;
    static constexpr int HALO_BYTES = HALO, ROWS = EXACT;
    static constexpr int SLOTS = AHEAD + 1 + (MOST + STEP_ROWS - 2) / STEP_ROWS;
    static constexpr int RESIDENT_BLOCKS = MOST <= 17 ? 3 : 2;
    static constexpr bool HALF_WINDOW = MOST <= 3;
    using Reader = StripReader<HALO, SLOTS, 1>;

    struct Shared {
        typename Reader::Shared in;
        StripWriter::Shared out;
        typename Work::Shared work;
    };
    static_assert(sizeof(Shared) + Work::TABLE_BYTES <= WPX_STENCIL_TENSOR_SHARED_BYTES);

    Work work;
    wpx_edge edge;
    wpx_stencil_shape shape;
    wpx_stencil_span span;
    int16_t weights[MOST * MOST]; // by columns
};

// Entry (window * height + row) * 32 + lane.
template <class Shape>
__device__ void build_bands(const Shape &job, int channels, Band *bands) {
    int height = job.shape.height;
    unsigned reciprocal = (65535 + channels) / channels;
    int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    int start = job.shape.anchor_x * channels - job.span.left + 4 * t - g;
    for (int window = 0; window < job.span.windows; window++) {
        for (int row = threadIdx.x / WARP; row < height; row += STRIP_THREADS / WARP) {
            Band band = {};
#pragma unroll
            for (int k = 0; k < (Shape::HALF_WINDOW ? 4 : 8); k++) {
                int distance = start + WINDOW * window + k / 4 * 16 + k % 4;
                int column = int(unsigned(max(distance, 0)) * reciprocal >> 16);
                if (column * channels == distance && column < job.shape.width) {
                    int weight = job.weights[column * height + row];
                    band.low[k / 4] |= uint32_t(weight & 255) << 8 * (k % 4);
                    band.high[k / 4] |= uint32_t(weight >> 8 & 255) << 8 * (k % 4);
                }
            }
            bands[(window * height + row) * WARP + threadIdx.x % WARP] = band;
        }
    }
}

// This lane's part of one window of a row's sixteen blocks.
struct Blocks {
    uint2 first, second;

    static __device__ Blocks read(const uint8_t *bytes) {
        constexpr int LOWER = WARP_BYTES / 2 / 4, SECOND = WINDOW / 2 / 4;
        const uint32_t *words = reinterpret_cast<const uint32_t *>(bytes);
        return {{words[0], words[LOWER]}, {words[SECOND], words[LOWER + SECOND]}};
    }
};

template <bool HALF_WINDOW>
struct RowSums {
    int low[4], high[4];

    __device__ RowSums(int start) : low{start, start, start, start}, high() {}

    __device__ void add(const Blocks &blocks, const Band &band) {
        if constexpr (HALF_WINDOW) {
            multiply_add(low, blocks.first, band.low[0]);
            multiply_add<int8_t>(high, blocks.first, band.high[0]);
        } else {
            multiply_add(low, blocks.first, band.low[0], blocks.second, band.low[1]);
            multiply_add<int8_t>(high, blocks.first, band.high[0], blocks.second, band.high[1]);
        }
    }

    // Writes this lane's two bytes of blocks g and g + 8. From sm_86, rounding and packing a pair
    // is one instruction.
    __device__ void write(uint8_t *bytes, float scale) const {
        int rounded[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            rounded[i] = __float2int_rn(float(int(high[i] * 256u + low[i])) * scale);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            uint32_t pair;
            asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;"
                : "=r"(pair)
                : "r"(rounded[2 * i + 1]), "r"(rounded[2 * i]));
            *reinterpret_cast<uint16_t *>(bytes + i * WARP_BYTES / 2) = uint16_t(pair);
        }
    }
};

// Adds one window of every kernel row. `ring` is this lane's column of the input, and `top` a
// multiple of WARP_ROWS, so the ring never wraps within a group of that many rows.
template <class Shape, class Sums>
__device__ void add_window(Sums (&sums)[WARP_ROWS], const uint8_t *ring, unsigned top, int height,
                           const Band *bands, int band_stride) {
    constexpr int PITCH = Shape::Reader::PITCH;
    const uint8_t *group = ring + top * PITCH;
    Blocks rows[WARP_ROWS]; // input row n is kept in rows[n % WARP_ROWS]
#pragma unroll
    for (int i = 0; i < WARP_ROWS - 1; i++)
        rows[i] = Blocks::read(group + i * PITCH);
    [[maybe_unused]] constexpr int UNROLLED = Shape::ROWS ? Shape::ROWS : 1;
#pragma unroll UNROLLED
    for (int first = 0; first < height; first += WARP_ROWS) {
        top = (top + WARP_ROWS) % (Shape::SLOTS * STEP_ROWS);
        const uint8_t *next = ring + top * PITCH;
#pragma unroll
        for (int j = 0; j < WARP_ROWS; j++) {
            if (j > 0 && first + j >= height)
                break;
            Band band = bands[(first + j) * band_stride];
            int newest = (j + WARP_ROWS - 1) % WARP_ROWS;
            rows[newest] = Blocks::read((j ? next : group) + newest * PITCH);
#pragma unroll
            for (int i = 0; i < WARP_ROWS; i++)
                sums[i].add(rows[(j + i) % WARP_ROWS], band);
        }
        group = next;
    }
}

template <class Shape>
__global__
__launch_bounds__(STRIP_THREADS,
                  Shape::RESIDENT_BLOCKS) void filter_strip(const __grid_constant__ Shape job) {
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<typename Shape::Shared *>(memory);
    Band *bands = reinterpret_cast<Band *>(&shared + 1);
    int height = Shape::ROWS ? Shape::ROWS : job.shape.height;

    // Whatever the reader leaves undefined meets only zeros, or makes results that are dropped.
    auto share = job.work.share(shared.work, Shape::HALO_BYTES);
    Segment segment = share.segment;
    typename Shape::Reader reader(shared.in, share.src, job.edge, segment, job.shape.anchor_y,
                                  height - 1 - job.shape.anchor_y, job.span.reach);
    StripWriter writer(shared.out, share.dst, segment);
    start_stream<AHEAD>(reader);
    build_bands(job, share.src.channels, bands);
    auto write = job.work.prepare_writing(memory, writer, share);
    __syncthreads();

    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    int block = warp % WARPS_ACROSS * WARP_BYTES + lane / 4 * WPX_STENCIL_BLOCK_BYTES;
    unsigned first_row = kept(warp / WARPS_ACROSS * WARP_ROWS);
    const uint8_t *in =
        shared.in.ring + kept(Shape::HALO_BYTES - job.span.left + block + lane % 4 * 4);
    int out = kept(first_row * StripWriter::PITCH + block + lane % 4 * 2);
    const Band *own_bands = bands + kept(lane);
    Band held[Shape::ROWS ? Shape::ROWS : 1];
#pragma unroll
    for (int i = 0; i < Shape::ROWS; i++)
        held[i] = own_bands[i * WARP];

    unsigned lag = (height + STEP_ROWS - 2) / STEP_ROWS;
    auto make = [&](unsigned step, uint8_t *slot) {
        int start = int(job.shape.start);
        RowSums<Shape::HALF_WINDOW> sums[WARP_ROWS] = {start, start, start, start};
        unsigned top = (step - lag) % Shape::SLOTS * STEP_ROWS + first_row;
        if constexpr (Shape::ROWS != 0)
            add_window<Shape>(sums, in, top, height, held, 1);
        else
            for (int window = 0; window < job.span.windows; window++)
                add_window<Shape>(sums, in + window * WINDOW, top, height,
                                  own_bands + window * height * WARP, WARP);
#pragma unroll
        for (int i = 0; i < WARP_ROWS; i++)
            sums[i].write(slot + out + i * StripWriter::PITCH, job.shape.scale);
    };
    run_stream<AHEAD>(
        reader, writer, segment, lag, [](unsigned) {}, make, write);
}

template <class Shape>
wpx_status launch_strips(const wpx_task *task, const wpx_stencil *stencil, wpx_stencil_span span) {
    const wpx_gpu *gpu = &task->context->gpu;
    const wpx_stencil_shape &shape = stencil->shape;
    int shared_bytes = int(sizeof(typename Shape::Shared)) +
                       shape.height * span.windows * WPX_STENCIL_WINDOW_SHARED_BYTES;
    int resident = WPX_MIN(Shape::RESIDENT_BLOCKS, gpu->shared_bytes / shared_bytes);
    Shape job = {{task, Shape::HALO_BYTES, resident, shared_bytes}, stencil->edge, shape, span, {}};
    for (int i = 0; i < shape.width * shape.height; i++)
        job.weights[i] = int16_t(stencil->weights[i].fixed);
    return launch(task, filter_strip<Shape>, job.work.blocks(), STRIP_THREADS,
                  shared_bytes + job.work.further_shared_bytes(), job);
}

template <class Work>
wpx_status launch_for_size(const wpx_task *task) {
    const auto *stencil = reinterpret_cast<const wpx_stencil *>(task->stage);
    const wpx_stencil_shape &shape = stencil->shape;
    wpx_stencil_span span = wpx_stencil_span_of(&shape, task->src->channels);
    bool upright = shape.width <= shape.height;
    if (upright && shape.height == 3)
        return launch_strips<Job<Work, 16, 3, 3>>(task, stencil, span);
    if (upright && shape.height == 5)
        return launch_strips<Job<Work, 16, 5, 5>>(task, stencil, span);
    if (span.reach <= 32 && WPX_MAX(shape.width, shape.height) <= 17)
        return launch_strips<Job<Work, 32, 17, 0>>(task, stencil, span);
    return launch_strips<Job<Work, WPX_STENCIL_TENSOR_REACH, WPX_STENCIL_LAUNCH_SIZE, 0>>(
        task, stencil, span);
}

} // namespace
} // namespace wpx

wpx_status wpx_stencil_cuda_tensor(const wpx_task *task) {
    using namespace wpx;
    return needs_general_work(task) ? launch_for_size<GeneralWork<ByteEpilogue>>(task)
                                    : launch_for_size<PlainWork>(task);
}
