// The separable filter for any type and size: two kernels with a band of sums between them.
//
// Going along the rows, lanes are the rows of a tile of sums in shared memory.
#include "kernels/separable/results.cuh"

namespace wpx {
namespace {

static_assert(ROWS == WARP);

struct Job : Images {
    wpx_axis x, y; // their taps are in device memory
    wpx_finish finish;
    wpx_tap constant_column[WPX_MAX_CHANNELS];
    int tile_pixels, tiles_across;
    int band_top, band_rows;
    void *band;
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
        if (threadIdx.x < pixels * channels)
            store_results<Math, 8, ROWS>(job, job.finish, x * channels + threadIdx.x, y, rows,
                                         [&](int row) { return sums[row * pitch + threadIdx.x]; });
    }
};

extern __shared__ uint32_t shared_sums[];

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

template <class Math>
wpx_status run_two_passes(const wpx_task *task, const wpx_separable *filter) {
    Job job = {{task, filter->edge}, filter->x, filter->y, filter->finish, {}, 0, 0, 0, 0,
               task->gpu_scratch};
    memcpy(job.constant_column, filter->constant_column, sizeof job.constant_column);
    job.x.taps = static_cast<const wpx_tap *>(task->gpu_table);
    job.y.taps = job.x.taps + job.x.count;
    job.tile_pixels = WARPS / job.src.channels * RUN;
    int pitch = Tile<Math>::pitch_for(job, WPX_MIN(job.x.count, int(WPX_TAP_GROUP)));
    auto run = [&](void (*kernel)(Job), int64_t tiles_across, int shared_bytes) {
        job.tiles_across = int(tiles_across);
        return launch(task, kernel, tiles_across * wpx_divide_up(job.band_rows, ROWS), THREADS,
                      shared_bytes, job);
    };
    for (; job.band_top < job.src.height; job.band_top += job.band_rows) {
        job.band_rows = WPX_MIN(filter->band_rows, job.src.height - job.band_top);
        WPX_TRY(
            run(filter_columns<Math>, wpx_divide_up(wpx_row_samples(&job.src), DOWN_COLUMNS), 0));
        WPX_TRY(run(filter_rows<Math>, wpx_divide_up(job.src.width, job.tile_pixels),
                    ROWS * pitch * int(sizeof(wpx_tap))));
    }
    return WPX_OK;
}

} // namespace
} // namespace wpx

wpx_status wpx_separable_cuda_two_pass(const wpx_task *task) {
    using namespace wpx;
    const auto *filter = reinterpret_cast<const wpx_separable *>(task->stage);
    auto run = [&](auto math) { return run_two_passes<decltype(math)>(task, filter); };
    if (filter->kind == WPX_TAPS_FLOAT)
        return with_float_taps(task, run);
    if (filter->kind == WPX_TAPS_BYTES)
        return run(Fixed<uint8_t>());
    return filter->kind == WPX_TAPS_WORDS ? run(Fixed<uint16_t>()) : wpx_refuse_type(task);
}
