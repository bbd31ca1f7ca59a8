// Any resize, as two kernels with floats between them. A thread makes a pixel at a time.
#include "kernels/resample/job.cuh"
#include "kernels/resample/read_pixel.h"

namespace wpx {
namespace {

// The pixels that the first pass makes: shown ones along its axis, and the source's along the
// other.
struct Between {
    int first_axis;
    wpx_range x, y;
    float *samples;

    __device__ Between(const wpx_resample_job &job, const wpx_geometry &geometry)
        : first_axis(geometry.y_goes_first ? WPX_Y : WPX_X), x(geometry.axes[WPX_X].shown),
          y(geometry.axes[WPX_Y].shown),
          samples(reinterpret_cast<float *>(job.between + blockIdx.y * job.layout.between_bytes)) {
        if (x.begin == x.end)
            return;
        const wpx_window *windows = windows_of(job, !first_axis);
        wpx_range shown = geometry.axes[!first_axis].shown;
        wpx_range read = {windows[shown.begin].first,
                          windows[shown.end - 1].first + windows[shown.end - 1].count};
        x = first_axis == WPX_X ? x : read;
        y = first_axis == WPX_X ? read : y;
    }

    template <int CHANNELS>
    __device__ float *pixel(int at_x, int at_y) const {
        return samples +
               (int64_t(at_y - y.begin) * (x.end - x.begin) + (at_x - x.begin)) * CHANNELS;
    }
};

// Sums read(x, y, pixel) along one axis, for the result's pixel on that axis.
template <int CHANNELS, class Read>
__device__ void sum_taps(const wpx_resample_job &job, const wpx_geometry &geometry, int which,
                         int x, int y, float *pixel, Read read) {
    int own = which == WPX_X ? x : y;
    wpx_window window = windows_of(job, which)[own];
    const wpx_weight *weights = weights_of(job, which) + own;
    wpx_sum_kind kind = geometry.sum;
    wpx_weight sums[CHANNELS];
    for (wpx_weight &sum : sums)
        sum = wpx_start_sum(&geometry, which);
    for (int k = 0, count = wpx_weight_count(&geometry, window); k < count; k++) {
        int at = window.first + min(k, window.count - 1);
        read(which == WPX_X ? at : x, which == WPX_X ? y : at, pixel);
        wpx_weight weight = weights[int64_t(k) * job.layout.size[which]];
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            wpx_add_tap(kind, which, weight, pixel[c], &sums[c]);
    }
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        pixel[c] = wpx_end_sum(&geometry, which, sums[c]);
}

template <class Make>
__device__ void for_each_pixel(wpx_range x, wpx_range y, Make make) {
    int64_t width = x.end - x.begin;
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < width * (y.end - y.begin);
         i += int64_t(gridDim.x) * THREADS)
        make(x.begin + int(i % width), y.begin + int(i / width));
}

template <int CHANNELS>
__global__
__launch_bounds__(THREADS) void first_pass(const __grid_constant__ wpx_resample_job job) {
    await_earlier_work();
    const wpx_placed_source &placed = placed_source(job);
    Between between(job, placed.geometry);
    for_each_pixel(between.x, between.y, [&](int x, int y) {
        float pixel[WPX_MAX_CHANNELS];
        sum_taps<CHANNELS>(job, placed.geometry, between.first_axis, x, y, pixel,
                           [&](int at_x, int at_y, float *to) {
                               wpx_read_pixel(&job.how, &placed, at_x, at_y, to);
                           });
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            between.pixel<CHANNELS>(x, y)[c] = pixel[c];
    });
}

template <int CHANNELS>
__global__
__launch_bounds__(THREADS) void second_pass(const __grid_constant__ wpx_resample_job job) {
    await_earlier_work();
    const wpx_geometry &geometry = placed_source(job).geometry;
    Between between(job, geometry);
    for_each_pixel({0, geometry.size[WPX_X]}, {0, geometry.size[WPX_Y]}, [&](int x, int y) {
        float pixel[WPX_MAX_CHANNELS] = {};
        bool is_shown =
            wpx_is_shown(&geometry.axes[WPX_X], x) && wpx_is_shown(&geometry.axes[WPX_Y], y);
        if (is_shown)
            sum_taps<CHANNELS>(job, geometry, !between.first_axis, x, y, pixel,
                               [&](int at_x, int at_y, float *to) {
#pragma unroll
                                   for (int c = 0; c < CHANNELS; c++)
                                       to[c] = between.pixel<CHANNELS>(at_x, at_y)[c];
                               });
        wpx_write_pixel(&job.how, &geometry, &job.dst, x, y, pixel, !is_shown);
    });
}

} // namespace
} // namespace wpx

wpx_status wpx_resample_in_two_passes(const char *operation, const wpx_gpu *gpu,
                                      const wpx_resample_job *job, int32_t images) {
    using namespace wpx;
    constexpr int BLOCKS_PER_MULTIPROCESSOR = 32;
    auto blocks = [&](int64_t pixels) {
        return WPX_MIN(
            wpx_divide_up(pixels, THREADS),
            wpx_divide_up(int64_t(BLOCKS_PER_MULTIPROCESSOR) * gpu->multiprocessors, images));
    };
    const wpx_resample_layout &layout = job->layout;
    return with_channels(job, [&](auto channels) {
        WPX_TRY(launch(operation, gpu, first_pass<channels.value>,
                       blocks(layout.between_bytes / int(channels.value * sizeof(float))), THREADS,
                       0, *job, images));
        return launch(operation, gpu, second_pass<channels.value>,
                      blocks(int64_t(layout.size[WPX_X]) * layout.size[WPX_Y]), THREADS, 0, *job,
                      images);
    });
}
