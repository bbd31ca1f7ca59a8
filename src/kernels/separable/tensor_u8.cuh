// The two passes of the tensor kernel over 8-bit samples. The sums between them are a plane of low
// bytes and one of high bytes. With FINE taps, so are the taps down a column.
#pragma once

#include "cuda/mma.cuh"
#include "kernels/filter/pack.cuh"
#include "kernels/separable/tensor_layout.h"

namespace wpx::u8 {

constexpr int WINDOW = WPX_TENSOR_WINDOW;
constexpr int GROUP = WPX_TENSOR_GROUP;

// One group of rows after the first pass. Register n holds four rows of the warp's column
// 8 * (g / 2) + 2n + g % 2: an order that leaves each lane eight neighbouring results at the end.
struct Sums {
    uint32_t low[4], high[4];
};

// Two sums of a row as 16 bits each. It multiplies, since shifts and byte permutes alone would keep
// one pipeline busy and leave another idle.
template <bool FINE>
__device__ uint32_t join_halves(uint32_t low, uint32_t high, uint32_t factor) {
    return FINE ? __byte_perm(low * factor, high * factor, 0x7632) : high * 65536 + low;
}

// This lane's part of the matrix that filters along a row.
template <int WINDOWS, bool FINE, int TAP_BYTES>
struct RowFilter {
    uint2 a[TAP_BYTES][2][WINDOWS][2];

    // Volatile, or words that appear twice would share a register and be copied at every step. The
    // longest filter has no registers to spare for that.
    using Word = std::conditional_t<(WINDOWS > 13), uint32_t, volatile uint32_t>;

    __device__ RowFilter(const Word *words, int g, int t) {
        words += WINDOW + 8 * t - 8 * (g / 2) - g % 2;
#pragma unroll
        for (int byte = 0; byte < TAP_BYTES; byte++, words += WPX_TENSOR_ROW_WORDS(WINDOWS))
#pragma unroll
            for (int half = 0; half < 2; half++)
#pragma unroll
                for (int w = 0; w < WINDOWS; w++)
#pragma unroll
                    for (int k = 0; k < 2; k++) {
                        const Word *word = words + WINDOW * w + 4 * k - 4 * half;
                        a[byte][half][w][k] = {word[0], word[-2]};
                    }
    }

    // The same, but the window's result in each column is that of the column shift(column) from it.
    template <class Shift>
    __device__ RowFilter(const Word *words, int g, int t, Shift shift) {
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int column = 8 * (g / 2) + 2 * n + g % 2;
            int first = WINDOW + 8 * t - column - shift(column);
#pragma unroll
            for (int i = 0; i < TAP_BYTES * WINDOWS * 2; i++) {
                int byte = i / 2 / WINDOWS, w = i / 2 % WINDOWS, k = i % 2;
                int at = w || k ? first + WINDOW * w + 4 * k : max(first, 0); // word 0 is zeros
                uint2 &pair = a[byte][n / 2][w][k];
                (n % 2 ? pair.y : pair.x) = words[byte * WPX_TENSOR_ROW_WORDS(WINDOWS) + at];
            }
        }
    }

    // sum += the products with one byte of the taps.
    __device__ void add_products(int (&sum)[2][2][4], int byte, const uint8_t *bytes,
                                 int pitch) const {
#pragma unroll
        for (int w = 0; w < WINDOWS; w++)
#pragma unroll
            for (int rows = 0; rows < 2; rows++) {
                uint2 b = *reinterpret_cast<const uint2 *>(bytes + 8 * rows * pitch + WINDOW * w);
#pragma unroll
                for (int half = 0; half < 2; half++)
                    multiply_add(sum[half][rows], a[byte][half][w][0], b.x, a[byte][half][w][1],
                                 b.y);
            }
    }

