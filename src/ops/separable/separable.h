/* A filter that is one kernel down the columns and then one along the rows.
 *
 * Fixed-point taps are symmetric, not negative, and sum to 2^fraction_bits on each axis. Their sums
 * are exact, so a kernel may add them in any order, and are rounded once at the end.
 *
 * Float taps have one order on every back end. Columns come first. Each group of WPX_TAP_GROUP taps
 * is a chain of fmaf from 0, and the groups are added from the first. One long chain would drift
 * past 1e-5. */
#ifndef WPX_OPS_SEPARABLE_H
#define WPX_OPS_SEPARABLE_H

#include "ops/plan.h"
#include "ops/separable/tensor_layout.h"
#include "pixel/border.h"

enum {
    WPX_TAP_GROUP = 64,
    /* The fused GPU kernel holds a tile and this many more samples of each row. */
    WPX_FUSED_HALO_SAMPLES = 120,
    /* The GPU kernels other than the tensor one work in tiles this high. */
    WPX_TILE_ROWS = 32
};

typedef union wpx_tap {
    uint32_t fixed;
    float real;
} wpx_tap;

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

/* Completes a filter whose taps and edge are set. */
void wpx_separable_choose_kernel(wpx_separable *filter, const wpx_context *context,
                                 const wpx_image *src);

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
