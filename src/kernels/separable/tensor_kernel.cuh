// The fixed-point separable filter on the integer tensor cores.
//
// A row is a string of bytes whose taps lie a pixel apart, so each pass is a product with a banded
// matrix. A block makes a strip 256 bytes wide; a warp owns 32 of them and walks down 16 rows at a
// step. The pass along the rows leaves its sums in just the lanes where the pass down the
// columns wants them, so they stay in registers, as planes of bytes.
#pragma once

#include <string.h>

#include "kernels/filter/strip_work.cuh"
#include "kernels/separable/separable.h"
#include "kernels/separable/tensor_u16.cuh"
#include "kernels/separable/tensor_u8.cuh"

namespace wpx {

constexpr int WINDOW = WPX_TENSOR_WINDOW;
constexpr int GROUP = WPX_TENSOR_GROUP;
static_assert(GROUP == STEP_ROWS && STRIP_THREADS / WARP * WINDOW == STRIP_BYTES);

template <class WorkType, wpx_tap_kind KIND, bool SHARPENING, int WINDOWS, int GROUP_COUNT>
struct TensorJob {
    using Work = WorkType;
    static constexpr bool BYTE_SAMPLES = KIND != WPX_TAPS_WORDS;
    static constexpr bool FINE = KIND == WPX_TAPS_FINE || KIND == WPX_TAPS_FINER;
    static constexpr int ROW_TABLES = KIND == WPX_TAPS_FINER ? 2 : 1;
    static constexpr bool SHARPENS = SHARPENING;
    static constexpr int GROUPS = GROUP_COUNT;
    static constexpr int HALO = WPX_TENSOR_HALO(WINDOWS);
    // Sharpening reads earlier steps as well, for its centre pixels. The rest are in flight.
    static constexpr int STEPS_READ = SHARPENS ? GROUPS : 1;
    static constexpr int SLOTS = HALO > STRIP_BYTES ? 2 : STEPS_READ > 2 ? 8 : 4;
    static constexpr int AHEAD = WPX_MIN(SLOTS - STEPS_READ, 3);
    static constexpr int ROW_WORDS = ROW_TABLES * WPX_TENSOR_ROW_WORDS(WINDOWS);
    static constexpr int WORDS =
        ROW_WORDS + (KIND == WPX_TAPS_BYTES ? 1 : 2) * WPX_TENSOR_COLUMN_WORDS(GROUPS);

    using Reader = StripReader<HALO, SLOTS, BYTE_SAMPLES ? 1 : 2>;
    using Sums = std::conditional_t<BYTE_SAMPLES, u8::Sums, u16::Sums>;
    using RowFilter = std::conditional_t<BYTE_SAMPLES, u8::RowFilter<WINDOWS, FINE, ROW_TABLES>,
                                         u16::RowFilter<WINDOWS>>;
    using ColumnFilter =
        std::conditional_t<BYTE_SAMPLES, u8::ColumnFilter<GROUPS, FINE>, u16::ColumnFilter<GROUPS>>;

    struct Shared {
        typename Reader::Shared in;
        union {
            uint32_t words[WORDS]; // until the stream starts
            StripWriter::Shared out;
        };
        typename Work::Shared work;
    };
    static_assert(sizeof(Shared) + Work::TABLE_BYTES <= 64 * 1024, "the limit of sm_75");

    // As many as leave each thread the registers that its matrices and sums need.
    static constexpr int HELD_BYTES =
        sizeof(RowFilter) + sizeof(ColumnFilter) + GROUPS * sizeof(Sums);
    static constexpr int RESIDENT_BLOCKS = HELD_BYTES <= 92 * 4 ? 2 : 1;

    Work work;
    wpx_edge edge;
    int reach;  // bytes that the taps reach to each side
    int radius; // and rows
    wpx_tensor_scales scales;
    uint32_t taps[(WORDS + WPX_TENSOR_TAIL_BYTES) / 4];

    // The four taps that a matrix register takes, when the first of them is byte `i` of the table.
    // Down a column, a lane holds rows 0, 1, 8 and 9 after the first product.
    __device__ uint32_t word(unsigned i) const {
        auto four = [&](unsigned at) {
            return __funnelshift_r(taps[at / 4], taps[at / 4 + 1], 8 * at);
        };
        return i < ROW_WORDS ? four(i) : __byte_perm(four(i), four(i + 8), 0x5410);
    }
};

// Moves the channels of a lane's eight bytes in a row, of which the first is in `column`.
class ChannelMover {
  public:
    __device__ ChannelMover(const ChannelShifts &epilogue, int column) {
#pragma unroll
        for (int i = 0; i < 8; i++)
            selectors |= unsigned(2 + i % 4 + epilogue.shift(column + i)) << 4 * i;
    }

    // No byte comes from further than two outside its word.
    __device__ uint2 read(const uint2 *bytes) const {
        uint2 own = *bytes;
        uint32_t middle = __byte_perm(own.x, own.y, 0x5432);
        return {__byte_perm(__byte_perm(bytes[-1].y, own.x, 0x5432), middle, selectors),
                __byte_perm(middle, __byte_perm(own.y, bytes[1].x, 0x5432), selectors >> 16)};
    }

