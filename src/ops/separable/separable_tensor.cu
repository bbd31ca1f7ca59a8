// The 8-bit separable filter on the integer tensor cores.
//
// A row is a string of bytes whose taps lie a pixel apart, so each pass is a product with a banded
// matrix. A block makes a strip 256 bytes wide; a warp owns 32 of them and walks down 16 rows at a
// step. The pass along the rows leaves its 16-bit sums in just the lanes where the pass down the
// columns wants them, so they stay in registers, as a plane of low bytes and one of high bytes.
#include <string.h>

#include "cuda/mma.cuh"
#include "cuda/strip.cuh"
#include "ops/filter/pack.cuh"
#include "ops/separable/separable.h"

namespace wpx {
namespace {

constexpr int WINDOW = WPX_TENSOR_WINDOW;
constexpr int GROUP = WPX_TENSOR_GROUP;
static_assert(GROUP == STEP_ROWS && STRIP_THREADS / WARP * WINDOW == STRIP_BYTES);
constexpr int SLOTS = 4;

template <int WINDOWS, int GROUPS, bool SHARPENS>
struct Job {
    // Steps in flight. Sharpening reads the step before as well, for its centre pixels.
    static constexpr int AHEAD = SLOTS - 1 - SHARPENS;
    static_assert(!SHARPENS || GROUPS == 2);
    static constexpr int ROW_WORDS = WPX_TENSOR_ROW_WORDS(WINDOWS);
    static constexpr int WORDS = ROW_WORDS + WPX_TENSOR_COLUMN_WORDS(GROUPS);
    using Reader = StripReader<WPX_TENSOR_HALO(WINDOWS), SLOTS>;

    struct Shared {
        typename Reader::Shared in;
        StripWriter::Shared out;
        uint32_t words[WORDS];
    };

    // As many as leave each thread the registers that its matrices and sums need.
    static constexpr int RESIDENT_BLOCKS = WINDOWS + GROUPS <= 10 ? 2 : 1;

    wpx_frame src, dst;
    wpx_edge edge;
    StripGrid grid;
    int reach;  // bytes that the taps reach to each side
    int radius; // and rows
    int result_byte;
    float gain; // for sharpening
    uint32_t words[WORDS];
};

// One group of rows after the first pass. Register n holds four rows of the warp's column
// 8 * (g / 2) + 2n + g % 2: an order that leaves each lane eight neighbouring results at the end.
struct Sums {
    uint32_t low[4], high[4];
};

// A multiply, since byte permutes alone would keep one pipeline busy and leave another idle.
__device__ uint32_t join_halves(uint32_t low, uint32_t high) {
    return high * 65536 + low;
}

// This lane's part of the matrix that filters along a row.
template <int WINDOWS>
struct RowFilter {
    uint2 a[2][WINDOWS][2];

    // Volatile, or words that appear twice would share a register and be copied at every step.
    __device__ RowFilter(const volatile uint32_t *words, int g, int t) {
        words += WINDOW + 8 * t - 8 * (g / 2) - g % 2;
#pragma unroll
        for (int half = 0; half < 2; half++)
#pragma unroll
            for (int w = 0; w < WINDOWS; w++)
#pragma unroll
                for (int k = 0; k < 2; k++) {
                    const volatile uint32_t *word = words + WINDOW * w + 4 * k - 4 * half;
                    a[half][w][k] = {word[0], word[-2]};
                }
    }

    // `bytes` is this lane's eight bytes of the group's row g.
    __device__ Sums apply(const uint8_t *bytes, int pitch) const {
        int sum[2][2][4] = {};
#pragma unroll
        for (int w = 0; w < WINDOWS; w++)
#pragma unroll
            for (int rows = 0; rows < 2; rows++) {
                uint2 b = *reinterpret_cast<const uint2 *>(bytes + 8 * rows * pitch + WINDOW * w);
#pragma unroll
                for (int half = 0; half < 2; half++)
                    multiply_add(sum[half][rows], a[half][w][0], b.x, a[half][w][1], b.y);
            }
        Sums sums;
#pragma unroll
        for (int n = 0; n < 4; n++) {
            const int *upper = sum[n / 2][0] + 2 * (n % 2), *lower = sum[n / 2][1] + 2 * (n % 2);
            uint32_t first = join_halves(upper[0], upper[1]);
            uint32_t second = join_halves(lower[0], lower[1]);
            sums.low[n] = __byte_perm(first, second, 0x6420);
            sums.high[n] = __byte_perm(first, second, 0x7531);
        }
        return sums;
    }
};

// This lane's part of the matrix that filters down a column.
template <int GROUPS>
struct ColumnFilter {
    uint2 a[GROUPS];
    int rounding;
    uint32_t result_bytes;

