/* Mixing the pixels of a picture that has missing samples, by normalised convolution. Each sample
 * gets a weight, which is 0 if it is missing. The mean is taken of the weighted samples and of the
 * weights, and the quotient of the two results is the mean of the valid samples. */
#include <stdlib.h>

#include "common/failure.h"
#include "meaning/exact.h"

/* Cubic weights can cancel, which would magnify a quotient without bound. A linear warp whose
 * nearest sample is valid always has a quarter. */
#define LEAST_CUBIC_WEIGHT 0.2

/* The samples of a u8 image that says what is missing. */
enum {
    GAP_NONE,
    GAP_MARK,
    GAP_NAN
};

static int gap_of(mark missing, double sample) {
    if (isnan(sample))
        return GAP_NAN;
    return is_missing(missing, sample) ? GAP_MARK : GAP_NONE;
}

static bool is_cubic(const mixing *self) {
    return self->mix->interpolation == WPX_INTERPOLATION_CUBIC;
}

typedef enum pass {
    PASS_MEAN,
    PASS_FOOTPRINT /* a warp's nearest sample, or the plain mean of all that a filter reaches */
} pass;

static wpx_status run_filter(const mixing *self, pass wanted, const wpx_image *src,
                             const wpx_image *dst, const double outside[4]) {
    const wpx_mix *mix = self->mix;
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve),
                                  .width = mix->width,
                                  .height = mix->height,
                                  .anchor_x = WPX_GIVEN(mix->anchor_x),
                                  .anchor_y = WPX_GIVEN(mix->anchor_y),
                                  .border = mix->border};
    if (mix->uses_border_value)
        memcpy(params.border_value, outside, sizeof params.border_value);
    if (wanted == PASS_FOOTPRINT) {
        params.named = WPX_KERNEL_BOX;
    } else if (mix->separable) {
        params.weights_x = mix->weights;
        params.weights_y = mix->weights + mix->width;
    } else {
        params.weights = mix->weights;
    }
    return wpx_convolve(self->call->context, src, dst, &params);
}

static wpx_status run_pass(const mixing *self, pass wanted, const wpx_image *src,
                           const wpx_image *dst, const double outside[4]) {
    if (self->mix->weights)
        return run_filter(self, wanted, src, dst, outside);
    wpx_any_params params;
    wpx_step warp = with_outside(self, outside, &params);
    wpx_interpolation *interpolation = field_named(warp.operation, &params, "interpolation");
    if (interpolation && wanted == PASS_FOOTPRINT)
        *interpolation = WPX_INTERPOLATION_NEAREST;
    return wpx_step_run(self->call->context, &warp, src, dst);
}

/* Runs the footprint over the source's gaps, into a new image of that type. */
static wpx_status trace_gaps(mixing *self, wpx_type type, sample_grid *traced) {
    const meaning_call *call = self->call;
    sample_grid src = self->src.grid;
    mirror gaps;
    mirror result;
    wpx_image image;
    WPX_TRY(mirror_new_image(&self->scratch, call->src->image, WPX_TYPE_U8, &gaps));
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++)
            for (int c = 0; c < src.channels; c++)
                set_sample(gaps.grid, x, y, c, gap_of(self->missing, sample_at(src, x, y, c)));
    double outside[4] = {0};
    for (int c = 0; c < self->bands; c++)
        outside[c] = gap_of(self->missing, self->outside[c]);
    WPX_TRY(send_image(&self->scratch, &gaps));
    WPX_TRY(scratch_image(&self->scratch, call->dst->image, type, &image));
    WPX_TRY(run_pass(self, PASS_FOOTPRINT, &gaps.device, &image, outside));
    WPX_TRY(fetch_image(&self->scratch, &image, &result));
    *traced = result.grid;
    return WPX_OK;
}

wpx_status spread_mark(mixing *self, sample_grid result) {
    sample_grid reached;
    WPX_TRY(trace_gaps(self, WPX_TYPE_F32, &reached));
    for (int32_t y = 0; y < result.height; y++)
        for (int32_t x = 0; x < result.width; x++)
            for (int c = 0; c < self->bands; c++)
                if (sample_at(reached, x, y, c) > 0)
                    set_sample(result, x, y, c,
                               isnan(sample_at(self->src.grid, x, y, c)) ? NAN
                                                                         : self->missing.value);
    return WPX_OK;
}

/* What the two means gave. */
typedef struct quotient {
    sample_grid sums;
    sample_grid weights;
    sample_grid gaps; /* for a warp, those of the nearest samples */
    pixel_sums here;  /* of the pixel being finished */
    /* The range of each channel's valid samples. A mean is kept within it, so that the rounding of
     * floats leaves flat ground flat. */
    double least[4];
    double most[4];
} quotient;

/* Turns a pixel into its weights or, with `range`, into its weighted samples. */
static void weigh_pixel(const mixing *self, double *pixel, double opaque, quotient *range) {
    for (int c = 0; c < self->src.grid.channels; c++) {
        double weight = weight_of(self, pixel, c, opaque);
        if (!range || weight == 0) {
            pixel[c] = weight;
            continue;
        }
        range->least[c] = pixel[c] < range->least[c] ? pixel[c] : range->least[c];
        range->most[c] = pixel[c] > range->most[c] ? pixel[c] : range->most[c];
        pixel[c] *= weight;
    }
}