    // `bytes` is this lane's eight bytes of the group's row g.
    __device__ Sums apply(const uint8_t *bytes, int pitch, const wpx_tensor_scales &scales) const {
        int sum[2][2][4] = {};
        if constexpr (TAP_BYTES == 2) {
            add_products(sum, 1, bytes, pitch);
#pragma unroll
            for (int i = 0; i < 16; i++)
                sum[i / 8][i / 4 % 2][i % 4] *= 256;
        }
        add_products(sum, 0, bytes, pitch);
        Sums sums;
#pragma unroll
        for (int n = 0; n < 4; n++) {
            const int *upper = sum[n / 2][0] + 2 * (n % 2), *lower = sum[n / 2][1] + 2 * (n % 2);
            uint32_t first = join_halves<FINE>(upper[0], upper[1], scales.row_factor);
            uint32_t second = join_halves<FINE>(lower[0], lower[1], scales.row_factor);
            sums.low[n] = __byte_perm(first, second, 0x6420);
            sums.high[n] = __byte_perm(first, second, 0x7531);
        }
        return sums;
    }
};

// This lane's part of the matrix that filters down a column.
template <int GROUPS, bool FINE>
struct ColumnFilter {
    static constexpr int TAP_BYTES = FINE ? 2 : 1;
    uint2 a[TAP_BYTES][GROUPS];
    uint32_t rounding;
    uint32_t result_bytes;

    __device__ ColumnFilter(const uint32_t *words, int g, int t, const wpx_tensor_scales &scales)
        : rounding(FINE ? -scales.minus_unit / 2 : (1 << 8 * scales.result_byte) / 2),
          result_bytes(0x40 + 0x11 * (FINE ? 3 : scales.result_byte)) {
        words += GROUP + 2 * t - g;
#pragma unroll
        for (int byte = 0; byte < TAP_BYTES; byte++, words += WPX_TENSOR_COLUMN_WORDS(GROUPS))
#pragma unroll
            for (int i = 0; i < GROUPS; i++)
                a[byte][i] = {words[GROUP * i], words[GROUP * i - 8]};
    }

    // sum[i] = start(i) + the whole sum of register n's column, by long multiplication in bytes.
    template <class Start>
    __device__ void add_up(int (&sum)[4], const Sums (&sums)[GROUPS], int n, Start start) const {
        auto high = [&](int i) { return sums[i].high[n]; };
        auto low = [&](int i) { return sums[i].low[n]; };
        if constexpr (FINE) {
            multiply_add_each(sum, a[1], high);
#pragma unroll
            for (int &value : sum)
                value = int(unsigned(value) * 256);
            multiply_add_each(sum, a[1], low);
        }
        multiply_add_each(sum, a[0], high);
#pragma unroll
        for (int i = 0; i < 4; i++)
            sum[i] = int(unsigned(sum[i]) * 256 + start(i));
        multiply_add_each(sum, a[0], low);
    }

    // As `apply` below, but finished as in wpx_finish_fixed. `centres` holds the source's own
    // bytes.
    __device__ void sharpen(const Sums (&sums)[GROUPS], const uint2 (&centres)[2],
                            const wpx_tensor_scales &scales, uint8_t *bytes, int pitch) const {
        float sharp[2][2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            uint32_t centre[4]; // as floats, with the rounder added
#pragma unroll
            for (int i = 0; i < 4; i++)
                centre[i] = __byte_perm(n < 2 ? centres[i / 2].x : centres[i / 2].y,
                                        WPX_ROUNDER_BITS, 0x7650 + n % 2 * 2 + i % 2);
            add_up(sum, sums, n,
                   [&](int i) { return centre[i] * scales.minus_unit + scales.rounder_units; });
#pragma unroll
            for (int i = 0; i < 4; i++)
                sharp[i / 2][n / 2][n % 2 * 2 + i % 2] =
                    fmaf(float(sum[i]), scales.gain, __uint_as_float(centre[i]));
        }
#pragma unroll
        for (int rows = 0; rows < 2; rows++)
            *reinterpret_cast<uint2 *>(bytes + 8 * rows * pitch) = {pack_rounded(sharp[rows][0]),
                                                                    pack_rounded(sharp[rows][1])};
    }

    // Writes this lane's eight bytes of rows g and g + 8.
    __device__ void apply(const Sums (&sums)[GROUPS], const wpx_tensor_scales &scales,
                          uint8_t *bytes, int pitch) const {
        uint32_t pairs[2][4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            int sum[4] = {};
            add_up(sum, sums, n, [&](int) { return rounding; });
#pragma unroll
            for (int &value : sum)
                value = FINE ? int(unsigned(value) * scales.result_factor) : value;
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
