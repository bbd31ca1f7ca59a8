// The separable filter on ordinary CUDA cores, for every type: both passes in one kernel while the
// taps are few, and otherwise two kernels with a band of sums between them.
//
// In either pass a thread makes a run of 16 results in the direction of the taps, so that a value
// is loaded once for 16 multiplications. Going down, lanes are neighbouring columns, which reads
// the image in whole lines at any alignment. Going along, lanes are the rows of a tile of sums.
#include <string.h>
#include <type_traits>

#include "cuda/launch.cuh"
#include "ops/separable/separable.h"
#include "pixel/sample.h"

namespace wpx {
namespace {

constexpr int RUN = 16;
constexpr int WARPS = 8;
constexpr int THREADS = WARPS * WARP;
constexpr int ROWS = WPX_TILE_ROWS;
static_assert(ROWS == WARP);

// Each arithmetic names its sample, its sums after one pass and after both, and its rounding.
template <class SampleType>
struct Fixed {
    using Sample = SampleType;
    using Sum = uint32_t;
    using Total = std::conditional_t<sizeof(Sample) == 1, uint32_t, uint64_t>;
    static constexpr int SHIFT = 16 * sizeof(Sample);

    template <class Wide>
    static __device__ Wide add(wpx_tap tap, Sum value, Wide sum) {
        return sum + Wide(tap.fixed) * value;
    }
    static __device__ Sum unpack(wpx_tap value) {
        return value.fixed;
    }
    static __device__ Sum round(Total total) {
        return Sum((total + (Total(1) << (SHIFT - 1))) >> SHIFT);
    }
};

template <class SampleType>
struct Float {
    using Sample = SampleType;
    using Sum = float;
    using Total = float;

    static __device__ float add(wpx_tap tap, float value, float sum) {
        return fmaf(tap.real, value, sum);
    }
    static __device__ float unpack(wpx_tap value) {
        return value.real;
    }
    static __device__ float round(float total) {
        return total;
    }
};

template <class Sample>
__device__ Sample to_sample(uint32_t rounded) {
    return Sample(rounded);
}

template <class Sample>
__device__ Sample to_sample(float total) {
    if constexpr (std::is_same_v<Sample, float>)
        return total;
    else
        return Sample(wpx_round_sample(total, sizeof(Sample) == 1 ? WPX_TYPE_U8 : WPX_TYPE_U16));
}

struct Job {
    wpx_frame src, dst;
    wpx_edge edge;
    wpx_axis x, y; // for two passes, their taps are in device memory
    wpx_tap constant_column[WPX_MAX_CHANNELS];
    bool aligned; // every sample of both images, to its own size
    int tile_pixels, tiles_across;
    int band_top, band_rows;
    void *band;
};

struct FusedJob : Job {
    wpx_tap x_taps[WPX_TAP_GROUP], y_taps[WPX_TAP_GROUP];
};

// sum[i] += taps[k] * load(i + k) for each k in turn. Loads nothing that it does not use.
template <class Math, class Wide, class Load>
__device__ void filter_run(Wide (&sum)[RUN], const wpx_tap *taps, int count, Load load) {
    typename Math::Sum window[2 * RUN - 1];
#pragma unroll
    for (int i = 0; i < RUN - 1; i++)
        window[i] = load(i);
    for (int first = 0; first < count; first += RUN) {
        int left = count - first;
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (k < left)
                window[RUN - 1 + k] = load(first + RUN - 1 + k);
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            if (k == left)
                break;
            wpx_tap tap = taps[first + k];
#pragma unroll
            for (int i = 0; i < RUN; i++)
                sum[i] = Math::add(tap, window[i + k], sum[i]);
        }
#pragma unroll
        for (int i = 0; i < RUN - 1; i++)
            window[i] = window[RUN + i];
    }
}

// The source rows under one group of taps, for a tile whose first tap lies on row `top`.
struct RowTable {
    static constexpr int SIZE = ROWS + WPX_TAP_GROUP;
    int rows[SIZE];

