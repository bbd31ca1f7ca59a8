/* The banded matrices of the tensor-core kernel, as tables that travel with its launch.
 *
 * Every row of a banded matrix is the same string of taps, shifted. So one padded string describes
 * the whole matrix. The kernel makes it into a word, a matrix register's four taps, for each shift.
 */
#ifndef WPX_OPS_SEPARABLE_TENSOR_LAYOUT_H
#define WPX_OPS_SEPARABLE_TENSOR_LAYOUT_H

#include "pixel/portable.h"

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

/* The kernels that are compiled, as (bytes of a sample, sharpens, windows, groups). A filter takes
 * the first that holds it. They fit the square filters of 1 to 4 channels. */
/* clang-format off */
#define WPX_TENSOR_SHAPES(X) \
    X(1, true, 2, 2) X(1, true, 3, 2) X(1, true, 5, 3) \
    X(1, false, 2, 2) X(1, false, 3, 2) \
    X(1, false, 2, 3) X(1, false, 4, 3) X(1, false, 5, 3) \
    X(1, false, 3, 5) X(1, false, 5, 5) X(1, false, 7, 5) X(1, false, 9, 5) \
    X(1, false, 5, 9) X(1, false, 9, 9) X(1, false, 13, 9) X(1, false, 17, 9) \
    X(2, false, 2, 2) X(2, false, 4, 2) X(2, false, 5, 2) \
    X(2, false, 4, 3) X(2, false, 9, 3) \
    X(2, false, 5, 5) X(2, false, 13, 5) X(2, false, 17, 5) \
    X(2, false, 9, 9) X(2, false, 17, 9) X(2, false, 33, 9)
/* clang-format on */

typedef struct wpx_tensor_layout {
    int32_t shape;       /* its place in WPX_TENSOR_SHAPES */
    int32_t result_byte; /* of the final sum */
    /* The taps along a row lie a pixel apart, with the centre one a window and a halo from the
     * start. Those down a column start a group into their table. For 16-bit taps, each of the two
     * tables is one of low bytes and then one of high bytes. */
    uint8_t taps[WPX_TENSOR_ROW_WORDS(WPX_TENSOR_MAX_WINDOWS) +
                 2 * WPX_TENSOR_COLUMN_WORDS(WPX_TENSOR_MAX_GROUPS) + WPX_TENSOR_TAIL_BYTES];
} wpx_tensor_layout;

struct wpx_separable;

/* Fills a zeroed layout from fixed-point taps. False if they reach too far for the kernel. */
bool wpx_tensor_lay_out(const struct wpx_separable *filter, int32_t channels,
                        wpx_tensor_layout *layout);

#endif
