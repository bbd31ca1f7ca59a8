// The 2-D filter by float weights in a few rows. A thread shares the rows that it holds of its own
// column, and filters down those of its neighbours.
#include "kernels/filter/column_stream.cuh"
#include "kernels/stencil/stencil.h"

namespace wpx {
namespace {

template <int HISTORY>
constexpr int RESIDENT_BLOCKS = HISTORY <= 8 ? 2 : 1;

template <int HISTORY>
struct Job : ColumnJob {
    wpx_stencil_shape shape;
    wpx_tap weights[WPX_STENCIL_LAUNCH_SIZE][HISTORY + 1]; // as filter_window takes them
};
static_assert(WPX_STENCIL_LAUNCH_SIZE * WPX_MAX_CHANNELS <= WPX_FUSED_HALO_SAMPLES);

template <class Math, int HISTORY>
using Stream = ColumnStream<Math, HISTORY, (HISTORY + STEP) / 4>;

// SIDE is that of a square kernel, whose loops then unroll, or 0 for any kernel.
template <class Math, int HISTORY, int SIDE>
__global__ __launch_bounds__(MOST_THREADS, RESIDENT_BLOCKS<HISTORY>) void stencil_fused(
    const __grid_constant__ Job<HISTORY> job) {
    const wpx_stencil_shape &shape = job.shape;
    int width = SIDE ? SIDE : shape.width, height = SIDE ? SIDE : shape.height;
    int group_columns = SIDE ? SIDE : shape.group_columns;
    static_assert(SIDE * SIDE <= WPX_TAP_GROUP);
    int oldest = HISTORY + 1 - height;
    Stream<Math, HISTORY> stream(job);
    stream.run([&](int y, int rows) {
        __syncthreads();
        put_rows(stream.plane(0) + threadIdx.x, stream.window, oldest);
        __syncthreads();
        if (!stream.has_results())
            return;
        float window[HISTORY + STEP] = {}, total[STEP] = {};
        for (int first = 0; first < width; first += group_columns) {
            float sum[STEP] = {};
            [[maybe_unused]] constexpr int UNROLLED = SIDE ? SIDE : 1;
#pragma unroll UNROLLED
            for (int i = first; i < min(first + group_columns, width); i++) {
                get_rows(stream.plane(0) + threadIdx.x + i * job.src.channels, window, oldest);
                filter_window<Math, HISTORY>(sum, window, job.weights[i], height);
            }
            add_group(total, sum, first == 0);
        }
        store_column<Math, STEP, STEP>(job, stream.column, y, rows,
                                       [&](int i) { return total[i] + shape.finish.bias; });
    });
}

template <class Math, int HISTORY, int SIDE = 0>
wpx_status launch_columns(const wpx_task *task, const wpx_stencil *stencil) {
    const wpx_stencil_shape &shape = stencil->shape;
    Job<HISTORY> job = {{task, stencil->edge, RESIDENT_BLOCKS<HISTORY>}, shape, {}};
    for (int i = 0; i < shape.width; i++)
        memcpy(job.weights[i] + HISTORY + 1 - shape.height, stencil->weights + i * shape.height,
               shape.height * sizeof(wpx_tap));
    return launch(task, stencil_fused<Math, HISTORY, SIDE>, job.blocks(), job.threads,
                  Stream<Math, HISTORY>::shared_bytes(job), job);
}

} // namespace
} // namespace wpx

wpx_status wpx_stencil_cuda_fused(const wpx_task *task) {
    using namespace wpx;
    const auto *stencil = reinterpret_cast<const wpx_stencil *>(task->stage);
    return with_float_taps_on_any_type(task, [&](auto math) {
        using Math = decltype(math);
        int history = stencil->shape.height - 1;
        if (stencil->shape.width == 3 && stencil->shape.height == 3)
            return launch_columns<Math, 4, 3>(task, stencil);
        return history <= 4   ? launch_columns<Math, 4>(task, stencil)
               : history <= 8 ? launch_columns<Math, 8>(task, stencil)
                              : launch_columns<Math, WPX_STENCIL_FUSED_HEIGHT - 1>(task, stencil);
    });
}
