// A thread owns a few pixels of one column, and a warp's lanes are neighbours in a row, so their
// taps share cache lines. Where all of a thread's positions are in the interior it reads their taps
// as aligned words, with all the loads in flight together.
#include "cuda/launch.cuh"
#include "kernels/gather/sample_cuda.cuh"
#include "kernels/gather/warp.h"

namespace wpx {
namespace {

constexpr int TILE_WIDTH = 64;
constexpr int THREADS_DOWN = 2;
constexpr int THREADS = TILE_WIDTH * THREADS_DOWN;
constexpr int SMALL_PIXELS = 3000; // for each multiprocessor

struct Job : wpx_warp_job {
    uint32_t tiles_across;
    uint32_t dst_misalignment; // the bits set in any row's address
};

// Stores a pixel in pieces of BYTES, to which `to` is aligned.
template <int BYTES, class S>
__device__ void store_pieces(uint8_t *to, const Pixel<S> &pixel) {
    constexpr int SIZE = S::SAMPLE_BYTES;
    constexpr int UNIT = WPX_MIN(BYTES, 4); // NOLINT(bugprone-branch-clone): BYTES may be 4
    uint32_t units[S::PIXEL_BYTES / UNIT];
#pragma unroll
    for (int at = 0; at < S::PIXEL_BYTES; at += UNIT) {
        units[at / UNIT] = pixel.samples[at / SIZE] >> 8 * (at % SIZE);
#pragma unroll
        for (int more = SIZE; more < UNIT; more += SIZE)
            units[at / UNIT] += pixel.samples[(at + more) / SIZE] << 8 * more;
    }
#pragma unroll
    for (int at = 0; at < S::PIXEL_BYTES; at += BYTES) {
        const uint32_t *unit = &units[at / UNIT];
        if constexpr (BYTES == 16)
            *reinterpret_cast<uint4 *>(to + at) = {unit[0], unit[1], unit[2], unit[3]};
        else if constexpr (BYTES == 8)
            *reinterpret_cast<uint2 *>(to + at) = {unit[0], unit[1]};
        else if constexpr (BYTES == 4)
            *reinterpret_cast<uint32_t *>(to + at) = *unit;
        else if constexpr (BYTES == 2)
            *reinterpret_cast<uint16_t *>(to + at) = uint16_t(*unit);
        else
            to[at] = uint8_t(*unit);
    }
}

template <int BYTES, class S>
__device__ void store_rows(const Job &job, uint8_t *to, const Pixel<S> *pixels) {
    if constexpr (BYTES > S::SAMPLE_BYTES) {
        if (job.dst_misalignment % BYTES) {
            store_rows<S::SAMPLE_BYTES>(job, to, pixels);
            return;
        }
    }
#pragma unroll
    for (int i = 0; i < S::BATCH; i++, to += job.dst.pitch)
        store_pieces<BYTES>(to, pixels[i]);
}

template <wpx_swirl_style STYLE, int ROWS>
__device__ void swirl_positions(const Job &job, int x, int y, wpx_position (&at)[ROWS]) {
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        at[i] = wpx_swirl_source(&job.warp.swirl, STYLE, float(x), float(y + i));
}

template <int ROWS>
__device__ void find_positions(const Job &job, int x, int y, wpx_position (&at)[ROWS]) {
    if (job.warp.reads_maps) {
        int column = x * job.map_x.channels * int(sizeof(float));
        const uint8_t *xs = wpx_row(&job.map_x, y) + column;
        const uint8_t *ys = wpx_row(&job.map_y, y) + column;
#pragma unroll
        for (int i = 0; i < ROWS; i++, xs += job.map_x.pitch, ys += job.map_y.pitch)
            if (y + i < job.dst.height)
                at[i] = {*reinterpret_cast<const float *>(xs),
                         *reinterpret_cast<const float *>(ys)};
    } else if (job.warp.swirl.style == WPX_SWIRL_EXPONENTIAL) {
        swirl_positions<WPX_SWIRL_EXPONENTIAL>(job, x, y, at);
    } else if (job.warp.swirl.style == WPX_SWIRL_QUADRATIC) {
        swirl_positions<WPX_SWIRL_QUADRATIC>(job, x, y, at);
    } else {
        swirl_positions<WPX_SWIRL_HYPERBOLIC>(job, x, y, at);
    }
}

// Makes up to S::BATCH pixels, from (x, y) down.
template <class S>
__device__ void make_batch(const Job &job, const uint8_t *image, int x, int y, uint8_t *out) {
    wpx_position at[S::BATCH] = {};
    find_positions(job, x, y, at);
    const wpx_interior &in = job.interior;
    bool inside = y + S::BATCH <= job.dst.height;
#pragma unroll
    for (wpx_position p : at)
        inside &= (p.x >= in.left) & (p.x < in.right) & (p.y >= in.top) & (p.y < in.bottom);

    Pixel<S> pixels[S::BATCH];
    if (inside) {
#pragma unroll
        for (int i = 0; i < S::BATCH; i++)
            pixels[i] = sample_interior<S>(image, job.src.pitch, at[i].x, at[i].y);
        store_rows<(S::PIXEL_BYTES & -S::PIXEL_BYTES)>(job, out, pixels);
        return;
    }
#pragma unroll
    for (int i = 0; i < S::BATCH; i++)
        pixels[i] = sample_anywhere<S>(image, job.src, job.warp.edge, at[i].x, at[i].y);
#pragma unroll
    for (int i = 0; i < S::BATCH; i++, out += job.dst.pitch)
        if (y + i < job.dst.height)
            store_pieces<S::SAMPLE_BYTES>(out, pixels[i]);
}

// This thread's first pixel.
__device__ int2 place_in_tiles(const Job &job, int thread_rows) {
    return {int(blockIdx.x % job.tiles_across * TILE_WIDTH + threadIdx.x % TILE_WIDTH),
            int(blockIdx.x / job.tiles_across * THREADS_DOWN + threadIdx.x / TILE_WIDTH) *
                thread_rows};
}

// Left alone, the compiler spends registers on the rare path through the border.
template <class S>
#if __CUDA_ARCH__ >= 800
constexpr int RESIDENT_BLOCKS = S::TAPS == WPX_CUBIC_TAPS                     ? 10
                                : __CUDA_ARCH__ == 900 && S::THREAD_ROWS == 1 ? 16
                                                                              : 12;
#else
constexpr int RESIDENT_BLOCKS = 8; // all that fit
#endif

template <class S>
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS<S>)
    warp_tiles(const __grid_constant__ Job job) {
    auto [x, top] = place_in_tiles(job, S::THREAD_ROWS);
    int bottom = min(top + S::THREAD_ROWS, job.dst.height);
    await_earlier_work();
    if (x >= job.dst.width)
        return;
    const uint8_t *image = wpx_row(&job.src, 0);
    asm("" : "+l"(image)); // or the compiler would find it again for each pixel
    __builtin_assume(__isGlobal(image));
    uint8_t *out = wpx_row(&job.dst, top) + x * S::PIXEL_BYTES;
#pragma unroll 1
    for (int y = top; y < bottom; y += S::BATCH, out += S::BATCH * job.dst.pitch)
        make_batch<S>(job, image, x, y, out);
}

// For any format at any address.
__global__ void __launch_bounds__(THREADS) warp_unaligned(const __grid_constant__ Job job) {
    auto [x, y] = place_in_tiles(job, 1);
    await_earlier_work();
    if (x >= job.dst.width || y >= job.dst.height)
        return;
    const wpx_swirl_field &field = job.warp.swirl;
    wpx_position at =
        !job.warp.reads_maps
            ? wpx_swirl_source(&field, field.style, float(x), float(y))
            : wpx_position{wpx_map_value(&job.map_x, x, y), wpx_map_value(&job.map_y, x, y)};
    wpx_sample_at(&job.src, &job.warp.edge, job.warp.taps, at.x, at.y,
                  wpx_row(&job.dst, y) + x * wpx_pixel_bytes(&job.dst));
}

struct Kernel {
    void (*function)(Job);
    int thread_rows;
};

template <wpx_type TYPE, int CHANNELS, int TAPS>
Kernel kernel_for_size(bool small) {
    using Large = Shape<TYPE, CHANNELS, TAPS, false>;
    // The cheapest pixels gain nothing by going alone.
    using Small = Shape<TYPE, CHANNELS, TAPS, (TAPS > 1 || Large::PIXEL_BYTES > 2)>;
    return small ? Kernel{warp_tiles<Small>, Small::THREAD_ROWS}
                 : Kernel{warp_tiles<Large>, Large::THREAD_ROWS};
}

template <wpx_type TYPE, int CHANNELS>
Kernel kernel_for_taps(int taps, bool small) {
    return taps == WPX_NEAREST_TAPS  ? kernel_for_size<TYPE, CHANNELS, WPX_NEAREST_TAPS>(small)
           : taps == WPX_LINEAR_TAPS ? kernel_for_size<TYPE, CHANNELS, WPX_LINEAR_TAPS>(small)
                                     : kernel_for_size<TYPE, CHANNELS, WPX_CUBIC_TAPS>(small);
}

template <wpx_type TYPE>
Kernel kernel_for_channels(int channels, int taps, bool small) {
    const Kernel kernels[] = {
        kernel_for_taps<TYPE, 1>(taps, small), kernel_for_taps<TYPE, 2>(taps, small),
        kernel_for_taps<TYPE, 3>(taps, small), kernel_for_taps<TYPE, 4>(taps, small)};
    return kernels[channels - 1];
}

// The lowest cap on the path keeps to the general kernel, which lets tests reach it with any frame.
bool is_small(const wpx_task *task) {
    const wpx_context *context = task->context;
    return context->path > WPX_PATH_CUDA &&
           int64_t(task->dst->width) * task->dst->height <=
               SMALL_PIXELS * context->gpu.multiprocessors / task->images;
}

Kernel kernel_for(const Job &job, bool small) {
    const wpx_frame &src = job.src;
    int taps = job.warp.taps;
    uint32_t map_bits = wpx_row_address_bits(&job.map_x) | wpx_row_address_bits(&job.map_y);
    int sample_bytes = wpx_sample_bytes(src.type);
    bool is_aligned =
        wpx_row_address_bits(&src) % source_alignment(sample_bytes, wpx_pixel_bytes(&src)) == 0 &&
        job.dst_misalignment % sample_bytes == 0 && map_bits % sizeof(float) == 0;
#define CHOOSE(type) return kernel_for_channels<type>(src.channels, taps, small);
    if (is_aligned)
        WPX_WITH_WORKING_TYPE(src.type, CHOOSE)
#undef CHOOSE
    return {warp_unaligned, 1};
}

} // namespace
} // namespace wpx

wpx_status wpx_warp_cuda(const wpx_task *task) {
    using namespace wpx;
    const wpx_warp_job work = wpx_warp_job_of(task);
    Job job = {work, uint32_t(wpx_divide_up(work.dst.width, TILE_WIDTH)),
               wpx_row_address_bits(&work.dst)};
    Kernel kernel = kernel_for(job, is_small(task));
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): channels are 1 to 4
    int64_t tiles_down = wpx_divide_up(work.dst.height, int64_t(THREADS_DOWN) * kernel.thread_rows);
    return launch(task, kernel.function, job.tiles_across * tiles_down, THREADS, 0, job);
}
