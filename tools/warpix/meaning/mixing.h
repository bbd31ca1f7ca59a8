/* One call of a filter or a warp. Its wpx_mix says all that missing samples need to know of it. */
#ifndef WPX_MEANING_MIXING_H
#define WPX_MEANING_MIXING_H

#include "meaning/steps.h"

typedef struct mixing {
    meaning_call *call;
    const wpx_step *step;
    const wpx_mix *mix;
    scratch scratch;
    mirror src;  /* only where samples are missing */
    int bands;   /* the channels before alpha */
    bool weighs; /* by alpha */
    mark missing;
    double outside[4];
} mixing;

/* How much a sample counts in a mean. */
static inline double weight_of(const mixing *self, const double *pixel, int channel,
                               double opaque) {
    if (channel == self->bands)
        return 1;
    if (is_missing(self->missing, pixel[channel]))
        return 0;
    return self->weighs ? opacity_of(pixel[self->bands], opaque) : 1;
}

/* The step with another value outside, in *params. */
wpx_step with_outside(const mixing *self, const double outside[4], wpx_any_params *params);

/* nodata.c: the mean of the valid samples alone. */
wpx_status leave_out_missing(mixing *self);

/* nodata.c: marks the finished results that a missing sample has reached. */
wpx_status spread_mark(mixing *self, sample_grid result);

#endif
