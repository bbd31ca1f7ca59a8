// The 2-D filter on ordinary CUDA cores, for any type and size. A thread owns 16 rows of one column
// and takes the kernel a column at a time; the cache serves its neighbours the same lines.
#include <warpix/convolve.h>

#include "kernels/stencil/stencil_job.cuh"

namespace wpx {
namespace {

// Signed weights. `SumType` holds any sum of their products.
template <class SampleType, class SumType>
struct Signed {
    using Sample = SampleType;
    using Sum = SumType;

    static __device__ Sum add(wpx_tap tap, Sum value, Sum sum) {
        return sum + Sum(int(tap.fixed)) * int(value);
    }
};

template <class Math>
__global__ __launch_bounds__(THREADS, 2) void filter_tile(const __grid_constant__ StencilJob job) {
    using Sum = typename Math::Sum;
    __shared__ int row_table[ROWS + WPX_MAX_KERNEL_SIZE];
    const wpx_stencil_shape &shape = job.shape;
    int column = blockIdx.x % job.tiles_across * DOWN_COLUMNS + threadIdx.x % DOWN_COLUMNS;
    int y = blockIdx.x / job.tiles_across * ROWS;
    int offset = threadIdx.x / DOWN_COLUMNS * RUN;
    int top = y - shape.anchor_y;
    bool irregular = needs_row_table(job, top, shape.height);
    if (irregular)
        fill_row_table(row_table, job, top, shape.height);
    await_earlier_work();
    if (column >= wpx_row_samples(&job.src))
        return;

    int x = column / job.src.channels, channel = column % job.src.channels;
    const wpx_tap *weights = job.taps();
    Sum total[RUN] = {};
    for (int first = 0; first < shape.width; first += shape.group_columns) {
        Sum sum[RUN] = {};
        for (int i = first; i < min(first + shape.group_columns, shape.width); i++) {
            int from = wpx_border_index(x + i - shape.anchor_x, job.src.width, job.edge.border);
            filter_down<Math>(sum, job, irregular ? row_table : nullptr, weights + i * shape.height,
                              shape.height,
                              from == WPX_OUTSIDE ? from : from * job.src.channels + channel,
                              channel, top, offset);
        }
        add_group(total, sum, first == 0);
    }
    store_column<Math, RUN, RUN>(job, column, y + offset, job.dst.height - y - offset, [&](int i) {
        if constexpr (std::is_same_v<Sum, float>)
            return total[i] + shape.finish.bias;
        else
            return wpx_stencil_fixed_result(&shape, total[i]);
    });
}

} // namespace
} // namespace wpx

wpx_status wpx_stencil_cuda(const wpx_task *task) {
    using namespace wpx;
    StencilJob job(task, int(wpx_divide_up(wpx_row_samples(task->src), DOWN_COLUMNS)));
    auto run = [&](auto math) {
        return launch(task, filter_tile<decltype(math)>,
                      job.tiles_across * wpx_divide_up(job.src.height, ROWS), THREADS, 0, job);
    };
    if (!job.shape.fixed)
        return with_float_taps(task, run);
    if (job.src.type == WPX_TYPE_U16)
        return run(Signed<uint16_t, int64_t>());
    if (job.src.type != WPX_TYPE_U8)
        return wpx_refuse_type(task);
    return job.shape.wide ? run(Signed<uint8_t, int64_t>()) : run(Signed<uint8_t, int32_t>());
}
