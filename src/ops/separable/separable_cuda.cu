// The separable filter on ordinary CUDA cores, for every type: both passes in one kernel while the
// taps are few, and otherwise two kernels with a band of sums between them.
//
// Going along the rows, lanes are the rows of a tile of sums in shared memory.
#include "ops/filter/filter_run.cuh"
#include "ops/separable/separable.h"

namespace wpx {
namespace {

static_assert(ROWS == WARP);

struct Job : Images {
    wpx_axis x, y; // for two passes, their taps are in device memory
    wpx_finish finish;
    wpx_tap constant_column[WPX_MAX_CHANNELS];
    int tile_pixels, tiles_across;
    int band_top, band_rows;
    void *band;
};

struct FusedJob : Job {
    wpx_tap x_taps[WPX_TAP_GROUP], y_taps[WPX_TAP_GROUP];
};

// A total in the room of a sum: a 48-bit one loses bits that its rounding does not look at.
template <class Total>
__device__ auto shorten(Total total) {
    if constexpr (sizeof(Total) == 8)
        return uint32_t(total >> 16);
    else
        return total;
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
            first[i * channels] = shorten(total[i]);
    }

    __device__ void store(const Job &job) const {
        using Sample = typename Math::Sample;
        constexpr bool FLOAT = std::is_same_v<typename Math::Sum, float>;
        if (threadIdx.x >= pixels * channels)
            return;
        int column = x * channels + threadIdx.x;
        auto total = [&](int row) { return sums[row * pitch + threadIdx.x]; };
        if (!job.finish.sharpens) {
            store_column<Math, 8, ROWS>(job, column, y, rows, [&](int row) {
                if constexpr (FLOAT)
                    return total(row) + job.finish.bias;
                else
                    return (total(row) + 32768) >> 16;
            });
        } else if constexpr (FLOAT || sizeof(Sample) == 1) {
            store_column_as<Sample, 8, ROWS>(job, column, y, rows, [&](int row) {
                const uint8_t *at = wpx_row(&job.src, y + row) + column * int(sizeof(Sample));
                float centre = job.aligned ? __ldg(reinterpret_cast<const Sample *>(at))
                                           : load_unaligned<Sample>(at);
                if constexpr (FLOAT)
                    return wpx_finish_real(&job.finish, total(row), centre);
                else
                    return wpx_sharpen_fixed(&job.finish, total(row), centre);
            });
        }
    }
};

extern __shared__ uint32_t shared_sums[];

template <class Math>
__global__ __launch_bounds__(THREADS, 3) void filter_fused(const __grid_constant__ FusedJob job) {
    __shared__ int table[ROWS + WPX_TAP_GROUP];
    await_earlier_work();
    Tile<Math> tile(job, shared_sums, job.x.count);
    int top = tile.y - job.y.anchor;
    bool irregular = needs_row_table(job, top, job.y.count);
    if (irregular)
        fill_row_table(table, job, top, job.y.count);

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
            filter_down<Math>(sum, job, irregular ? table : nullptr, job.y_taps, job.y.count,
                              source, irregular ? source % tile.channels : 0, top, offset);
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

// Adds the groups of taps as filter.h lays down. `group` gets a zeroed run and its first tap.
template <class Wide, class Group>
__device__ void add_groups(Wide (&total)[RUN], int taps, Group group) {
    for (int first = 0; first < taps; first += WPX_TAP_GROUP) {
        Wide sum[RUN] = {};
        group(sum, first, min(int(WPX_TAP_GROUP), taps - first));
        add_group(total, sum, first == 0);
    }
}

template <class Math>
__global__ __launch_bounds__(THREADS, 2) void filter_columns(const __grid_constant__ Job job) {
    using Sum = typename Math::Sum;
    __shared__ int table[ROWS + WPX_TAP_GROUP];
    await_earlier_work();
    int samples = wpx_row_samples(&job.src);
    int column = blockIdx.x % job.tiles_across * DOWN_COLUMNS + threadIdx.x % DOWN_COLUMNS;
    int band_row = blockIdx.x / job.tiles_across * ROWS;
    int offset = threadIdx.x / DOWN_COLUMNS * RUN;

    Sum total[RUN] = {};
    add_groups(total, job.y.count, [&](Sum(&sum)[RUN], int first, int count) {
        int top = job.band_top + band_row - job.y.anchor + first;
        bool irregular = needs_row_table(job, top, count);
        if (irregular) {
            __syncthreads();
            fill_row_table(table, job, top, count);
        }
        if (column < samples)
            filter_down<Math>(sum, job, irregular ? table : nullptr, job.y.taps + first, count,
                              column, column % job.src.channels, top, offset);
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
    Job job = {{task, filter->edge}, filter->x, filter->y, filter->finish, {}, 0, 0, 0,
               task->src->height,    nullptr};
    memcpy(job.constant_column, filter->constant_column, sizeof job.constant_column);
    return job;
}

// Launches a kernel that makes tiles of up to `shares` shares, under `taps` taps at a time.
template <class Math, class KernelJob>
wpx_status launch_tiles(const wpx_task *task, void (*kernel)(KernelJob), KernelJob job, int shares,
                        int taps) {
    job.tile_pixels = shares / job.src.channels * RUN;
    job.tiles_across = int(wpx_divide_up(job.src.width, job.tile_pixels));
    return launch(task, kernel, job.tiles_across * wpx_divide_up(job.band_rows, ROWS), THREADS,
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
        WPX_TRY(launch(task, filter_columns<Math>,
                       job.tiles_across * wpx_divide_up(job.band_rows, ROWS), THREADS, 0, job));
        WPX_TRY(launch_tiles<Math>(task, filter_rows<Math>, job, WARPS,
                                   WPX_MIN(job.x.count, int(WPX_TAP_GROUP))));
    }
    return WPX_OK;
}

template <class Run>
wpx_status with_arithmetic(const wpx_task *task, Run run) {
    int bits = filter_of(task)->fraction_bits;
    if (!bits)
        return with_float_taps(task->src->type, run);
    return bits == 8 ? run(Fixed<uint8_t>()) : run(Fixed<uint16_t>());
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
