// Any fixed-point 2-D filter on the integer tensor cores, one plane of bytes at a time.
//
// A block makes a tile of one channel. It takes the kernel some rows at a time, and multiplies each
// byte of the samples by each signed byte, or digit, of the weights. The samples are the left
// matrix, and a row of digits as a band is the right one.
#include <warpix/convolve.h>

#include "cuda/mma.cuh"
#include "kernels/stencil/stencil_job.cuh"

namespace wpx {
namespace {

constexpr int WINDOW = 32;
constexpr int DOWN = 4, ACROSS = 4; // a warp's products, each of 16 rows and 8 columns
constexpr int TILE_WARPS = 4, TILE_THREADS = TILE_WARPS * WARP;
constexpr int TILE_WIDTH = TILE_WARPS * WINDOW, TILE_HEIGHT = 16 * DOWN;
constexpr int CHUNK_ROWS = 32; // of the kernel
constexpr int HELD_ROWS = TILE_HEIGHT + CHUNK_ROWS - 1;
constexpr int MOST_WINDOWS = (WPX_MAX_KERNEL_SIZE + 2 * WINDOW - 2) / WINDOW;
// Rows that lie DOWN apart start four banks apart.
constexpr int PITCH = TILE_WIDTH + (MOST_WINDOWS - 1) * WINDOW + 4;
static_assert(ACROSS * 8 == WINDOW && PITCH / 4 * DOWN % 8 == 4);
constexpr int BAND_PITCH = (MOST_WINDOWS + 1) * WINDOW + 4;

struct Job : StencilJob {
    int digits, windows;
};

struct Shared {
    uint32_t samples[HELD_ROWS][PITCH / 4];
    uint32_t digits[CHUNK_ROWS][BAND_PITCH / 4]; // after a window of zeros
};
static_assert(sizeof(Shared) <= DEFAULT_SHARED_BYTES);

// Adding 128 to each digit makes them a weight's plain bytes.
__host__ __device__ uint32_t digits_of(wpx_tap weight) {
    return (weight.fixed + 0x80808080u) ^ 0x80808080u;
}

// Byte `byte` of each pixel. A warp takes every TILE_WARPS-th row, all at once.
__device__ void load_samples(const Job &job, Shared &shared, int left, int top, int rows,
                             int byte) {
    constexpr int AT_ONCE = (HELD_ROWS + TILE_WARPS - 1) / TILE_WARPS;
    int size = wpx_pixel_bytes(&job.src), lane = threadIdx.x % WARP;
    uint8_t constant = job.edge.pixel[byte];
    int first = threadIdx.x / WARP;
    const uint8_t *from[AT_ONCE];
#pragma unroll
    for (int j = 0; j < AT_ONCE; j++)
        from[j] = wpx_border_row(&job.src, top + first + j * TILE_WARPS, job.edge.border);
    for (int i = lane; i < TILE_WIDTH + (job.windows - 1) * WINDOW; i += WARP) {
        int x = wpx_border_index(left + i, job.src.width, job.edge.border);
        uint8_t values[AT_ONCE];
#pragma unroll
        for (int j = 0; j < AT_ONCE; j++)
            values[j] = from[j] && x != WPX_OUTSIDE ? __ldg(from[j] + (x * size + byte)) : constant;
#pragma unroll
        for (int j = 0; j < AT_ONCE; j++)
            if (first + j * TILE_WARPS < rows)
                reinterpret_cast<uint8_t *>(shared.samples[first + j * TILE_WARPS])[i] = values[j];
    }
}

// A lane takes a row. The zeros around the digits are already there.
__device__ void load_digits(const Job &job, Shared &shared, int first, int rows, int digit) {
    static_assert(CHUNK_ROWS == WARP);
    int row = threadIdx.x % WARP;
    if (row >= rows)
        return;
    const wpx_tap *weights = job.taps() + first + row;
    uint8_t *to = reinterpret_cast<uint8_t *>(shared.digits[row]) + WINDOW;
#pragma unroll 8
    for (int i = threadIdx.x / WARP; i < job.shape.width; i += TILE_WARPS)
        to[i] = uint8_t(digits_of(weights[i * job.shape.height]) >> 8 * digit);
}

// Product d makes rows d, d + DOWN and so on, so the next row of the kernel finds all but one of
// its left matrices already in registers.
__device__ void add_window(int (&sums)[DOWN][ACROSS][4], const Shared &shared, int window,
                           int rows) {
    constexpr int ROW = PITCH / 4, LOWER = 8 * DOWN * ROW, SECOND = WINDOW / 2 / 4;
    int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    const uint32_t *samples = &shared.samples[g * DOWN][(threadIdx.x / WARP + window) * 8 + t];
    int last_band = (window + 1) * WINDOW + 4 * t - g - 8 * (ACROSS - 1);
    const uint32_t *digits = &shared.digits[0][last_band / 4];
    uint2 left[DOWN], right[DOWN]; // the window's halves; held row n is at n % DOWN
    auto read = [&](int n) {
        left[n % DOWN] = {samples[n * ROW], samples[n * ROW + LOWER]};
        right[n % DOWN] = {samples[n * ROW + SECOND], samples[n * ROW + LOWER + SECOND]};
    };
#pragma unroll
    for (int n = 0; n < DOWN - 1; n++)
        read(n);
    for (; rows > 0; rows -= DOWN, samples += DOWN * ROW) {
#pragma unroll
        for (int j = 0; j < DOWN; j++, digits += BAND_PITCH / 4) {
            if (j >= rows)
                break;
            read(j + DOWN - 1);
            uint32_t bands[ACROSS + 2];
#pragma unroll
            for (int i = 0; i < ACROSS + 2; i++)
                bands[i] = __funnelshift_r(digits[2 * i], digits[2 * i + 1], 8 * last_band);
#pragma unroll
            for (int d = 0; d < DOWN; d++)
#pragma unroll
                for (int a = 0; a < ACROSS; a++)
                    multiply_add<int8_t>(sums[d][a], left[(j + d) % DOWN], bands[ACROSS - 1 - a],
                                         right[(j + d) % DOWN], bands[ACROSS + 1 - a]);
        }
    }
}

template <class Visit>
__device__ void for_each_sum(Visit visit) {
#pragma unroll
    for (int n = 0; n < DOWN * ACROSS * 4; n++)
        visit(n / 4 / ACROSS, n / 4 % ACROSS, n % 4);
}

template <class Result>
__global__ __launch_bounds__(TILE_THREADS, 2) void filter_planes(const __grid_constant__ Job job) {
    __shared__ Shared shared;
    const wpx_stencil_shape &shape = job.shape;
    int channels = job.src.channels, size = wpx_sample_bytes(job.src.type);
    int channel = blockIdx.x % channels, tile = blockIdx.x / channels;
    int x = tile % job.tiles_across * TILE_WIDTH, y = tile / job.tiles_across * TILE_HEIGHT;
    for (int i = threadIdx.x; i < CHUNK_ROWS * BAND_PITCH / 4; i += TILE_THREADS)
        shared.digits[i / (BAND_PITCH / 4)][i % (BAND_PITCH / 4)] = 0;
    await_earlier_work();

    int64_t totals[DOWN][ACROSS][4] = {};
    for (int first = 0; first < shape.height; first += CHUNK_ROWS) {
        int rows = min(CHUNK_ROWS, shape.height - first);
        for (int pass = 0; pass < size * job.digits; pass++) {
            int byte = pass / job.digits, digit = pass % job.digits;
            __syncthreads();
            if (digit == 0)
                load_samples(job, shared, x - shape.anchor_x, y + first - shape.anchor_y,
                             TILE_HEIGHT + rows - 1, channel * size + byte);
            load_digits(job, shared, first, rows, digit);
            __syncthreads();
            int sums[DOWN][ACROSS][4] = {};
            for (int window = 0; window < job.windows; window++)
                add_window(sums, shared, window, rows);
            int64_t unit = int64_t(1) << 8 * (byte + digit);
            for_each_sum([&](int d, int a, int i) { totals[d][a][i] += sums[d][a][i] * unit; });
        }
    }

    x += threadIdx.x / WARP * WINDOW + threadIdx.x % 4 * 2;
    y += threadIdx.x % WARP / 4 * DOWN;
    for_each_sum([&](int d, int a, int i) {
        int column = x + 8 * a + i % 2, row = y + d + i / 2 * 8 * DOWN;
        if (column >= job.dst.width || row >= job.dst.height)
            return;
        Result result = to_sample<Result>(wpx_stencil_fixed_result(&shape, totals[d][a][i]));
        uint8_t *to = wpx_row(&job.dst, row) + (column * channels + channel) * sizeof result;
        if (job.aligned)
            *reinterpret_cast<Result *>(to) = result;
        else
            memcpy(to, &result, sizeof result);
    });
}

} // namespace
} // namespace wpx

wpx_status wpx_stencil_cuda_planes(const wpx_task *task) {
    using namespace wpx;
    const auto *stencil = reinterpret_cast<const wpx_stencil *>(task->stage);
    const wpx_stencil_shape &shape = stencil->shape;
    Job job = {{task, int(wpx_divide_up(task->dst->width, TILE_WIDTH))},
               1,
               int(wpx_divide_up(shape.width + WINDOW - 1, WINDOW))};
    uint32_t any_digits = 0;
    for (int i = 0; i < shape.width * shape.height; i++)
        any_digits |= digits_of(stencil->weights[i]);
    while (any_digits >>= 8)
        job.digits++;
    int64_t blocks =
        job.tiles_across * wpx_divide_up(job.dst.height, TILE_HEIGHT) * job.dst.channels;
#define LAUNCH(type)                                                                               \
    return launch(task, filter_planes<SampleOf<(type)>>, blocks, TILE_THREADS, 0, job);
    if (wpx_is_integer(job.src.type))
        WPX_WITH_WORKING_TYPE(job.dst.type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