  private:
    uint32_t selectors = 0;
};

template <class Shape>
__global__
__launch_bounds__(STRIP_THREADS,
                  Shape::RESIDENT_BLOCKS) void filter_strip(const __grid_constant__ Shape job) {
    using Reader = typename Shape::Reader;
    constexpr int GROUPS = Shape::GROUPS, SLOTS = Shape::SLOTS;
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<typename Shape::Shared *>(memory);
    auto share = job.work.share(shared.work, Shape::HALO);
    Segment segment = share.segment;

    // Whatever the reader leaves undefined meets only zero taps, or makes results that are dropped.
    Reader reader(shared.in, share.src, job.edge, segment, job.radius, job.radius, job.reach);
    StripWriter writer(shared.out, share.dst, segment);
    start_stream<Shape::AHEAD>(reader);
    for (int i = threadIdx.x; i < Shape::WORDS; i += STRIP_THREADS)
        shared.words[i] = job.word(i);
    auto write = job.work.prepare_writing(memory, writer, share);
    __syncthreads();

    int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    int column = threadIdx.x / WARP * WINDOW + 8 * t;
    const uint8_t *in = shared.in.ring + kept(g * Reader::PITCH + column);
    int out = kept(g * StripWriter::PITCH + column);
    // An epilogue's channels move in the matrix, where that costs nothing.
    auto along = [&] {
        if constexpr (Shape::Work::IS_GENERAL)
            return typename Shape::RowFilter(shared.words, g, t, [&](int in_window) {
                return job.work.epilogue.shift(segment.x + column - 8 * t + in_window);
            });
        else
            return typename Shape::RowFilter(shared.words, g, t);
    }();
    [[maybe_unused]] auto read_centres = [&] {
        if constexpr (Shape::Work::IS_GENERAL)
            return [&job, mover = ChannelMover(job.work.epilogue, segment.x + column)](
                       const uint2 *bytes) {
                return job.work.epilogue.moves ? mover.read(bytes) : *bytes;
            };
        else
            return [](const uint2 *bytes) { return *bytes; };
    }();
    typename Shape::ColumnFilter down(shared.words + Shape::ROW_WORDS, g, t, job.scales);

    typename Shape::Sums sums[GROUPS] = {};
    auto take = [&](unsigned step) {
#pragma unroll
        for (int i = 1; i < GROUPS; i++)
            sums[i - 1] = sums[i];
        sums[GROUPS - 1] =
            along.apply(in + step % SLOTS * Reader::SLOT_BYTES, Reader::PITCH, job.scales);
    };
    auto make = [&](unsigned step, uint8_t *slot) {
        if constexpr (Shape::SHARPENS) {
            auto centre = [&](int offset) {
                unsigned row =
                    ((step + 1 - GROUPS) * GROUP + job.radius + g + offset) % (SLOTS * GROUP);
                return read_centres(reinterpret_cast<const uint2 *>(
                    shared.in.ring + row * Reader::PITCH + Shape::HALO + column));
            };
            down.sharpen(sums, {centre(0), centre(8)}, job.scales, slot + out, StripWriter::PITCH);
        } else {
            down.apply(sums, job.scales, slot + out, StripWriter::PITCH);
        }
    };
    run_stream<Shape::AHEAD>(reader, writer, segment, GROUPS - 1, take, make, write);
}

template <class Work, wpx_tap_kind KIND, bool SHARPENS, int WINDOWS, int GROUPS>
wpx_status launch_strips(const wpx_task *task) {
    constexpr bool CONVERTS = std::is_same_v<Work, GeneralWork<ConvertingEpilogue>>;
    if constexpr (CONVERTS ? !WPX_TENSOR_CONVERTS(KIND, SHARPENS, GROUPS)
                           : Work::IS_GENERAL && !WPX_TENSOR_IS_GENERAL(KIND, GROUPS)) {
        return wpx_refuse_type(task);
    } else {
        using Shape = TensorJob<Work, KIND, SHARPENS, WINDOWS, GROUPS>;
        static_assert(sizeof(Shape) <= 4096 - 16, "the limit on launch arguments before CUDA 12.1");
        constexpr int OWN_BYTES = sizeof(typename Shape::Shared);
        const auto *filter = reinterpret_cast<const wpx_separable *>(task->stage);
        Shape job = {Work(task, Shape::HALO, Shape::RESIDENT_BLOCKS, OWN_BYTES),
                     filter->edge,
                     filter->x.anchor * wpx_pixel_bytes(task->src),
                     filter->y.anchor,
                     filter->tensor.scales,
                     {}};
        memcpy(job.taps, filter->tensor.taps, sizeof job.taps);
        return launch(task, filter_strip<Shape>, job.work.blocks(), STRIP_THREADS,
                      OWN_BYTES + job.work.further_shared_bytes(), job);
    }
}

template <class Work>
wpx_status launch_tensor_kernel(const wpx_task *task) {
#define LAUNCHER(kind, ...) launch_strips<Work, WPX_TAPS_##kind, __VA_ARGS__>,
    static constexpr wpx_gpu_kernel LAUNCHERS[] = {WPX_TENSOR_SHAPES(LAUNCHER)};
#undef LAUNCHER
    return LAUNCHERS[reinterpret_cast<const wpx_separable *>(task->stage)->tensor.shape](task);
}

} // namespace wpx
