// The two passes of the tensor kernel over 8-bit samples. The sums between them are a plane of low
// bytes and one of high bytes.
#pragma once

#include "cuda/mma.cuh"
#include "ops/filter/pack.cuh"
#include "ops/separable/tensor_layout.h"

namespace wpx::u8 {

constexpr int WINDOW = WPX_TENSOR_WINDOW;
constexpr int GROUP = WPX_TENSOR_GROUP;

// One group of rows after the first pass. Register n holds four rows of the warp's column
// 8 * (g / 2) + 2n + g % 2: an order that leaves each lane eight neighbouring results at the end.
struct Sums {
    uint32_t low[4], high[4];
};

// A multiply, since byte permutes alone would keep one pipeline busy and leave another idle.
__device__ inline uint32_t join_halves(uint32_t low, uint32_t high) {
    return high * 65536 + low;
}

// This lane's part of the matrix that filters along a row.
template <int WINDOWS>
struct RowFilter {
    uint2 a[2][WINDOWS][2];

    // Volatile, or words that appear twice would share a register and be copied at every step. The
    // longest filter has no registers to spare for that.
    using Word = std::conditional_t<(WINDOWS > 13), uint32_t, volatile uint32_t>;

    __device__ RowFilter(const Word *words, int g, int t) {
        words += WINDOW + 8 * t - 8 * (g / 2) - g % 2;
#pragma unroll
        for (int half = 0; half < 2; half++)
#pragma unroll
            for (int w = 0; w < WINDOWS; w++)
#pragma unroll
                for (int k = 0; k < 2; k++) {
                    const Word *word = words + WINDOW * w + 4 * k - 4 * half;
                    a[half][w][k] = {word[0], word[-2]};
                }
    }

    // `bytes` is this lane's eight bytes of the group's row g.
    __device__ Sums apply(const uint8_t *bytes, int pitch) const {
        int sum[2][2][4] = {};
#pragma unroll
        for (int w = 0; w < WINDOWS; w++)
#pragma unroll
            for (int rows = 0; rows < 2; rows++) {
                uint2 b = *reinterpret_cast<const uint2 *>(bytes + 8 * rows * pitch + WINDOW * w);
#pragma unroll
                for (int half = 0; half < 2; half++)
                    multiply_add(sum[half][rows], a[half][w][0], b.x, a[half][w][1], b.y);
            }
        Sums sums;
#pragma unroll
        for (int n = 0; n < 4; n++) {
            const int *upper = sum[n / 2][0] + 2 * (n % 2), *lower = sum[n / 2][1] + 2 * (n % 2);
            uint32_t first = join_halves(upper[0], upper[1]);
            uint32_t second = join_halves(lower[0], lower[1]);
            sums.low[n] = __byte_perm(first, second, 0x6420);
            sums.high[n] = __byte_perm(first, second, 0x7531);
        }
        return sums;
    }
};

// This lane's part of the matrix that filters down a column.
template <int GROUPS>
struct ColumnFilter {
    uint2 a[GROUPS];
    int rounding;
    uint32_t result_bytes;

    __device__ ColumnFilter(const uint32_t *words, int g, int t, int result_byte)
        : rounding((1 << 8 * result_byte) / 2), result_bytes(0x40 + 0x11 * result_byte) {
        words += GROUP + 2 * t - g;
#pragma unroll
        for (int i = 0; i < GROUPS; i++)
            a[i] = {words[GROUP * i], words[GROUP * i - 8]};
    }

    // As `apply` below, but finished as in wpx_sharpen_fixed. `centres` holds the source's own
    // bytes.
    __device__ void sharpen(const Sums (&sums)[GROUPS], const uint2 (&centres)[2], float gain,
                            uint8_t *bytes, int pitch) const {
        float sharp[2][2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            uint32_t centre[4]; // as floats, with the rounder added
            multiply_add_each(sum, a, [&](int i) { return sums[i].high[n]; });
#pragma unroll
            for (int i = 0; i < 4; i++) {
                centre[i] = __byte_perm(n < 2 ? centres[i / 2].x : centres[i / 2].y,
                                        WPX_ROUNDER_BITS, 0x7650 + n % 2 * 2 + i % 2);
                sum[i] =
                    int(unsigned(sum[i]) * 256 - centre[i] * 65536); // the rounder overflows away
            }
            multiply_add_each(sum, a, [&](int i) { return sums[i].low[n]; });
#pragma unroll
            for (int i = 0; i < 4; i++)
                sharp[i / 2][n / 2][n % 2 * 2 + i % 2] =
                    fmaf(float(sum[i]), gain, __uint_as_float(centre[i]));
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {pack_rounded(sharp[rows][0]),
                                                                    pack_rounded(sharp[rows][1])};
    }

    // Writes this lane's eight bytes of rows g and g + 8.
    __device__ void apply(const Sums (&sums)[GROUPS], uint8_t *bytes, int pitch) const {
        uint32_t pairs[2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            multiply_add_each(sum, a, [&](int i) { return sums[i].high[n]; });
#pragma unroll
            for (int &value : sum)
                value = value * 256 + rounding;
            multiply_add_each(sum, a, [&](int i) { return sums[i].low[n]; });
            pairs[0][n] = __byte_perm(sum[0], sum[1], result_bytes);
            pairs[1][n] = __byte_perm(sum[2], sum[3], result_bytes);
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {
                __byte_perm(pairs[rows][0], pairs[rows][1], 0x5410),
                __byte_perm(pairs[rows][2], pairs[rows][3], 0x5410)};
    }
};

} // namespace wpx::u8
