/* Sharpen and convolve promise integer results within 1 at any gain. Pictures with transparency or
 * missing samples are mixed in floats, which a high gain would show. For the pixels where it could,
 * this makes the sums again in doubles. */
#ifndef WPX_MEANING_EXACT_H
#define WPX_MEANING_EXACT_H

#include "meaning/mixers.h"

/* A mixer's weights, applied to each channel's weighted samples and to their weights. */
typedef struct pixel_sums {
    double samples[4];
    double weights[4]; /* for a difference, of the hidden pixels */
} pixel_sums;

/* Sets self->exact, for the caller to free, if the mixer has that promise to keep. */
wpx_status prepare_exact(mixing *self);

/* Whether a result could be off by more than 1, if it magnifies the sums' errors by `gain`. */
static inline bool needs_doubles(const mixing *self, double gain) {
    return self->exact && self->float_error * fabs(gain) > 0.5;
}

/* Quickest row by row. */
pixel_sums sum_in_doubles(const mixing *self, int32_t x, int32_t y);

#endif