/* Takes the mean of what weigh_pixel makes of the source, which `input` is to hold. */
static wpx_status mix_weighed(mixing *self, const mirror *input, quotient *range,
                              sample_grid *mixed) {
    meaning_call *call = self->call;
    sample_grid src = self->src.grid;
    double opaque = meaning_white(src.type);
    double pixel[4] = {0};
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            for (int c = 0; c < src.channels; c++)
                pixel[c] = sample_at(src, x, y, c);
            weigh_pixel(self, pixel, opaque, range);
            for (int c = 0; c < src.channels; c++)
                set_sample(input->grid, x, y, c, pixel[c]);
        }
    memcpy(pixel, self->outside, sizeof pixel);
    if (self->mix->uses_border_value)
        weigh_pixel(self, pixel, opaque, range);

    wpx_image image;
    mirror result;
    WPX_TRY(send_image(&self->scratch, input));
    WPX_TRY(scratch_image(&self->scratch, call->dst->image, WPX_TYPE_F32, &image));
    WPX_TRY(note_kernel(call, run_pass(self, PASS_MEAN, &input->device, &image, pixel)));
    WPX_TRY(fetch_image(&self->scratch, &image, &result));
    *mixed = result.grid;
    return WPX_OK;
}

/* The step's result, before its gain and bias. */
static double mixed_sample(const mixing *self, const quotient *parts, int32_t x, int32_t y, int c) {
    const wpx_mix *mix = self->mix;
    double mean = parts->here.samples[c] / parts->here.weights[c];
    if (!is_cubic(self) || parts->least[c] == parts->most[c]) {
        mean = mean < parts->least[c] ? parts->least[c] : mean;
        mean = mean > parts->most[c] ? parts->most[c] : mean;
    }
    if (mix->kind != WPX_MIX_SHARPENING)
        return mean;
    sample_grid src = self->src.grid;
    if (self->weighs && c < self->bands && !(sample_at(src, x, y, self->bands) > 0))
        return mean;
    double sample = sample_at(src, x, y, c);
    return sample + mix->amount * (sample - mean);
}

/* Writes a pixel's alpha, and returns it as a share of opaque. */
static double finish_alpha(const mixing *self, const quotient *parts, sample_grid dst, int32_t x,
                           int32_t y) {
    double alpha = mixed_sample(self, parts, x, y, self->bands);
    double opaque = meaning_white(self->src.grid.type);
    if (!self->weighs) {
        alpha = alpha * self->mix->gain + self->mix->bias;
        set_sample(dst, x, y, self->bands, alpha / opaque * meaning_white(dst.type));
        return 1;
    }
    set_sample(dst, x, y, self->bands, opacity_of(alpha, opaque) * meaning_white(dst.type));
    return sample_at(dst, x, y, self->bands) / meaning_white(dst.type);
}

static void finish_pixel(const mixing *self, const quotient *parts, sample_grid dst, int32_t x,
                         int32_t y) {
    const wpx_mix *mix = self->mix;
    bool is_warp = parts->gaps.data != NULL;
    double opacity = self->bands < dst.channels ? finish_alpha(self, parts, dst, x, y) : 1;
    double least_weight = is_cubic(self) ? LEAST_CUBIC_WEIGHT * opacity : 0;
    for (int c = 0; c < self->bands; c++) {
        int gap = is_warp ? (int)sample_at(parts->gaps, x, y, c)
                          : gap_of(self->missing, sample_at(self->src.grid, x, y, c));
        if (gap == GAP_NONE && opacity == 0)
            set_valid(dst, x, y, c, 0, self->missing);
        else if (gap == GAP_NONE && parts->here.weights[c] > least_weight)
            set_valid(dst, x, y, c, mixed_sample(self, parts, x, y, c) * mix->gain + mix->bias,
                      self->missing);
        else
            set_sample(dst, x, y, c, gap == GAP_NAN ? NAN : self->missing.value);
    }
}

wpx_status leave_out_missing(mixing *self) {
    const meaning_call *call = self->call;
    quotient parts = {.least = {INFINITY, INFINITY, INFINITY, INFINITY},
                      .most = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    mirror input;
    mirror result;
    WPX_TRY(mirror_new_image(&self->scratch, call->src->image, WPX_TYPE_F32, &input));
    WPX_TRY(mix_weighed(self, &input, NULL, &parts.weights));
    WPX_TRY(mix_weighed(self, &input, &parts, &parts.sums));
    if (self->mix->interpolation)
        WPX_TRY(trace_gaps(self, WPX_TYPE_U8, &parts.gaps));
    WPX_TRY(mirror_image(&self->scratch, call->dst->image, &result));
    column_sums *columns = NULL;
    if (needs_doubles(self) && !(columns = calloc(result.grid.width + 1, sizeof *columns)))
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a row of sums");
    for (int32_t y = 0; y < result.grid.height; y++)
        for (int32_t x = 0; x < result.grid.width; x++) {
            if (columns)
                parts.here = sum_in_doubles(self, columns, x, y);
            for (int c = 0; !columns && c < result.grid.channels; c++) {
                parts.here.samples[c] = sample_at(parts.sums, x, y, c);
                parts.here.weights[c] = sample_at(parts.weights, x, y, c);
            }
            finish_pixel(self, &parts, result.grid, x, y);
        }
    free(columns);
    return send_image(&self->scratch, &result);
}