    __device__ ColumnFilter(const uint32_t *words, int g, int t, int result_byte)
        : rounding((1 << 8 * result_byte) / 2), result_bytes(0x40 + 0x11 * result_byte) {
        words += GROUP + 2 * t - g;
#pragma unroll
        for (int i = 0; i < GROUPS; i++)
            a[i] = {words[GROUP * i], words[GROUP * i - 8]};
    }

    template <class Plane>
    __device__ void add(int (&sum)[4], Plane plane) const {
#pragma unroll
        for (int i = 0; i + 1 < GROUPS; i += 2)
            multiply_add(sum, a[i], plane(i), a[i + 1], plane(i + 1));
        if (GROUPS % 2)
            multiply_add(sum, a[GROUPS - 1], plane(GROUPS - 1));
    }

    // As `apply` below, but finished as in wpx_sharpen_fixed. `centres` holds the source's own
    // bytes.
    __device__ void sharpen(const Sums (&sums)[GROUPS], const uint2 (&centres)[2], float gain,
                            uint8_t *bytes, int pitch) const {
        float sharp[2][2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            uint32_t centre[4]; // as floats, with the rounder added
            add(sum, [&](int i) { return sums[i].high[n]; });
#pragma unroll
            for (int i = 0; i < 4; i++) {
                centre[i] = __byte_perm(n < 2 ? centres[i / 2].x : centres[i / 2].y,
                                        WPX_ROUNDER_BITS, 0x7650 + n % 2 * 2 + i % 2);
                sum[i] =
                    int(unsigned(sum[i]) * 256 - centre[i] * 65536); // the rounder overflows away
            }
            add(sum, [&](int i) { return sums[i].low[n]; });
#pragma unroll
            for (int i = 0; i < 4; i++)
                sharp[i / 2][n / 2][n % 2 * 2 + i % 2] =
                    fmaf(float(sum[i]), gain, __uint_as_float(centre[i]));
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {pack_rounded(sharp[rows][0]),
                                                                    pack_rounded(sharp[rows][1])};
    }

    // Writes this lane's eight bytes of rows g and g + 8.
    __device__ void apply(const Sums (&sums)[GROUPS], uint8_t *bytes, int pitch) const {
        uint32_t pairs[2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            add(sum, [&](int i) { return sums[i].high[n]; });
#pragma unroll
            for (int &value : sum)
                value = value * 256 + rounding;
            add(sum, [&](int i) { return sums[i].low[n]; });
            pairs[0][n] = __byte_perm(sum[0], sum[1], result_bytes);
            pairs[1][n] = __byte_perm(sum[2], sum[3], result_bytes);
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {
                __byte_perm(pairs[rows][0], pairs[rows][1], 0x5410),
                __byte_perm(pairs[rows][2], pairs[rows][3], 0x5410)};
    }
};

template <int WINDOWS, int GROUPS, bool SHARPENS, class Shape = Job<WINDOWS, GROUPS, SHARPENS>>
__global__
__launch_bounds__(STRIP_THREADS,
                  Shape::RESIDENT_BLOCKS) void filter_strip(const __grid_constant__ Shape job) {
    using Reader = typename Shape::Reader;
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<typename Shape::Shared *>(memory);
    Segment segment = job.grid.segment();

    // Whatever the reader leaves undefined meets only zero taps, or makes results that are dropped.
    Reader reader(shared.in, job.src, job.edge, segment, job.radius, job.radius, job.reach);
    StripWriter writer(shared.out, job.dst, segment);
    start_stream<Shape::AHEAD>(reader);
    for (int i = threadIdx.x; i < Shape::WORDS; i += STRIP_THREADS)
        shared.words[i] = job.words[i];
    __syncthreads();

    int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    int column = threadIdx.x / WARP * WINDOW + 8 * t;
    const uint8_t *in = shared.in.ring + kept(g * Reader::PITCH + column);
    int out = kept(g * StripWriter::PITCH + column);
    RowFilter<WINDOWS> along(shared.words, g, t);
    ColumnFilter<GROUPS> down(shared.words + Shape::ROW_WORDS, g, t, job.result_byte);

    Sums sums[GROUPS] = {};
    auto take = [&](unsigned step) {
#pragma unroll
        for (int i = 1; i < GROUPS; i++)
            sums[i - 1] = sums[i];
        sums[GROUPS - 1] = along.apply(in + step % SLOTS * Reader::SLOT_BYTES, Reader::PITCH);
    };
    auto make = [&](unsigned step, uint8_t *slot) {
        if constexpr (SHARPENS) {
            auto centre = [&](int offset) {
                unsigned row = ((step - 1) * GROUP + job.radius + g + offset) % (SLOTS * GROUP);
                return *reinterpret_cast<const uint2 *>(shared.in.ring + row * Reader::PITCH +
                                                        WPX_TENSOR_HALO(WINDOWS) + column);
            };
            down.sharpen(sums, {centre(0), centre(8)}, job.gain, slot + out, StripWriter::PITCH);
        } else {
            down.apply(sums, slot + out, StripWriter::PITCH);
        }
    };
    run_stream<Shape::AHEAD>(reader, writer, segment, GROUPS - 1, take, make);
}

template <int WINDOWS, int GROUPS, bool SHARPENS = false>
wpx_status launch_strips(const wpx_task *task, const wpx_separable *filter) {
    using Shape = Job<WINDOWS, GROUPS, SHARPENS>;
    const wpx_gpu *gpu = &task->context->gpu;
    Shape job = {task->src[0],
                 task->dst[0],
                 filter->edge,
                 StripGrid(task->dst[0], task->images, WPX_TENSOR_HALO(WINDOWS),
                           gpu->multiprocessors * Shape::RESIDENT_BLOCKS),
                 filter->x.anchor * task->src[0].channels,
                 filter->y.anchor,
                 filter->tensor.result_byte,
                 filter->finish.amount / -65536,
                 {}};
    memcpy(job.words, filter->tensor.words, sizeof job.words);
    return launch(task, filter_strip<WINDOWS, GROUPS, SHARPENS>, job.grid.blocks(), STRIP_THREADS,
                  sizeof(typename Shape::Shared), job);
}

template <int WINDOWS>
wpx_status launch_windows(const wpx_task *task, const wpx_separable *filter) {
    switch (filter->tensor.groups) {
    case 2:
        return launch_strips<WINDOWS, 2>(task, filter);
    case 3:
        return launch_strips<WINDOWS, 3>(task, filter);
    default:
        return launch_strips<WINDOWS, WPX_TENSOR_MAX_GROUPS>(task, filter);
    }
}

} // namespace
} // namespace wpx

wpx_status wpx_separable_cuda_tensor(const wpx_task *task) {
    const auto *filter = reinterpret_cast<const wpx_separable *>(task->plan);
    // With at most 17 taps, sharpening needs at most three windows.
    if (filter->finish.sharpens)
        return filter->tensor.windows == 2 ? wpx::launch_strips<2, 2, true>(task, filter)
                                           : wpx::launch_strips<3, 2, true>(task, filter);
    switch (filter->tensor.windows) {
    case 2:
        return wpx::launch_windows<2>(task, filter);
    case 3:
        return wpx::launch_windows<3>(task, filter);
    case 4:
        return wpx::launch_windows<4>(task, filter);
    case 5:
        return wpx::launch_windows<5>(task, filter);
    case 7:
        return wpx::launch_windows<7>(task, filter);
    default:
        return wpx::launch_windows<WPX_TENSOR_MAX_WINDOWS>(task, filter);
    }
}
