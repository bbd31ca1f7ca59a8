/* What the separable and the 2-D filters share: taps, and how a sum becomes a sample. */
#ifndef WPX_KERNELS_FILTER_FILTER_H
#define WPX_KERNELS_FILTER_FILTER_H

#include "kernels/stage.h"
#include "pixel/border.h"
#include "pixel/sample.h"

enum {
    /* Float taps are added in groups of about this many. Each is a chain of fmaf from 0, and the
     * groups are added from the first. One long chain would drift past 1e-5. */
    WPX_TAP_GROUP = 64,
    /* The general GPU kernels work in tiles this high. */
    WPX_TILE_ROWS = 32,
    /* The fused ones hold a strip and up to this many more samples of each row. */
    WPX_FUSED_HALO_SAMPLES = 256
};

/* An integer result is within 1 of the exact one if it errs by less than a half before it is
 * rounded. This leaves room for the last few roundings, each of up to 1/512 near 65535. */
#define WPX_ALLOWED_ERROR 0.49

typedef union wpx_tap {
    uint32_t fixed; /* two's complement where it may be negative */
    float real;
} wpx_tap;

typedef struct wpx_finish {
    float bias; /* for float taps; -0 adds nothing, even to -0 */
    bool sharpens;
    float amount;
    /* For fixed-point taps: the sum that stands for one level. A blur's is a power of two. */
    int32_t unit;
} wpx_finish;

/* Says what a filter of that size and anchor reads. */
static inline void wpx_set_reach(wpx_stage *stage, const wpx_edge *edge, int32_t width,
                                 int32_t height, int32_t anchor_x, int32_t anchor_y) {
    wpx_reach reach = {anchor_x, width - 1 - anchor_x, anchor_y, height - 1 - anchor_y};
    stage->reach = reach;
    stage->wraps = edge->border == WPX_BORDER_WRAP && height > 1;
}

/* Chooses one of the GPU's fused kernels. They take halves, so this may narrow the edge's constant.
 */
void wpx_choose_fused(wpx_stage *stage, const wpx_request *request, wpx_gpu_kernel kernel,
                      const char *variant, wpx_edge *edge);

/* The `count_blocks` of the tensor kernels. */
WPX_EXTERN int64_t wpx_count_strip_blocks(wpx_task *task);

/* Whether tap `k` of an axis is the last of its group. */
static inline bool wpx_ends_tap_group(int32_t k, int32_t count) {
    return (k + 1) % WPX_TAP_GROUP == 0 || k + 1 == count;
}

#define WPX_NO_BIAS (-0.0f)

/* The result for float taps, before rounding. `centre` is the source's own sample. */
WPX_INLINE float wpx_finish_real(const wpx_finish *finish, float sum, float centre) {
    return finish->sharpens ? fmaf(finish->amount, centre - sum, centre) : sum + finish->bias;
}

/* What a fixed-point blur's excess over the source's sample is multiplied by. */
WPX_INLINE float wpx_sharpening_gain(const wpx_finish *finish) {
    return finish->amount / -(float)finish->unit;
}

/* The result for fixed-point taps, rounded once but not yet saturated. A blur rounds half up. */
WPX_INLINE float wpx_finish_fixed(const wpx_finish *finish, uint32_t blurred, uint32_t centre) {
    uint32_t unit = (uint32_t)finish->unit;
    if (!finish->sharpens) {
        uint32_t whole = (blurred + unit / 2) / unit;
        return (float)whole;
    }
    float excess = (float)(int32_t)(blurred - centre * unit);
    return fmaf(excess, wpx_sharpening_gain(finish), (float)centre + WPX_ROUNDER) - WPX_ROUNDER;
}

/* A weighted sum in either arithmetic, for the references. */
typedef struct wpx_sum {
    int64_t fixed;
    float group;
    float total;
} wpx_sum;

#define WPX_EMPTY_SUM ((wpx_sum){.total = WPX_NO_BIAS})

static inline void wpx_sum_add(wpx_sum *sum, bool fixed, wpx_tap tap, wpx_tap value,
                               bool ends_group) {
    if (fixed) {
        sum->fixed += (int64_t)(int32_t)tap.fixed * value.fixed;
        return;
    }
    sum->group = fmaf(tap.real, value.real, sum->group);
    if (ends_group) {
        sum->total += sum->group;
        sum->group = 0;
    }
}

/* Sample `index` of `row`, or of the constant if `row` is NULL, in either arithmetic. */
static inline wpx_tap wpx_tap_value(const wpx_edge *edge, const uint8_t *row, int32_t index,
                                    int32_t channel, wpx_type type, bool fixed) {
    wpx_tap value;
    value.real =
        row ? wpx_load_sample(row, index, type) : wpx_load_sample(edge->pixel, channel, type);
    if (fixed)
        value.fixed = (uint32_t)value.real;
    return value;
}

#endif
