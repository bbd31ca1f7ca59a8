// The parts of the filters that run on ordinary CUDA cores.
//
// A thread makes a run of 16 results in the direction of the taps, so that a value is loaded once
// for 16 multiplications. Going down, lanes are neighbouring columns, which reads the image in
// whole lines at any alignment.
#pragma once

#include "cuda/launch.cuh"
#include "kernels/filter/filter.h"
#include "kernels/filter/sample_types.cuh"

namespace wpx {

constexpr int RUN = 16;
constexpr int WARPS = 8;
constexpr int THREADS = WARPS * WARP;
constexpr int ROWS = WPX_TILE_ROWS;
constexpr int DOWN_COLUMNS = THREADS * RUN / ROWS; // of a tile that has a run for each thread

// Each arithmetic names its sample, and its sums after one pass and after two.
template <class SampleType>
struct Fixed {
    using Sample = SampleType;
    using Sum = uint32_t;
    static_assert(std::is_same_v<Sample, uint8_t> || std::is_same_v<Sample, uint16_t>);
    using Total = std::conditional_t<std::is_same_v<Sample, uint8_t>, uint32_t, uint64_t>;

    template <class Wide>
    static __device__ Wide add(wpx_tap tap, Sum value, Wide sum) {
        return sum + Wide(tap.fixed) * value;
    }
    static __device__ Sum unpack(wpx_tap value) {
        return value.fixed;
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
};

#define WPX_RUN_WITH_FLOATS(type) return run(Float<SampleOf<(type)>>());

template <class Run>
wpx_status with_float_taps(const wpx_task *task, Run run) {
    WPX_WITH_WORKING_TYPE(task->src->type, WPX_RUN_WITH_FLOATS)
    return wpx_refuse_type(task);
}

// For a kernel whose stage `takes_halves`.
template <class Run>
wpx_status with_float_taps_on_any_type(const wpx_task *task, Run run) {
    WPX_WITH_TYPE(task->src->type, WPX_RUN_WITH_FLOATS)
    return wpx_refuse_type(task);
}

#undef WPX_RUN_WITH_FLOATS

struct Images {
    wpx_frame src, dst;
    wpx_edge edge;
    bool aligned; // every sample of both, to its own size

    Images(const wpx_task *task, const wpx_edge &edge)
        : src(task->src[0]), dst(task->dst[0]), edge(edge),
          aligned(is_aligned(src) && is_aligned(dst)) {}

    static bool is_aligned(const wpx_frame &frame) {
        return wpx_row_address_bits(&frame) % wpx_sample_bytes(frame.type) == 0;
    }
};

// sum[i] += taps[k] * load(i + k) for each k in turn. Loads in order, and nothing that it does not
// use.
template <class Math, class Wide, int LENGTH, class Load>
__device__ void filter_run(Wide (&sum)[LENGTH], const wpx_tap *taps, int count, Load load) {
    typename Math::Sum window[2 * LENGTH - 1];
#pragma unroll
    for (int i = 0; i < LENGTH - 1; i++)
        window[i] = load(i);
    auto add_taps = [&](int first, int left) {
#pragma unroll
        for (int k = 0; k < LENGTH; k++)
            if (k < left)
                window[LENGTH - 1 + k] = load(first + LENGTH - 1 + k);
#pragma unroll
        for (int k = 0; k < LENGTH; k++) {
            if (k == left)
                break;
            wpx_tap tap = taps[first + k];
#pragma unroll
            for (int i = 0; i < LENGTH; i++)
                sum[i] = Math::add(tap, window[i + k], sum[i]);
        }
    };
    int first = 0;
#pragma unroll 1
    for (; first + LENGTH <= count; first += LENGTH) {
        add_taps(first, LENGTH);
#pragma unroll
        for (int i = 0; i < LENGTH - 1; i++)
            window[i] = window[LENGTH + i];
    }
    add_taps(first, count - first);
}

template <class Wide, int COUNT>
__device__ void add_group(Wide (&total)[COUNT], const Wide (&group)[COUNT], bool is_first) {
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        total[i] = is_first ? group[i] : total[i] + group[i];
}

// The source rows under `count` taps, for a tile whose first tap lies on row `top`. The common tile
// is aligned and has no border above or below, so it needs no table.
__device__ inline bool needs_row_table(const Images &images, int top, int count) {
    return !images.aligned || top < 0 || top + ROWS + count - 1 > images.src.height;
}

__device__ inline void fill_row_table(int *table, const Images &images, int top, int count) {
    for (int i = threadIdx.x; i < ROWS + count - 1; i += THREADS)
        table[i] = wpx_border_index(top + i, images.src.height, images.edge.border);
    __syncthreads();
}

// Taps down source column `column` of `channel`, for the run that starts `offset` rows below `top`.
// `table` is null for the common tile. The column may be WPX_OUTSIDE.
template <class Math>
__device__ void filter_down(typename Math::Sum (&sum)[RUN], const Images &images, const int *table,
                            const wpx_tap *taps, int count, int column, int channel, int top,
                            int offset) {
    using Sample = typename Math::Sample;
    const wpx_frame &src = images.src;
    const uint8_t *first = wpx_row(&src, 0) + column * int(sizeof(Sample));
    if (!table && column != WPX_OUTSIDE) {
        const uint8_t *next = first + (top + offset) * src.pitch;
        filter_run<Math>(sum, taps, count, [&](int) {
            Sample value = load_aligned<Sample>(next);
            next += src.pitch;
            return value;
        });
        return;
    }
    Sample constant = load_unaligned<Sample>(images.edge.pixel + channel * sizeof(Sample));
    auto filter_listed_rows = [&](auto load) {
        filter_run<Math>(sum, taps, count, [&](int i) {
            int row = column == WPX_OUTSIDE ? WPX_OUTSIDE : table[offset + i];
            return row == WPX_OUTSIDE ? constant : load(first + row * src.pitch);
        });
    };
    // A small frame takes as long as its border tiles.
    if (sizeof(Sample) == 1 || images.aligned)
        filter_listed_rows([](const uint8_t *at) { return load_aligned<Sample>(at); });
    else
        filter_listed_rows([](const uint8_t *at) { return load_unaligned<Sample>(at); });
}

template <class Sample, int UNROLL, int MOST, class Value>
__device__ void store_column_as(const Images &images, int column, int y, int rows, Value value) {
    uint8_t *to = wpx_row(&images.dst, y) + column * int(sizeof(Sample));
    auto store_all = [&](auto store) {
#pragma unroll UNROLL
        for (int row = 0; row < MOST; row++, to += images.dst.pitch)
            if (row < rows)
                store(to_sample<Sample>(value(row)));
    };
    if (sizeof(Sample) == 1 || images.aligned)
        store_all([&](Sample sample) { *reinterpret_cast<Sample *>(to) = sample; });
    else
        store_all([&](Sample sample) { memcpy(to, &sample, sizeof sample); });
}

// Writes value(0), value(1)... down a column, so that a warp writes whole lines. There are at most
// MOST rows. The destination holds the source's samples or, if the values are floats, those.
template <class Math, int UNROLL, int MOST, class Value>
__device__ void store_column(const Images &images, int column, int y, int rows, Value value) {
    using Sample = typename Math::Sample;
    if constexpr (!std::is_same_v<Sample, float> && std::is_same_v<decltype(value(0)), float>) {
        if (images.dst.type == WPX_TYPE_F32) {
            store_column_as<float, UNROLL, MOST>(images, column, y, rows, value);
            return;
        }
    }
    store_column_as<Sample, UNROLL, MOST>(images, column, y, rows, value);
}

} // namespace wpx
