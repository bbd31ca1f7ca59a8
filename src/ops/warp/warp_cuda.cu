// A thread owns a few pixels of one column, and a warp's lanes are neighbours in a row, so their
// taps share cache lines. Where all of a thread's positions are in the interior it reads their taps
// as aligned words, with all the loads in flight together; elsewhere it runs wpx_sample_at.
#include "cuda/launch.cuh"
#include "ops/warp/warp.h"

namespace {

constexpr int TILE_WIDTH = 64;
constexpr int THREADS_DOWN = 2;
constexpr int THREADS = TILE_WIDTH * THREADS_DOWN;
constexpr int ROWS_PER_THREAD = 8;
constexpr int TILE_HEIGHT = THREADS_DOWN * ROWS_PER_THREAD;

struct Job : wpx_warp_job {
    uint32_t tiles_across;
    uint32_t dst_misalignment; // the bits set in any row's address
    bool maps_aligned;
};

template <wpx_type SAMPLE_TYPE, int CHANNEL_COUNT, int TAP_COUNT>
struct Shape {
    static constexpr wpx_type TYPE = SAMPLE_TYPE;
    static constexpr int CHANNELS = CHANNEL_COUNT;
    static constexpr int TAPS = TAP_COUNT;
    static constexpr int SAMPLE_BYTES = TYPE == WPX_TYPE_F32 ? 4 : TYPE == WPX_TYPE_U16 ? 2 : 1;
    static constexpr int PIXEL_BYTES = CHANNELS * SAMPLE_BYTES;
    static constexpr int TAP_WORDS = (TAPS * PIXEL_BYTES + 3) / 4; // in one row
    // Rows made at once: as many as keep their taps in a modest number of registers.
    static constexpr int BATCH = TAPS * TAP_WORDS <= 4 ? 4 : TAPS == WPX_CUBIC_TAPS ? 1 : 2;
};

template <class S>
struct Pixel {
    uint32_t samples[S::CHANNELS]; // a float's bits, or an integer
};

// One row of a pixel's taps.
template <class S>
struct TapRow {
    uint32_t words[S::TAP_WORDS + 1];

    // Touches up to 3 bytes on either side, for which the interior leaves room.
    __device__ explicit TapRow(const uint8_t *first) {
        uint32_t address = uint32_t(reinterpret_cast<uintptr_t>(first));
        uint32_t skipped = address % 4;
        auto *aligned = reinterpret_cast<const uint32_t *>(first - skipped);
#pragma unroll
        for (int i = 0; i < S::TAP_WORDS; i++)
            words[i] = aligned[i];
        bool spills = skipped > 4 * S::TAP_WORDS - S::TAPS * S::PIXEL_BYTES;
        words[S::TAP_WORDS] = spills ? aligned[S::TAP_WORDS] : 0;
#pragma unroll
        for (int i = 0; i < S::TAP_WORDS; i++)
            words[i] = __funnelshift_r(words[i], words[i + 1], 8 * address);
    }

    __device__ uint32_t bits(int sample) const {
        constexpr int SIZE = S::SAMPLE_BYTES;
        uint32_t word = words[sample * SIZE / 4];
        int byte = sample * SIZE % 4;
        return SIZE == 4 ? word
                         : __byte_perm(word, 0, SIZE == 1 ? 0x4440 + byte : 0x4410 + 0x11 * byte);
    }

    __device__ float value(int sample) const {
        return S::TYPE == WPX_TYPE_F32 ? __uint_as_float(bits(sample)) : float(bits(sample));
    }

    // For linear u8: adds the weighted left and right samples of a channel.
    __device__ uint32_t add_pair(uint32_t sum, int channel, uint32_t weights) const {
        int even = channel / 2 * 2;
        int pair = even | (even + S::CHANNELS) << 4;
        uint32_t two_pairs = __byte_perm(words[0], words[1], pair | ((pair + 0x11) & 0x77) << 8);
        return channel % 2 ? __dp2a_hi(weights, two_pairs, sum)
                           : __dp2a_lo(weights, two_pairs, sum);
    }
};

// An interior position along one axis. Adding WPX_ROUNDER spares the slow conversion unit.
template <int TAPS>
struct Axis {
    uint32_t first_tap;
    float fraction;

