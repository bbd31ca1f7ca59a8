// Fine taps on ordinary CUDA cores. A thread makes a run of results down one column, and filters
// each row that the run needs by itself. It is the tensor kernel's plain twin, and far slower.
#include "kernels/separable/results.cuh"

namespace wpx {
namespace {

struct Job : Images {
    wpx_axis x, y; // without their taps
    wpx_finish finish;
    int row_shift, tiles_across;
    wpx_tap taps[2 * WPX_MOST_FINE_TAPS];
};

__global__ __launch_bounds__(THREADS) void filter_runs(const __grid_constant__ Job job) {
    using Math = Fixed<uint8_t>;
    int column = blockIdx.x % job.tiles_across * THREADS + threadIdx.x;
    int y = blockIdx.x / job.tiles_across * RUN;
    await_earlier_work();
    if (column >= wpx_row_samples(&job.src))
        return;
    wpx_axis x = {job.taps, job.x.count, job.x.anchor};
    uint32_t total[RUN] = {};
    for (int i = 0; i < RUN + job.y.count - 1; i++) {
        uint32_t sum =
            wpx_fine_row_sum(&job.src, &job.edge, &x, job.row_shift, column, y + i - job.y.anchor);
#pragma unroll
        for (int row = 0; row < RUN; row++)
            if (unsigned(i - row) < unsigned(job.y.count))
                total[row] += job.taps[x.count + i - row].fixed * sum;
    }
    store_results<Math, RUN, RUN>(job, job.finish, column, y, job.dst.height - y,
                                  [&](int row) { return total[row]; });
}

} // namespace
} // namespace wpx

wpx_status wpx_separable_fine_cuda(const wpx_task *task) {
    using namespace wpx;
    const auto *filter = reinterpret_cast<const wpx_separable *>(task->stage);
    Job job = {{task, filter->edge},
               filter->x,
               filter->y,
               filter->finish,
               filter->row_shift,
               int(wpx_divide_up(wpx_row_samples(task->src), THREADS)),
               {}};
    memcpy(job.taps, filter->x.taps, sizeof(wpx_tap) * (job.x.count + job.y.count));
    return launch(task, filter_runs, job.tiles_across * wpx_divide_up(job.src.height, RUN), THREADS,
                  0, job);
}
