/* Mixing the pixels of a picture that has transparency. The work is done in floats, since integers
 * would lose the colours of faint pixels. */
#include <float.h>

#include "base/error.h"
#include "meaning/exact.h"

/* How much a pixel magnifies the errors of its sums, where its alpha has become `alpha`. Sharpening
 * may leave little of that, and colour is divided by it. */
static double gain_at(const mixing *self, int32_t x, int32_t y, double alpha) {
    const mixer *chosen = self->mixer;
    if (chosen->kind != MIXER_SHARPEN)
        return fmax(fabs(chosen->gain), 1);
    if (alpha < 0.25)
        return chosen->amount;
    double own = sample_at(self->src.grid, x, y, self->bands);
    return 1 + fabs((1 + chosen->amount) * own / alpha - 1);
}

/* Replaces a pixel of the mixed, premultiplied picture. */
static void mix_in_doubles(const mixing *self, int32_t x, int32_t y, double *pixel) {
    sample_grid src = self->src.grid;
    memcpy(pixel, sum_in_doubles(self, x, y).samples, src.channels * sizeof *pixel);
    double opacity = sample_at(src, x, y, self->bands) / meaning_white(src.type);
    for (int c = 0; self->mixer->kind == MIXER_SHARPEN && c < src.channels; c++) {
        double own = sample_at(src, x, y, c) * (c < self->bands ? opacity : 1);
        pixel[c] = own + self->mixer->amount * (own - pixel[c]);
    }
}

/* Unlike wpx_unpremultiply, this divides by an alpha that has overshot too, or else an edge would
 * turn brighter than the colour that it bounds. */
static void divide_by_alpha(const mixing *self, sample_grid sums, sample_grid dst) {
    int last = self->bands;
    double gain = self->mixer->gain;
    double bias = self->mixer->bias;
    double opaque = meaning_white(self->src.grid.type);
    double alpha_scale = meaning_white(dst.type) / opaque;
    double pixel[4] = {0};
    for (int32_t y = 0; y < dst.height; y++)
        for (int32_t x = 0; x < dst.width; x++) {
            for (int c = 0; c <= last; c++)
                pixel[c] = sample_at(sums, x, y, c);
            if (self->exact && needs_doubles(self, gain_at(self, x, y, pixel[last])))
                mix_in_doubles(self, x, y, pixel);
            double alpha = pixel[last];
            set_sample(dst, x, y, last, (alpha > opaque ? opaque : alpha) * alpha_scale);
            bool shows = sample_at(dst, x, y, last) >= FLT_MIN;
            double factor = shows ? gain * opaque / alpha : 0;
            for (int c = 0; c < last; c++)
                set_sample(dst, x, y, c, shows ? pixel[c] * factor + bias : 0);
            if (!shows)
                set_sample(dst, x, y, last, 0);
        }
}

wpx_status weigh_by_alpha(mixing *self) {
    meaning_call *call = self->call;
    const mixer *chosen = self->mixer;
    const wpx_image *src = call->src->image;
    const wpx_image *dst = call->dst->image;
    double outside[4] = {0};
    double alpha = outside[self->bands] = self->outside[self->bands];
    for (int c = 0; c < self->bands; c++)
        outside[c] = self->outside[c] * opacity_of(alpha, meaning_white(self->src.grid.type));
    pass operation = chosen->weights;
    if (chosen->kind == MIXER_SHARPEN) {
        operation = chosen->whole;
        operation.sharpen.size = chosen->weights.blur.size;
    }

    wpx_image weighted;
    wpx_image sums;
    WPX_TRY(scratch_image(&self->scratch, src, WPX_TYPE_F32, &weighted));
    WPX_TRY(scratch_image(&self->scratch, dst, WPX_TYPE_F32, &sums));
    WPX_TRY(wpx_premultiply(call->context, src, &weighted));
    WPX_TRY(note_kernel(
        call, run_pass(call->context, operation, &weighted, &sums, self->border, outside)));
    if (!chosen->overshoots && chosen->gain == 1 && chosen->bias == 0 &&
        src->format == dst->format && !needs_doubles(self, 1))
        return wpx_unpremultiply(call->context, &sums, dst);

    mirror fetched;
    mirror result;
    WPX_TRY(fetch_image(&self->scratch, &sums, &fetched));
    WPX_TRY(mirror_image(&self->scratch, dst, &result));
    divide_by_alpha(self, fetched.grid, result.grid);
    return send_image(&self->scratch, &result);
}