    __device__ explicit Axis(float position) {
        float rounded =
            TAPS == WPX_NEAREST_TAPS ? position + WPX_ROUNDER : __fadd_rd(position, WPX_ROUNDER);
        first_tap = __float_as_uint(rounded) - __float_as_uint(WPX_ROUNDER) - (TAPS - 1) / 2;
        fraction = position - (rounded - WPX_ROUNDER);
    }
};

template <class S>
__device__ Pixel<S> sample_interior(const uint8_t *image, int64_t pitch, wpx_position at) {
    Axis<S::TAPS> x(at.x);
    Axis<S::TAPS> y(at.y);
    const uint8_t *first =
        image + uint64_t(y.first_tap) * pitch + uint64_t(x.first_tap) * S::PIXEL_BYTES;
    Pixel<S> pixel;
    if constexpr (S::TAPS == WPX_NEAREST_TAPS) {
        TapRow<S> row(first);
#pragma unroll
        for (int c = 0; c < S::CHANNELS; c++)
            pixel.samples[c] = row.bits(c);
    } else if constexpr (S::TAPS == WPX_LINEAR_TAPS && S::TYPE == WPX_TYPE_U8) {
        TapRow<S> top(first);
        TapRow<S> bottom(first + pitch);
        wpx_pair_weights weights = wpx_weigh_pairs(x.fraction, y.fraction);
#pragma unroll
        for (int c = 0; c < S::CHANNELS; c++) {
            uint32_t sum = top.add_pair(WPX_WEIGHT_HALF, c, weights.top);
            pixel.samples[c] = bottom.add_pair(sum, c, weights.bottom) >> WPX_WEIGHT_BITS;
        }
    } else {
        float down[S::CHANNELS][S::TAPS];
#pragma unroll
        for (int j = 0; j < S::TAPS; j++) {
            TapRow<S> row(first + j * pitch);
#pragma unroll
            for (int c = 0; c < S::CHANNELS; c++) {
                float across[S::TAPS];
#pragma unroll
                for (int i = 0; i < S::TAPS; i++)
                    across[i] = row.value(i * S::CHANNELS + c);
                down[c][j] = wpx_interpolate(across, S::TAPS, x.fraction, S::TYPE);
            }
        }
#pragma unroll
        for (int c = 0; c < S::CHANNELS; c++) {
            float value = wpx_interpolate(down[c], S::TAPS, y.fraction, S::TYPE);
            pixel.samples[c] =
                S::TYPE == WPX_TYPE_F32 ? __float_as_uint(value) : wpx_round_sample(value, S::TYPE);
        }
    }
    return pixel;
}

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
    if constexpr (BYTES > 1) {
        if (job.dst_misalignment % BYTES) {
            store_rows<(BYTES > S::SAMPLE_BYTES ? S::SAMPLE_BYTES : 1)>(job, to, pixels);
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
    if (job.warp.swirl.style == WPX_SWIRL_EXPONENTIAL) {
        swirl_positions<WPX_SWIRL_EXPONENTIAL>(job, x, y, at);
    } else if (job.warp.swirl.style == WPX_SWIRL_QUADRATIC) {
        swirl_positions<WPX_SWIRL_QUADRATIC>(job, x, y, at);
    } else if (job.warp.swirl.style == WPX_SWIRL_HYPERBOLIC) {
        swirl_positions<WPX_SWIRL_HYPERBOLIC>(job, x, y, at);
    } else if (job.maps_aligned && y + ROWS <= job.dst.height) {
        int column = x * job.map_x.channels * int(sizeof(float));
        const uint8_t *xs = wpx_row(&job.map_x, y) + column;
        const uint8_t *ys = wpx_row(&job.map_y, y) + column;
#pragma unroll
        for (int i = 0; i < ROWS; i++, xs += job.map_x.pitch, ys += job.map_y.pitch)
            at[i] = {*reinterpret_cast<const float *>(xs), *reinterpret_cast<const float *>(ys)};
    } else {
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            int row = min(y + i, job.dst.height - 1);
            at[i] = {wpx_map_value(&job.map_x, x, row), wpx_map_value(&job.map_y, x, row)};
        }
    }
}

// Makes up to S::BATCH pixels, from (x, y) down.
template <class S>
__device__ void make_batch(const Job &job, const uint8_t *image, int x, int y) {
    wpx_position at[S::BATCH];
    find_positions(job, x, y, at);
    const wpx_interior &in = job.interior;
    bool inside = y + S::BATCH <= job.dst.height;
#pragma unroll
    for (wpx_position p : at)
        inside &= (p.x >= in.left) & (p.x < in.right) & (p.y >= in.top) & (p.y < in.bottom);

    uint8_t *out = wpx_row(&job.dst, y) + x * S::PIXEL_BYTES;
    if (inside) {
        Pixel<S> pixels[S::BATCH];
#pragma unroll
        for (int i = 0; i < S::BATCH; i++)
            pixels[i] = sample_interior<S>(image, job.src.pitch, at[i]);
        store_rows<(S::PIXEL_BYTES & -S::PIXEL_BYTES)>(job, out, pixels);
        return;
    }
    wpx_frame src = job.src;
    src.type = S::TYPE;
    src.channels = S::CHANNELS;
#pragma unroll 1
    for (int rows = min(S::BATCH, job.dst.height - y); rows > 0; rows--, out += job.dst.pitch) {
        wpx_sample_at(&src, &job.warp.edge, S::TAPS, at[0].x, at[0].y, out);
        // Moving the rest up, unlike indexing, keeps them in registers.
#pragma unroll
        for (int i = 1; i < S::BATCH; i++)
            at[i - 1] = at[i];
    }
}

template <class S>
__global__ void __launch_bounds__(THREADS) warp_tiles(const __grid_constant__ Job job) {
    int x = int(blockIdx.x % job.tiles_across * TILE_WIDTH + threadIdx.x % TILE_WIDTH);
    int top = int(blockIdx.x / job.tiles_across * TILE_HEIGHT +
                  threadIdx.x / TILE_WIDTH * ROWS_PER_THREAD);
    int bottom = min(top + ROWS_PER_THREAD, job.dst.height);
    wpx::await_earlier_work();
    if (x >= job.dst.width)
        return;
    const uint8_t *image = wpx_row(&job.src, 0);
    asm("" : "+l"(image)); // or the compiler would find it again for each pixel
    __builtin_assume(__isGlobal(image));
#pragma unroll 1
    for (int y = top; y < bottom; y += S::BATCH)
        make_batch<S>(job, image, x, y);
}

using Kernel = void (*)(Job);

template <wpx_type TYPE, int CHANNELS>
Kernel kernel_for_taps(int taps) {
    return taps == WPX_NEAREST_TAPS  ? warp_tiles<Shape<TYPE, CHANNELS, WPX_NEAREST_TAPS>>
           : taps == WPX_LINEAR_TAPS ? warp_tiles<Shape<TYPE, CHANNELS, WPX_LINEAR_TAPS>>
                                     : warp_tiles<Shape<TYPE, CHANNELS, WPX_CUBIC_TAPS>>;
}

template <wpx_type TYPE>
Kernel kernel_for_channels(int channels, int taps) {
    const Kernel kernels[] = {kernel_for_taps<TYPE, 1>(taps), kernel_for_taps<TYPE, 2>(taps),
                              kernel_for_taps<TYPE, 3>(taps), kernel_for_taps<TYPE, 4>(taps)};
    return kernels[channels - 1];
}

Kernel kernel_for(const wpx_frame &src, int taps) {
    return src.type == WPX_TYPE_U8    ? kernel_for_channels<WPX_TYPE_U8>(src.channels, taps)
           : src.type == WPX_TYPE_U16 ? kernel_for_channels<WPX_TYPE_U16>(src.channels, taps)
                                      : kernel_for_channels<WPX_TYPE_F32>(src.channels, taps);
}

} // namespace

wpx_status wpx_warp_cuda(const wpx_task *task) {
    const wpx_warp_job work = wpx_warp_job_of(task);
    Job job = {
        work, uint32_t(wpx_divide_up(work.dst.width, TILE_WIDTH)), wpx_row_address_bits(&work.dst),
        (wpx_row_address_bits(&work.map_x) | wpx_row_address_bits(&work.map_y)) % sizeof(float) ==
            0};
    int64_t tiles = job.tiles_across * wpx_divide_up(job.dst.height, TILE_HEIGHT);
    return wpx::launch(task, kernel_for(job.src, job.warp.taps), tiles, THREADS, 0, job);
}
