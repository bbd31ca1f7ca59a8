// The two passes of the tensor kernel over 16-bit samples: long multiplication in bytes. Samples
// and taps are two planes of bytes, and the sums between the passes are four.
#pragma once

#include "cuda/mma.cuh"
#include "kernels/separable/tensor_layout.h"

namespace wpx::u16 {

constexpr int WINDOW = WPX_TENSOR_WINDOW / 2; // in samples
constexpr int GROUP = WPX_TENSOR_GROUP;

// One group of rows after the first pass. planes[n][p] holds byte p of four rows of the warp's
// column 4 * (g / 2) + 2n + g % 2, which leaves each lane four neighbouring results at the end.
struct Sums {
    uint32_t planes[2][4];
};

__device__ inline void split_into_planes(const uint32_t (&words)[4], uint32_t (&planes)[4]) {
#pragma unroll
    for (int half = 0; half < 2; half++) {
        uint32_t first = __byte_perm(words[0], words[1], 0x5140 + 0x2222 * half);
        uint32_t second = __byte_perm(words[2], words[3], 0x5140 + 0x2222 * half);
        planes[2 * half] = __byte_perm(first, second, 0x5410);
        planes[2 * half + 1] = __byte_perm(first, second, 0x7632);
    }
}

// This lane's part of the matrices that filter along a row.
template <int WINDOWS>
struct RowFilter {
    uint2 low[WINDOWS], high[WINDOWS];

    __device__ RowFilter(const uint32_t *words, int g, int t) {
        words += WINDOW + 4 * t - 4 * (g / 2) - g % 2;
#pragma unroll
        for (int w = 0; w < WINDOWS; w++, words += WINDOW) {
            const uint32_t *upper = words + WPX_TENSOR_ROW_WORDS(WINDOWS) / 2;
            low[w] = {words[0], words[-2]};
            high[w] = {upper[0], upper[-2]};
        }
    }

    // `bytes` is this lane's four samples of the group's row g.
    __device__ Sums apply(const uint8_t *bytes, int pitch,
                          const wpx_tensor_scales & /*unused*/) const {
        uint32_t sums[2][4];
#pragma unroll
        for (int rows = 0; rows < 2; rows++) {
            int digits[3][4] = {};
            const auto *samples = reinterpret_cast<const uint2 *>(bytes + 8 * rows * pitch);
#pragma unroll
            for (int byte = 0; byte < 2; byte++) {
                auto plane = [&](int w) {
                    return __byte_perm(samples[4 * w].x, samples[4 * w].y, 0x6420 + 0x1111 * byte);
                };
                multiply_add_each(digits[byte], low, plane);
                multiply_add_each(digits[byte + 1], high, plane);
            }
#pragma unroll
            for (int i = 0; i < 4; i++)
                sums[i / 2][2 * rows + i % 2] =
                    (unsigned(digits[2][i]) * 256 + digits[1][i]) * 256 + digits[0][i];
        }
        Sums result;
        split_into_planes(sums[0], result.planes[0]);
        split_into_planes(sums[1], result.planes[1]);
        return result;
    }
};

// This lane's part of the matrices that filter down a column.
template <int GROUPS>
struct ColumnFilter {
    uint2 low[GROUPS], high[GROUPS];
    uint32_t rounding; // in 256s
    uint32_t result_bytes;

    __device__ ColumnFilter(const uint32_t *words, int g, int t, const wpx_tensor_scales &scales)
        : rounding(128 << 8 * scales.result_byte),
          result_bytes(0x5410 + 0x1111 * scales.result_byte) {
        words += GROUP + 2 * t - g;
#pragma unroll
        for (int i = 0; i < GROUPS; i++, words += GROUP) {
            const uint32_t *upper = words + WPX_TENSOR_COLUMN_WORDS(GROUPS);
            low[i] = {words[0], words[-8]};
            high[i] = {upper[0], upper[-8]};
        }
    }

    // sum += the products that count 256^digit times.
    __device__ void add_digit(int (&sum)[4], const Sums (&sums)[GROUPS], int n, int digit) const {
        if (digit < 4)
            multiply_add_each(sum, low, [&](int i) { return sums[i].planes[n][digit]; });
        if (digit > 0)
            multiply_add_each(sum, high, [&](int i) { return sums[i].planes[n][digit - 1]; });
    }

    // Writes this lane's four samples of rows g and g + 8. The top 32 bits of a 48-bit total are
    // gathered in its middle digit, from above and from below.
    __device__ void apply(const Sums (&sums)[GROUPS], const wpx_tensor_scales & /*unused*/,
                          uint8_t *bytes, int pitch) const {
        uint32_t pairs[2][2];
#pragma unroll
        for (int n = 0; n < 2; n++) {
            int above[4] = {}, below[4] = {}, total[4];
            add_digit(above, sums, n, 4);
            add_digit(below, sums, n, 0);
#pragma unroll
            for (int i = 0; i < 4; i++) {
                above[i] *= 256;
                below[i] = int(unsigned(below[i]) / 256 + rounding);
            }
            add_digit(above, sums, n, 3);
            add_digit(below, sums, n, 1);
#pragma unroll
            for (int i = 0; i < 4; i++)
                total[i] = int(unsigned(above[i]) * 256 + unsigned(below[i]) / 256);
            add_digit(total, sums, n, 2);
            pairs[0][n] = __byte_perm(total[0], total[1], result_bytes);
            pairs[1][n] = __byte_perm(total[2], total[3], result_bytes);
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {pairs[rows][0], pairs[rows][1]};
    }
};

} // namespace wpx::u16
