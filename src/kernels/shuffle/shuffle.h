/* The mechanism under split, merge, reorder and fill: each output channel is a copy of an input
 * channel, or a constant. Samples are only bits here, so kernels know their width and no more.
 *
 * Each side is one interleaved image or several planes, and its channels are numbered through. */
#ifndef WPX_KERNELS_SHUFFLE_SHUFFLE_H
#define WPX_KERNELS_SHUFFLE_SHUFFLE_H

#include "kernels/rows.h"

enum {
    WPX_CONSTANT_CHANNEL = -1
};

typedef struct wpx_routes {
    int32_t inputs; /* channels; none for a fill */
    int32_t outputs;
    int32_t from[WPX_MAX_CHANNELS];      /* an input, or WPX_CONSTANT_CHANNEL */
    uint32_t constant[WPX_MAX_CHANNELS]; /* the sample, repeated to fill a word; otherwise 0 */
} wpx_routes;

typedef struct wpx_shuffle {
    wpx_stage stage;
    wpx_routes routes;
} wpx_shuffle;

/* Each output is the input of its own number, or opaque where there is none. */
WPX_EXTERN wpx_routes wpx_straight_routes(int32_t inputs, int32_t outputs, wpx_type type);

WPX_EXTERN void wpx_route_constant(wpx_routes *routes, int32_t output, wpx_type type, float value);

/* Of the request's frames, only the width is read. */
wpx_status wpx_plan_shuffle(const wpx_request *request, wpx_type type, const wpx_routes *routes,
                            wpx_stage **stage);

void wpx_shuffle_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_shuffle_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_fill_cuda(const wpx_task *task);

static inline const wpx_routes *wpx_routes_of(const wpx_task *task) {
    return &((const wpx_shuffle *)task->stage)->routes;
}

#endif
