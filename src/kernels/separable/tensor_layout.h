/* The banded matrices of the tensor-core kernel, as tables that travel with its launch.
 *
 * Every row of a banded matrix is the same string of taps, shifted. So one padded string describes
 * the whole matrix. The kernel makes it into a word, a matrix register's four taps, for each shift.
 */
#ifndef WPX_KERNELS_SEPARABLE_TENSOR_LAYOUT_H
#define WPX_KERNELS_SEPARABLE_TENSOR_LAYOUT_H

#include "base/portable.h"

enum {
    WPX_TENSOR_WINDOW = 32, /* bytes of a row that one product reads, and that a warp makes */
    WPX_TENSOR_GROUP = 16,  /* rows that one product makes */
    WPX_TENSOR_MAX_WINDOWS = 33,
    WPX_TENSOR_MAX_GROUPS = 9,
    WPX_TENSOR_TAIL_BYTES = 16 /* zeros that the last words reach into */
};

#define WPX_TENSOR_ROW_WORDS(windows) (WPX_TENSOR_WINDOW * ((windows) + 1))
#define WPX_TENSOR_COLUMN_WORDS(groups) (WPX_TENSOR_GROUP * ((groups) + 1))
#define WPX_TENSOR_HALO(windows) (WPX_TENSOR_WINDOW / 2 * ((windows)-1))

/* The kernels that are compiled, as (kind of taps, sharpens, windows, groups). A filter takes the
 * first that holds it, and byte taps also fit a kernel for fine ones. The shapes fit the square
 * filters of 1 to 4 channels. */
/* clang-format off */
#define WPX_TENSOR_SHAPES(X) \
    X(BYTES, true, 2, 2) X(BYTES, true, 3, 2) \
    X(FINE, true, 2, 2) X(FINE, true, 3, 2) X(FINE, true, 3, 3) X(FINE, true, 5, 3) \
    X(FINER, true, 2, 2) X(FINER, true, 3, 3) X(FINER, true, 5, 3) \
    X(BYTES, false, 2, 2) X(BYTES, false, 3, 2) \
    X(BYTES, false, 2, 3) X(BYTES, false, 4, 3) X(BYTES, false, 5, 3) \
    X(FINE, false, 3, 4) X(FINE, false, 5, 4) X(FINE, false, 6, 4) \
    X(FINE, false, 3, 5) X(FINE, false, 7, 5) X(FINE, false, 9, 5) \
    X(FINE, false, 4, 7) X(FINE, false, 5, 9) X(FINE, false, 10, 7) \
    X(FINE, false, 13, 9) X(FINE, false, 17, 9) \
    X(WORDS, false, 2, 2) X(WORDS, false, 4, 2) X(WORDS, false, 5, 2) \
    X(WORDS, false, 4, 3) X(WORDS, false, 9, 3) \
    X(WORDS, false, 5, 5) X(WORDS, false, 13, 5) X(WORDS, false, 17, 5) \
    X(WORDS, false, 9, 9) X(WORDS, false, 17, 9) X(WORDS, false, 33, 9)
/* clang-format on */

/* The shapes that also take lists and epilogues. Beside a longer filter, a launch costs little. */
#define WPX_TENSOR_IS_GENERAL(kind, groups) ((kind) != WPX_TAPS_WORDS && (groups) <= 5)
/* Those of them whose epilogue may change the format. */
#define WPX_TENSOR_CONVERTS(kind, sharpens, groups)                                                \
    ((kind) != WPX_TAPS_WORDS && (groups) <= ((sharpens) ? 2 : 3))

/* How the kernel makes samples of its sums. */
typedef struct wpx_tensor_scales {
    /* Where a result lies in its final sum. A kernel for fine taps multiplies that sum so that the
     * result is its top byte, and a row's sum so that the top half is what it keeps. */
    int32_t result_byte;
    uint32_t result_factor;
    uint32_t row_factor;
    /* Sharpening takes the centre sample from its blur. The sample has had WPX_ROUNDER added, which
     * `rounder_units` puts back. Both are multiples of wpx_finish's unit, modulo 2^32. */
    uint32_t minus_unit;
    uint32_t rounder_units;
    float gain;
} wpx_tensor_scales;

typedef struct wpx_tensor_layout {
    int32_t shape; /* its place in WPX_TENSOR_SHAPES */
    bool is_general;
    bool converts;
    wpx_tensor_scales scales;
    /* The taps along a row lie a pixel apart, with the centre one a window and a halo from the
     * start. Those down a column start a group into their table. A table of 16-bit taps is one
     * of their low bytes and then one of their high bytes. */
    uint8_t taps[WPX_TENSOR_ROW_WORDS(WPX_TENSOR_MAX_WINDOWS) +
                 2 * WPX_TENSOR_COLUMN_WORDS(WPX_TENSOR_MAX_GROUPS) + WPX_TENSOR_TAIL_BYTES];
} wpx_tensor_layout;

struct wpx_separable;

/* Fills a zeroed layout from fixed-point taps, with `spare` more bytes of halo than they need.
 * False if they reach too far for the kernel. */
bool wpx_tensor_lay_out(const struct wpx_separable *filter, int32_t channels, int32_t spare,
                        wpx_tensor_layout *layout);

#endif
