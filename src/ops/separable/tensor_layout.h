/* The banded matrices of the tensor-core kernel, as tables that travel with its launch.
 *
 * Every row of a banded matrix is the same string of taps, shifted. So one table word for each
 * shift, holding the four taps that a matrix register takes, describes the whole matrix. */
#ifndef WPX_OPS_SEPARABLE_TENSOR_LAYOUT_H
#define WPX_OPS_SEPARABLE_TENSOR_LAYOUT_H

#include "pixel/portable.h"

enum {
    WPX_TENSOR_WINDOW = 32, /* bytes of a row that one product reads, and that a warp makes */
    WPX_TENSOR_GROUP = 16,  /* rows that one product makes */
    WPX_TENSOR_MAX_WINDOWS = 9,
    WPX_TENSOR_MAX_GROUPS = 5
};

#define WPX_TENSOR_ROW_WORDS(windows) (WPX_TENSOR_WINDOW * ((windows) + 1))
#define WPX_TENSOR_COLUMN_WORDS(groups) (WPX_TENSOR_GROUP * ((groups) + 1))
#define WPX_TENSOR_HALO(windows) (WPX_TENSOR_WINDOW / 2 * ((windows)-1))

typedef struct wpx_tensor_layout {
    int32_t windows;     /* of input under one window of output */
    int32_t groups;      /* of input rows under one group of output */
    int32_t result_byte; /* of the final sum */
    /* Along a row, word WINDOW + d weighs the input bytes d to d + 3 after an output, counted from
     * the start of its halo. Then down a column, word GROUP + d weighs rows d, d + 1, d + 8 and
     * d + 9: those that one lane holds after the first product. */
    uint32_t words[WPX_TENSOR_ROW_WORDS(WPX_TENSOR_MAX_WINDOWS) +
                   WPX_TENSOR_COLUMN_WORDS(WPX_TENSOR_MAX_GROUPS)];
} wpx_tensor_layout;

struct wpx_separable;

/* Fills a zeroed layout from 8-bit taps. False if they reach too far for the kernel. */
bool wpx_tensor_lay_out(const struct wpx_separable *filter, int32_t channels,
                        wpx_tensor_layout *layout);

#endif