/* Hidden pixels become 0, and the last channel says which they are: 1 for hidden, 0 for shown. */
static void flag_hidden(sample_grid src, sample_grid flagged) {
    int last = src.channels - 1;
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            bool shows = sample_at(src, x, y, last) > 0;
            for (int c = 0; c < last; c++)
                set_sample(flagged, x, y, c, shows ? sample_at(src, x, y, c) : 0);
            set_sample(flagged, x, y, last, !shows);
        }
}

/* The last channel of `sums` is the weight that fell on hidden pixels. */
static void stand_in_for_hidden(sample_grid src, sample_grid sums, double bias, sample_grid dst) {
    int last = src.channels - 1;
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            bool shows = sample_at(src, x, y, last) > 0;
            double weight = sample_at(sums, x, y, last);
            for (int c = 0; c < last; c++) {
                double sum = sample_at(sums, x, y, c) + weight * sample_at(src, x, y, c);
                set_sample(dst, x, y, c, shows ? sum + bias : 0);
            }
        }
}

/* Mends the plain operation's result. The last channel of `reach` is above 0 where the kernel
 * covers a hidden pixel. */
static void mend_near_hidden(const mixing *self, sample_grid reach, sample_grid dst) {
    sample_grid src = self->src.grid;
    int last = self->bands;
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            if (sample_at(reach, x, y, last) == 0)
                continue;
            bool shows = sample_at(src, x, y, last) > 0;
            pixel_sums sums = shows ? sum_in_doubles(self, x, y) : (pixel_sums){0};
            for (int c = 0; c < last; c++) {
                double sum = sums.samples[c] + sums.weights[c] * sample_at(src, x, y, c);
                set_sample(dst, x, y, c, shows ? sum + self->mixer->bias : 0);
            }
        }
}

wpx_status differ_without_hidden(mixing *self) {
    meaning_call *call = self->call;
    bool mends = needs_doubles(self, 1);
    const wpx_image *src = call->src->image;
    double outside[4] = {0};
    bool outside_shows = self->outside[self->bands] > 0;
    for (int c = 0; outside_shows && c < self->bands; c++)
        outside[c] = isnan(self->outside[c]) ? 0 : self->outside[c];
    outside[self->bands] = !outside_shows;

    mirror flagged;
    wpx_image sums;
    WPX_TRY(mirror_new_image(&self->scratch, src, self->src.grid.type, &flagged));
    WPX_TRY(scratch_image(&self->scratch, src, WPX_TYPE_F32, &sums));
    flag_hidden(self->src.grid, flagged.grid);
    WPX_TRY(send_image(&self->scratch, &flagged));
    pass operation = mends ? self->mixer->footprint : self->mixer->weights;
    WPX_TRY(note_kernel(
        call, run_pass(call->context, operation, &flagged.device, &sums, self->border, outside)));

    mirror fetched;
    mirror result;
    WPX_TRY(fetch_image(&self->scratch, &sums, &fetched));
    if (mends) {
        WPX_TRY(run_plainly(self));
        WPX_TRY(fetch_image(&self->scratch, call->dst->image, &result));
        mend_near_hidden(self, fetched.grid, result.grid);
    } else {
        WPX_TRY(mirror_image(&self->scratch, call->dst->image, &result));
        stand_in_for_hidden(self->src.grid, fetched.grid, self->mixer->bias, result.grid);
    }
    return send_image(&self->scratch, &result);
}