    static __device__ bool needed(const Job &job, int top, int count) {
        return !job.aligned || top < 0 || top + ROWS + count - 1 > job.src.height;
    }
    __device__ void fill(const Job &job, int top) {
        if (threadIdx.x < SIZE)
            rows[threadIdx.x] =
                wpx_border_index(top + threadIdx.x, job.src.height, job.edge.border);
        __syncthreads();
    }
};

// One group of taps down source column `column`, for the run that starts `offset` rows below `top`.
// `table` is null for the common tile, which is aligned and has no border above or below.
template <class Math>
__device__ void filter_down(typename Math::Sum (&sum)[RUN], const Job &job, const RowTable *table,
                            const wpx_tap *taps, int count, int column, int top, int offset) {
    using Sample = typename Math::Sample;
    const uint8_t *first = job.src.data + column * int(sizeof(Sample));
    if (!table) {
        const uint8_t *next = first + (top + offset) * job.src.pitch;
        filter_run<Math>(sum, taps, count, [&](int) {
            Sample value = __ldg(reinterpret_cast<const Sample *>(next));
            next += job.src.pitch;
            return value;
        });
        return;
    }
    Sample constant;
    memcpy(&constant, job.edge.pixel + column % job.src.channels * sizeof(Sample), sizeof constant);
    filter_run<Math>(sum, taps, count, [&](int i) {
        int row = table->rows[offset + i];
        Sample value = constant;
        if (row != WPX_OUTSIDE)
            memcpy(&value, first + row * job.src.pitch, sizeof value);
        return value;
    });
}

// A tile's place in the image, and its rows of sums in shared memory.
template <class Math>
struct Tile {
    typename Math::Sum *sums;
    int pitch; // odd, so that a column lies in 32 different banks
    int x, y, pixels, rows, channels;

    __device__ Tile(const Job &job, void *shared, int taps) {
        sums = static_cast<typename Math::Sum *>(shared);
        channels = job.src.channels;
        pitch = pitch_for(job, taps);
        x = blockIdx.x % job.tiles_across * job.tile_pixels;
        y = job.band_top + blockIdx.x / job.tiles_across * ROWS;
        pixels = min(job.tile_pixels, job.src.width - x);
        rows = min(ROWS, job.band_top + job.band_rows - y);
    }

    static __host__ __device__ int pitch_for(const Job &job, int taps) {
        return (job.tile_pixels + taps - 1) * job.src.channels | 1;
    }

    // A warp's share of the second pass is one channel of 16 pixels, in every row.
    __device__ int shares() const {
        return (pixels + RUN - 1) / RUN * channels;
    }
    __device__ typename Math::Sum *share(int index) const {
        return sums + threadIdx.x % WARP * pitch + index / channels * RUN * channels +
               index % channels;
    }

    __device__ void filter_along(typename Math::Total (&total)[RUN], int index, const wpx_tap *taps,
                                 int count) const {
        const typename Math::Sum *first = share(index);
        filter_run<Math>(total, taps, count, [&](int i) { return first[i * channels]; });
    }

    // Results replace sums that only this share and those to its left read.
    __device__ void keep(const typename Math::Total (&total)[RUN], int index) const {
        typename Math::Sum *first = share(index);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            first[i * channels] = Math::round(total[i]);
    }

