/* A filter that is one kernel down the columns and one along the rows. */
#ifndef WPX_KERNELS_SEPARABLE_SEPARABLE_H
#define WPX_KERNELS_SEPARABLE_SEPARABLE_H

#include "kernels/filter/filter.h"
#include "kernels/separable/tensor_layout.h"

/* Fixed-point taps are symmetric and not negative. */
typedef enum wpx_tap_kind {
    /* Any taps, in one order on every back end: columns first, in groups. */
    WPX_TAPS_FLOAT,
    /* For u8, with a sum of at most 257 on each axis. The sums are exact, so their order is free.
     */
    WPX_TAPS_BYTES,
    /* For u8. Rows come first, with taps of up to 255 each. Their sums are shifted to fit 16 bits,
     * and then go down the columns with taps of up to 32767. */
    WPX_TAPS_FINE,
    /* The same with taps of up to 16383 along the rows, for sharpening by a larger amount. */
    WPX_TAPS_FINER,
    /* For blurring u16, with a sum of 65536 on each axis. The sums are exact, and the last is cut
     * to its top 32 bits, which its rounding alone depends on. */
    WPX_TAPS_WORDS
} wpx_tap_kind;

static inline bool wpx_are_fine(wpx_tap_kind kind) {
    return kind == WPX_TAPS_FINE || kind == WPX_TAPS_FINER;
}

/* The most taps along an axis that the tensor kernel holds, with any number of channels. */
enum {
    WPX_MOST_FINE_TAPS = 129,
    WPX_MOST_FIXED_SHARPENING_TAPS = 33
};

typedef struct wpx_axis {
    const wpx_tap *taps;
    int32_t count;
    int32_t anchor; /* the tap that lies on the pixel being made */
} wpx_axis;

typedef struct wpx_separable {
    wpx_stage stage;
    wpx_tap_kind kind;
    wpx_axis x;
    wpx_axis y;        /* its taps follow x's in memory */
    int32_t row_shift; /* for fine taps */
    wpx_edge edge;
    wpx_finish finish;

    /* For the GPU kernels. */
    wpx_tap constant_column[WPX_MAX_CHANNELS]; /* the first pass over a column of the constant */
    int32_t band_rows;                         /* rows of first-pass sums that the scratch holds */
    wpx_tensor_layout tensor;
} wpx_separable;

/* A zeroed filter, with room for `tap_count` taps at wpx_separable_taps. */
wpx_status wpx_separable_alloc(const wpx_request *request, int32_t tap_count,
                               wpx_separable **filter);

static inline wpx_tap *wpx_separable_taps(wpx_separable *filter) {
    return (wpx_tap *)(filter + 1);
}

/* Completes a filter whose taps, edge and finish are set. */
void wpx_separable_choose_kernel(wpx_separable *filter, const wpx_request *request,
                                 const char *variant);

/* The reference's first pass for sample `index` of `rows`, one for each tap of y. A NULL row, or
 * NULL for them all, is the constant. */
wpx_tap wpx_separable_column(const wpx_separable *filter, wpx_type type, int32_t channels,
                             const uint8_t *const *rows, int32_t index);

/* The first pass of fine taps, for `column` of row `y`. The row may lie outside the image. */
WPX_INLINE uint32_t wpx_fine_row_sum(const wpx_frame *src, const wpx_edge *edge, const wpx_axis *x,
                                     int32_t row_shift, int32_t column, int32_t y) {
    const uint8_t *row = wpx_border_row(src, y, edge->border);
    int32_t first = column / src->channels - x->anchor;
    int32_t channel = column % src->channels;
    uint32_t sum = 0;
    for (int32_t k = 0; k < x->count; k++) {
        int32_t from = wpx_border_index(first + k, src->width, edge->border);
        sum += x->taps[k].fixed * (row && from != WPX_OUTSIDE ? row[from * src->channels + channel]
                                                              : edge->pixel[channel]);
    }
    return sum >> row_shift;
}

/* Each of these gives the filter a CPU kernel. */
void wpx_separable_use_reference(wpx_separable *filter, const wpx_request *request);
void wpx_separable_use_fine_reference(wpx_separable *filter, const wpx_request *request);
void wpx_separable_use_simd(wpx_separable *filter, const wpx_request *request);

WPX_EXTERN wpx_status wpx_separable_fine_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_two_pass(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_fused(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_tensor(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_general(const wpx_task *task);

#endif
