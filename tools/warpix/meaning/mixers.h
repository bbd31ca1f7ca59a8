/* A mixer is an operation that makes each pixel from several others: a filter or a warp. Each is
 * described here as far as alpha and nodata care, so that one piece of code serves them all. */
#ifndef WPX_MEANING_MIXERS_H
#define WPX_MEANING_MIXERS_H

#include "meaning/scratch.h"

/* A public operation with its parameters, but without a border. */
typedef struct pass {
    enum {
        PASS_BLUR,
        PASS_SHARPEN,
        PASS_CONVOLVE,
        PASS_SWIRL,
        PASS_REMAP
    } kind;
    union {
        wpx_blur_params blur;
        wpx_sharpen_params sharpen;
        wpx_convolve_params convolve;
        wpx_swirl_params swirl;
        wpx_remap_params remap;
    };
    const wpx_image *maps;
} pass;

typedef enum mixer_kind {
    MIXER_AVERAGE,    /* gain * mean + bias, where no weight of the mean is negative */
    MIXER_SHARPEN,    /* sample + amount * (sample - mean) */
    MIXER_WARP,       /* the mean around a position */
    MIXER_DIFFERENCE, /* weights of both signs, as in a derivative, which make no mean */
} mixer_kind;

typedef struct mixer {
    mixer_kind kind;
    pass whole;   /* as it was asked for */
    pass weights; /* the mean; for a difference, the weights without the bias */
    /* For a warp, takes the nearest sample. For a difference, averages all that it reaches. */
    pass footprint;
    double gain;
    double bias;
    double amount;
    bool overshoots; /* a result may lie beyond the samples that it is made from */
    wpx_border border;
} mixer;

/* Whether the border's value can reach the result. */
bool uses_outside(const mixer *self, wpx_border border);

wpx_status run_pass(wpx_context *context, pass operation, const wpx_image *src,
                    const wpx_image *dst, wpx_border border, const double outside[4]);

/* One call of a mixer. */
typedef struct mixing {
    meaning_call *call;
    const mixer *mixer;
    scratch scratch;
    mirror src;
    int bands;   /* the channels before alpha */
    bool weighs; /* by alpha */
    mark missing;
    wpx_border border;
    double outside[4];
    struct exact_kernel *exact; /* see exact.h */
    double float_error;         /* of a result made from sums in floats, before any gain */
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

/* filter.c: chooses among the ways below, or the plain operation. */
wpx_status mix(meaning_call *call, const mixer *chosen, meaning_pixel outside);

/* filter.c: the operation as it was asked for. */
wpx_status run_plainly(mixing *self);

/* alpha.c: each pixel counts by how much of it shows. */
wpx_status weigh_by_alpha(mixing *self);

/* alpha.c: a difference, in which a hidden pixel has the colour of the one being made. Leaves the
 * result's alpha unset. */
wpx_status differ_without_hidden(mixing *self);

/* nodata.c: the mean of the valid samples alone. */
wpx_status leave_out_missing(mixing *self);

/* nodata.c: marks the finished results that a missing sample has reached. */
wpx_status spread_mark(mixing *self, sample_grid result);

#endif