    // A thread writes one column, so that a warp writes whole lines.
    __device__ void store(const Job &job) const {
        using Sample = typename Math::Sample;
        if (threadIdx.x >= pixels * channels)
            return;
        uint8_t *to = wpx_row(&job.dst, y) + (x * channels + threadIdx.x) * sizeof(Sample);
        const typename Math::Sum *from = sums + threadIdx.x;
        if (job.aligned) {
#pragma unroll 8
            for (int row = 0; row < rows; row++, to += job.dst.pitch)
                *reinterpret_cast<Sample *>(to) = to_sample<Sample>(from[row * pitch]);
            return;
        }
        for (int row = 0; row < rows; row++, to += job.dst.pitch) {
            Sample value = to_sample<Sample>(from[row * pitch]);
            memcpy(to, &value, sizeof value);
        }
    }
};

extern __shared__ uint32_t shared_sums[];

template <class Math>
__global__ __launch_bounds__(THREADS, 3) void filter_fused(const __grid_constant__ FusedJob job) {
    __shared__ RowTable table;
    await_earlier_work();
    Tile<Math> tile(job, shared_sums, job.x.count);
    int top = tile.y - job.y.anchor;
    bool irregular = RowTable::needed(job, top, job.y.count);
    if (irregular)
        table.fill(job, top);

    int columns = (tile.pixels + job.x.count - 1) * tile.channels;
    for (int item = threadIdx.x; item < ROWS / RUN * columns; item += THREADS) {
        int offset = item < columns ? 0 : RUN;
        int column = item < columns ? item : item - columns;
        int source = (tile.x - job.x.anchor) * tile.channels + column;
        int channel = 0;
        if (unsigned(source) >= unsigned(wpx_row_samples(&job.src)))
            source =
                wpx_border_column(source, tile.channels, job.src.width, job.edge.border, &channel);
        typename Math::Sum sum[RUN] = {};
        if (source != WPX_OUTSIDE)
            filter_down<Math>(sum, job, irregular ? &table : nullptr, job.y_taps, job.y.count,
                              source, top, offset);
        else
            for (auto &value : sum)
                value = Math::unpack(job.constant_column[channel]);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            tile.sums[(offset + i) * tile.pitch + column] = sum[i];
    }
    __syncthreads();

    for (int first = 0; first < tile.shares(); first += WARPS) {
        int share = first + threadIdx.x / WARP;
        typename Math::Total total[RUN] = {};
        if (share < tile.shares())
            tile.filter_along(total, share, job.x_taps, job.x.count);
        __syncthreads();
        if (share < tile.shares())
            tile.keep(total, share);
    }
    __syncthreads();
    tile.store(job);
}

// Adds the groups of taps as separable.h lays down. `group` gets a zeroed run and its first tap.
template <class Wide, class Group>
__device__ void add_groups(Wide (&total)[RUN], int taps, Group group) {
    for (int first = 0; first < taps; first += WPX_TAP_GROUP) {
        Wide sum[RUN] = {};
        group(sum, first, min(int(WPX_TAP_GROUP), taps - first));
#pragma unroll
        for (int i = 0; i < RUN; i++)
            total[i] = first ? total[i] + sum[i] : sum[i];
    }
}

constexpr int DOWN_COLUMNS = THREADS * RUN / ROWS;

template <class Math>
__global__ __launch_bounds__(THREADS, 2) void filter_columns(const __grid_constant__ Job job) {
    using Sum = typename Math::Sum;
    __shared__ RowTable table;
    await_earlier_work();
    int samples = wpx_row_samples(&job.src);
    int column = blockIdx.x % job.tiles_across * DOWN_COLUMNS + threadIdx.x % DOWN_COLUMNS;
    int band_row = blockIdx.x / job.tiles_across * ROWS;
    int offset = threadIdx.x / DOWN_COLUMNS * RUN;

    Sum total[RUN] = {};
    add_groups(total, job.y.count, [&](Sum(&sum)[RUN], int first, int count) {
        int top = job.band_top + band_row - job.y.anchor + first;
        bool irregular = RowTable::needed(job, top, count);
        if (irregular) {
            __syncthreads();
            table.fill(job, top);
        }
        if (column < samples)
            filter_down<Math>(sum, job, irregular ? &table : nullptr, job.y.taps + first, count,
                              column, top, offset);
    });
#pragma unroll
    for (int i = 0; i < RUN; i++)
        if (column < samples && band_row + offset + i < job.band_rows)
            static_cast<Sum *>(job.band)[int64_t(band_row + offset + i) * samples + column] =
                total[i];
}

template <class Math>
__global__ __launch_bounds__(THREADS, 2) void filter_rows(const __grid_constant__ Job job) {
    using Sum = typename Math::Sum;
    using Total = typename Math::Total;
    await_earlier_work();
    Tile<Math> tile(job, shared_sums, min(job.x.count, int(WPX_TAP_GROUP)));
    int64_t samples = wpx_row_samples(&job.src);
    const Sum *band = static_cast<const Sum *>(job.band) + (tile.y - job.band_top) * samples;
    int share = threadIdx.x / WARP;

    Total total[RUN] = {};
    add_groups(total, job.x.count, [&](Total(&sum)[RUN], int first, int count) {
        for (int i = threadIdx.x; i < (tile.pixels + count - 1) * tile.channels; i += THREADS) {
            int channel;
            int source = wpx_border_column((tile.x - job.x.anchor + first) * tile.channels + i,
                                           tile.channels, job.src.width, job.edge.border, &channel);
            Sum constant = Math::unpack(job.constant_column[channel]);
#pragma unroll 16
            for (int row = 0; row < ROWS; row++)
                tile.sums[row * tile.pitch + i] = source != WPX_OUTSIDE && row < tile.rows
                                                      ? __ldg(band + row * samples + source)
                                                      : constant;
        }
        __syncthreads();
        if (share < tile.shares())
            tile.filter_along(sum, share, job.x.taps + first, count);
        __syncthreads();
    });
    if (share < tile.shares())
        tile.keep(total, share);
    __syncthreads();
    tile.store(job);
}

const wpx_separable *filter_of(const wpx_task *task) {
    return reinterpret_cast<const wpx_separable *>(task->plan);
}

Job describe(const wpx_task *task) {
    const wpx_separable *filter = filter_of(task);
    Job job = {};
    job.src = task->src[0];
    job.dst = task->dst[0];
    job.edge = filter->edge;
    job.x = filter->x;
    job.y = filter->y;
    memcpy(job.constant_column, filter->constant_column, sizeof job.constant_column);
    auto is_aligned = [](const wpx_frame &frame) {
        return (uintptr_t(frame.data) | frame.pitch) % wpx_sample_bytes(frame.type) == 0;
    };
    job.aligned = is_aligned(task->src[0]) && is_aligned(task->dst[0]);
    job.band_rows = task->src[0].height;
    return job;
}

// Launches a kernel that makes tiles of up to `shares` shares, under `taps` taps at a time.
template <class Math, class KernelJob>
wpx_status launch_tiles(const wpx_task *task, void (*kernel)(KernelJob), KernelJob job, int shares,
                        int taps) {
    job.tile_pixels = shares / job.src.channels * RUN;
    job.tiles_across = int(wpx_divide_up(job.src.width, job.tile_pixels));
    return launch(task->plan->operation, &task->context->gpu, kernel,
                  job.tiles_across * wpx_divide_up(job.band_rows, ROWS), THREADS,
                  ROWS * Tile<Math>::pitch_for(job, taps) * int(sizeof(wpx_tap)), job);
}

template <class Math>
wpx_status run_fused(const wpx_task *task) {
    FusedJob job = {describe(task), {}, {}};
    memcpy(job.x_taps, job.x.taps, job.x.count * sizeof(wpx_tap));
    memcpy(job.y_taps, job.y.taps, job.y.count * sizeof(wpx_tap));
    return launch_tiles<Math>(task, filter_fused<Math>, job, THREADS / RUN, job.x.count);
}

template <class Math>
wpx_status run_two_passes(const wpx_task *task) {
    Job job = describe(task);
    job.x.taps = static_cast<const wpx_tap *>(task->gpu_table);
    job.y.taps = job.x.taps + job.x.count;
    job.band = task->gpu_scratch;
    job.tiles_across = int(wpx_divide_up(wpx_row_samples(&job.src), DOWN_COLUMNS));
    for (; job.band_top < job.src.height; job.band_top += job.band_rows) {
        job.band_rows = WPX_MIN(filter_of(task)->band_rows, job.src.height - job.band_top);
        WPX_TRY(launch(task->plan->operation, &task->context->gpu, filter_columns<Math>,
                       job.tiles_across * wpx_divide_up(job.band_rows, ROWS), THREADS, 0, job));
        WPX_TRY(launch_tiles<Math>(task, filter_rows<Math>, job, WARPS,
                                   WPX_MIN(job.x.count, int(WPX_TAP_GROUP))));
    }
    return WPX_OK;
}

template <class Run>
wpx_status with_arithmetic(const wpx_task *task, Run run) {
    bool fixed = filter_of(task)->fraction_bits;
    switch (task->src[0].type) {
    case WPX_TYPE_U8:
        return fixed ? run(Fixed<uint8_t>()) : run(Float<uint8_t>());
    case WPX_TYPE_U16:
        return fixed ? run(Fixed<uint16_t>()) : run(Float<uint16_t>());
    default:
        return run(Float<float>());
    }
}

} // namespace
} // namespace wpx

wpx_status wpx_separable_cuda_fused(const wpx_task *task) {
    return wpx::with_arithmetic(task,
                                [&](auto math) { return wpx::run_fused<decltype(math)>(task); });
}

wpx_status wpx_separable_cuda_two_pass(const wpx_task *task) {
    return wpx::with_arithmetic(
        task, [&](auto math) { return wpx::run_two_passes<decltype(math)>(task); });
}
