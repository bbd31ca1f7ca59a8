// Both passes of a separable filter in one kernel, on ordinary CUDA cores. A thread filters down
// its own column, then along a run of one row's sums, and then finishes its own column.
#include "kernels/filter/column_stream.cuh"
#include "kernels/separable/results.cuh"

namespace wpx {
namespace {

// Results that a thread makes along a row. One more than a multiple of four, so that a warp's runs
// start in different banks. The spare one lets a block's runs cover its strip for any channels.
constexpr int ALONG = STEP + 1;
static_assert(MOST_THREADS + ALONG * WPX_MAX_CHANNELS <= PLANE_QUADS);

constexpr int RESULTS = STEP / 4; // their first plane, after the sums

template <class Math, int HISTORY>
using Stream = ColumnStream<Math, HISTORY, 2 * RESULTS>;

template <int HISTORY>
constexpr int RESIDENT_BLOCKS = HISTORY <= 16 ? 2 : 1;

struct Job : ColumnJob {
    wpx_finish finish;
    int x_count, y_count;
    wpx_tap x_taps[WPX_TAP_GROUP];
    wpx_tap y_taps[WPX_TAP_GROUP + 1]; // as filter_window takes them
};

// `sums` is the first under this thread's run.
template <class Math, class Sum>
__device__ void filter_along(const Job &job, Sum *sums) {
    int stride = 4 * job.src.channels;
    const Sum *next = sums - stride;
    Sum total[ALONG] = {};
    filter_run<Math>(total, job.x_taps, job.x_count, [&](int) { return *(next += stride); });
#pragma unroll
    for (int i = 0; i < ALONG; i++)
        sums[4 * RESULTS * PLANE_QUADS + i * stride] = total[i];
}

template <class Math, int HISTORY>
__global__
__launch_bounds__(MOST_THREADS,
                  RESIDENT_BLOCKS<HISTORY>) void filter_fused(const __grid_constant__ Job job) {
    Stream<Math, HISTORY> stream(job);
    int run = threadIdx.x / STEP, row = threadIdx.x % STEP, channels = job.src.channels;
    int run_column = run / channels * channels * ALONG + run % channels;
    stream.run([&](int y, int rows) {
        typename Math::Sum total[STEP] = {};
        filter_window<Math, HISTORY>(total, stream.window, job.y_taps, job.y_count);
        put_rows(stream.plane(0) + threadIdx.x, total);
        __syncthreads();
        if (run_column < job.strip_samples)
            filter_along<Math>(job, stream.plane(row / 4)[run_column].rows + row % 4);
        __syncthreads();
        if (!stream.has_results())
            return;
        get_rows(stream.plane(RESULTS) + threadIdx.x, total);
        store_results<Math, STEP, STEP>(job, job.finish, stream.column, y, rows,
                                        [&](int i) { return total[i]; });
    });
}

template <class Math, int HISTORY>
wpx_status launch_columns(const wpx_task *task, const wpx_separable *filter) {
    Job job = {{task, filter->edge, RESIDENT_BLOCKS<HISTORY>},
               filter->finish,
               filter->x.count,
               filter->y.count,
               {},
               {}};
    memcpy(job.x_taps, filter->x.taps, job.x_count * sizeof(wpx_tap));
    memcpy(job.y_taps + HISTORY + 1 - job.y_count, filter->y.taps, job.y_count * sizeof(wpx_tap));
    return launch(task, filter_fused<Math, HISTORY>, job.blocks(), job.threads,
                  Stream<Math, HISTORY>::shared_bytes(job), job);
}

} // namespace
} // namespace wpx

wpx_status wpx_separable_cuda_fused(const wpx_task *task) {
    using namespace wpx;
    const auto *filter = reinterpret_cast<const wpx_separable *>(task->stage);
    auto run = [&](auto math) {
        using Math = decltype(math);
        int history = filter->y.count - 1;
        return history <= 4    ? launch_columns<Math, 4>(task, filter)
               : history <= 16 ? launch_columns<Math, 16>(task, filter)
               : history <= 32 ? launch_columns<Math, 32>(task, filter)
                               : launch_columns<Math, WPX_TAP_GROUP>(task, filter);
    };
    if (filter->kind == WPX_TAPS_FLOAT)
        return with_float_taps_on_any_type(task, run);
    return filter->kind == WPX_TAPS_BYTES ? run(Fixed<uint8_t>()) : wpx_refuse_type(task);
}
