// The filter in doubles on a GPU, for any size and without scratch.
//
// A block makes a tile of TILE_ROWS rows, with a thread for each column. A line is what one row of
// weights is laid over: a source row, or the sums of the columns. The block brings the tile's lines
// into shared memory a piece at a time, and each thread adds the values that its weights lie on.
#include "kernels/doubles/doubles.h"
#include "kernels/filter/filter_run.cuh"

namespace wpx {
namespace {

constexpr int TILE_ROWS = 8;
constexpr int PIECE = THREADS;
constexpr int LAUNCH_WEIGHTS = WPX_DOUBLES_LAUNCH_WEIGHTS(WPX_CUDA_ARGUMENT_BYTES);

struct Job : Images {
    wpx_doubles_shape shape;
    int tiles_across;
    const double *table; // in device memory, where the weights are too many for `weights`
    double weights[LAUNCH_WEIGHTS];
};
static_assert(sizeof(Job) <= WPX_CUDA_ARGUMENT_BYTES);

// The values of `column` in the tile's lines, when the first of them starts at source row `top`.
template <class Sample>
__device__ void make_lines(const Job &job, const double *y_weights, int column, int top,
                           double (&values)[TILE_ROWS]) {
    int channel;
    int from =
        wpx_border_column(column, job.src.channels, job.src.width, job.edge.border, &channel);
    auto sample_in = [&](int y) {
        const uint8_t *row = wpx_border_row(&job.src, y, job.edge.border);
        return double(load_unaligned<Sample>(row && from != WPX_OUTSIDE
                                                 ? row + from * sizeof(Sample)
                                                 : job.edge.pixel + channel * sizeof(Sample)));
    };
    if (!job.shape.separable) {
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            values[r] = sample_in(top + r);
        return;
    }
    for (int k = 0; k < job.shape.height + TILE_ROWS - 1; k++) {
        double sample = sample_in(top + k);
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            if (unsigned(k - r) < unsigned(job.shape.height))
                values[r] = fma(y_weights[k - r], sample, values[r]);
    }
}

// The piece starts `first` samples into the lines. Every thread takes the same weight at once.
__device__ void add_piece(const Job &job, const double *weights, int first,
                          const double (&piece)[TILE_ROWS][PIECE], double (&sums)[TILE_ROWS]) {
    int channels = job.src.channels;
    int end = min(job.shape.width, (first + PIECE - 1) / channels + 1);
    for (int k = max(first - THREADS, 0) / channels; k < end; k++) {
        unsigned at = threadIdx.x + k * channels - first;
        if (at >= PIECE)
            continue;
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            sums[r] = fma(weights[k], piece[r][at], sums[r]);
    }
}

template <class Sample>
__global__ __launch_bounds__(THREADS) void filter_tile(const __grid_constant__ Job job) {
    __shared__ double piece[TILE_ROWS][PIECE];
    const wpx_doubles_shape &shape = job.shape;
    const double *weights = job.table ? job.table : job.weights;
    int column = blockIdx.x % job.tiles_across * THREADS + threadIdx.x;
    int y = blockIdx.x / job.tiles_across * TILE_ROWS;
    int line_length = THREADS + (shape.width - 1) * job.src.channels;
    double sums[TILE_ROWS];
#pragma unroll
    for (double &sum : sums)
        sum = shape.bias;
    await_earlier_work();

    for (int j = 0; j < (shape.separable ? 1 : shape.height); j++)
        for (int first = 0; first < line_length; first += PIECE) {
            double values[TILE_ROWS] = {};
            if (first + int(threadIdx.x) < line_length)
                make_lines<Sample>(job, weights + shape.width,
                                   column + first - shape.anchor_x * job.src.channels,
                                   y + j - shape.anchor_y, values);
            __syncthreads();
#pragma unroll
            for (int r = 0; r < TILE_ROWS; r++)
                piece[r][threadIdx.x] = values[r];
            __syncthreads();
            add_piece(job, weights + j * shape.width, first, piece, sums);
        }
    if (column >= wpx_row_samples(&job.src))
        return;
    store_column_as<Sample, TILE_ROWS, TILE_ROWS>(job, column, y, job.dst.height - y, [&](int r) {
        auto centre = load_unaligned<Sample>(wpx_row(&job.src, y + r) + column * sizeof(Sample));
        return wpx_doubles_result(&shape, sums[r], centre);
    });
}

} // namespace
} // namespace wpx

wpx_status wpx_doubles_cuda(const wpx_task *task) {
    using namespace wpx;
    const auto *filter = reinterpret_cast<const wpx_doubles *>(task->stage);
    Job job = {{task, filter->edge},
               filter->shape,
               int(wpx_divide_up(wpx_row_samples(task->src), THREADS)),
               static_cast<const double *>(task->gpu_table),
               {}};
    if (!job.table)
        memcpy(job.weights, filter->weights, sizeof(double) * wpx_doubles_weight_count(&job.shape));
    int64_t blocks = job.tiles_across * wpx_divide_up(job.src.height, TILE_ROWS);
    if (job.src.type == WPX_TYPE_U8)
        return launch(task, filter_tile<uint8_t>, blocks, THREADS, 0, job);
    if (job.src.type == WPX_TYPE_U16)
        return launch(task, filter_tile<uint16_t>, blocks, THREADS, 0, job);
    return wpx_refuse_type(task);
}
