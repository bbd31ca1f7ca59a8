/* A filter that is one kernel down the columns and then one along the rows.
 *
 * Fixed-point taps are symmetric, not negative, and sum to 2^fraction_bits on each axis. Their sums
 * are exact, so a kernel may add them in any order, and are rounded once at the end.
 *
 * Float taps may be any, and have one order on every back end: columns first, in groups. */
#ifndef WPX_OPS_SEPARABLE_H
#define WPX_OPS_SEPARABLE_H

#include "ops/filter/filter.h"
#include "ops/separable/tensor_layout.h"

typedef struct wpx_axis {
    const wpx_tap *taps;
    int32_t count;
    int32_t anchor; /* the tap that lies on the pixel being made */
} wpx_axis;

typedef struct wpx_separable {
    wpx_plan plan;
    int32_t fraction_bits; /* 8 for u8, 16 for u16, or 0 for float taps */
    wpx_axis x;
    wpx_axis y; /* its taps follow x's in memory */
    wpx_edge edge;
    wpx_finish finish; /* 16-bit taps do not sharpen */

    /* For the GPU kernels. */
    wpx_tap constant_column[WPX_MAX_CHANNELS]; /* the first pass over a column of the constant */
    int32_t band_rows;                         /* rows of first-pass sums that the scratch holds */
    wpx_tensor_layout tensor;
} wpx_separable;

/* A zeroed filter, with room for `tap_count` taps at wpx_separable_taps. */
wpx_status wpx_separable_alloc(const char *operation, int32_t tap_count, wpx_separable **filter);

static inline wpx_tap *wpx_separable_taps(wpx_separable *filter) {
    return (wpx_tap *)(filter + 1);
}

/* Completes a filter whose taps, edge and finish are set. */
void wpx_separable_choose_kernel(wpx_separable *filter, const wpx_context *context,
                                 const wpx_image *src, const char *variant);

/* The reference's first pass for sample `index` of `rows`, one for each tap of y. A NULL row, or
 * NULL for them all, is the constant. */
wpx_tap wpx_separable_column(const wpx_separable *filter, wpx_type type, int32_t channels,
                             const uint8_t *const *rows, int32_t index);

WPX_EXTERN wpx_status wpx_separable_reference(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_two_pass(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_fused(const wpx_task *task);
WPX_EXTERN wpx_status wpx_separable_cuda_tensor(const wpx_task *task);

#endif
