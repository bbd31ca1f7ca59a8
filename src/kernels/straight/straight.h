/* The last stage of a filter on straight alpha, where a pixel's sums alone do not give its result.
 *
 * Its first source is the straight image, and its second the filter's sums in floats.
 * - A difference adds the pixel's own colour, times the weight that fell on hidden pixels.
 * - Sharpening divides by alpha. Where little of that is left, the quotient magnifies the sums'
 *   errors. Such a pixel is doubtful, and is made again from the straight image, in doubles.
 * - At a gain so high that every pixel is doubtful, there is no second source.
 *
 * A line is what one row of weights is laid over: a source row or, for a separable kernel, the sums
 * down the columns. Each sum in doubles starts from 0 and adds its rounded products in order. */
#ifndef WPX_KERNELS_STRAIGHT_STRAIGHT_H
#define WPX_KERNELS_STRAIGHT_STRAIGHT_H

#include <warpix/mix.h>

#include "kernels/filter/filter.h"
#include "kernels/pointwise/alpha.h"

typedef struct wpx_straight_filter {
    wpx_mix mix;   /* has weights only if a pixel can be doubtful */
    wpx_edge edge; /* a straight pixel */
    bool has_sums;
    float bias;
    float own_share; /* of a sharpened sample: 1 + amount */
    float most_gain; /* by which a sharpened pixel may magnify the error of its blur */
} wpx_straight_filter;

typedef struct wpx_straight {
    wpx_stage stage;
    wpx_straight_filter filter;
} wpx_straight;

static inline const wpx_straight_filter *wpx_straight_filter_of(const wpx_task *task) {
    return &((const wpx_straight *)task->stage)->filter;
}

/* Turns a pixel's sums into its result. Gives all ones where that is doubtful. */
WPX_LANES_INLINE wpx_words wpx_finish_sums(const wpx_straight_filter *filter, wpx_reals *pixel,
                                           const wpx_reals *own, int channels, wpx_type from,
                                           wpx_type to) {
    wpx_reals last = pixel[channels - 1];
    if (filter->mix.kind == WPX_MIX_DIFFERENCE) {
        wpx_words shows = wpx_is_positive(own[channels - 1]);
        for (int c = 0; c < channels - 1; c++) {
            wpx_reals sum = wpx_if_zero(last, pixel[c], wpx_fma(last, own[c], pixel[c]));
            pixel[c] = wpx_zero_unless(shows, sum + filter->bias);
        }
        pixel[channels - 1] = from == to ? own[channels - 1] : own[channels - 1] / wpx_white(from);
        return wpx_bits_of(wpx_all(0));
    }
    wpx_divide_sums(pixel, channels, wpx_white(from), 1, WPX_NO_BIAS, to);
    wpx_reals from_blur = own[channels - 1] * filter->own_share - last;
    wpx_reals magnitude = wpx_from_bits(wpx_bits_of(from_blur) & INT32_MAX);
    /* Below a quarter, alpha rounds to 0 for sure. */
    return wpx_within(last, 0.25f, INFINITY) &
           wpx_is_positive(magnitude - last * filter->most_gain);
}

/* Adds `weight` times what the filter sees of a straight pixel of u8 or u16. */
WPX_INLINE void wpx_add_seen(wpx_mix_kind kind, double weight, const uint8_t *pixel, wpx_type type,
                             int channels, double *sums) {
    double alpha = wpx_load_sample(pixel, channels - 1, type);
    double share = kind == WPX_MIX_DIFFERENCE ? (double)(alpha > 0) : alpha;
    for (int c = 0; c < channels - 1; c++)
        sums[c] += weight * (share * wpx_load_sample(pixel, c, type));
    sums[channels - 1] += weight * (kind == WPX_MIX_DIFFERENCE ? 1 - share : alpha);
}

WPX_INLINE float wpx_round_double(double value, wpx_type type) {
    return (float)rint(fmin(fmax(value, 0.0), (double)wpx_white(type)));
}

/* The result as whole numbers, from the sums of wpx_add_seen. */
WPX_INLINE void wpx_finish_doubles(const wpx_mix *mix, const double *sums, const float *own,
                                   wpx_type type, int channels, float *pixel) {
    int last = channels - 1;
    bool is_difference = mix->kind == WPX_MIX_DIFFERENCE;
    bool sharpens = mix->kind == WPX_MIX_SHARPENING;
    double alpha = sharpens ? own[last] + mix->amount * (own[last] - sums[last]) : sums[last];
    pixel[last] = is_difference ? own[last] : wpx_round_double(alpha, type);
    for (int c = 0; c < last; c++) {
        double weighed = (double)own[c] * own[last];
        double sum = sharpens ? weighed + mix->amount * (weighed - sums[c]) : sums[c];
        pixel[c] = 0;
        if (pixel[last] > 0)
            pixel[c] = wpx_round_double(
                (is_difference ? sum + sums[last] * own[c] : sum / alpha * mix->gain) + mix->bias,
                type);
    }
}

typedef enum wpx_straight_way {
    WPX_BY_DIVIDING, /* WPX_FORMULA_DIVIDE_SUMS will do, and this stage is not needed */
    WPX_FROM_SUMS,
    WPX_IN_DOUBLES
} wpx_straight_way;

/* The quickest way that keeps a result of that type within 1. */
wpx_straight_way wpx_choose_straight_way(const wpx_mix *mix, wpx_type result);

/* The request is from u8, u16 or f32, to that type or f32. */
wpx_status wpx_plan_straight(const wpx_request *request, const wpx_mix *mix, const wpx_edge *edge,
                             wpx_stage **stage);

/* On the CPU, a row is finished from its sums and then mended. This does the first for pixels
 * [begin, end), and notes the doubtful ones in the task's scratch. */
void wpx_finish_pixels(const wpx_task *task, int32_t y, int32_t begin, int32_t end);

/* Makes the noted pixels in doubles. */
void wpx_mend_row(const wpx_task *task, int32_t y);

size_t wpx_straight_scratch_bytes(const wpx_mix *mix, int32_t width);

/* A byte for each pixel of the row, at the scratch's start. */
static inline void wpx_note_all(const wpx_task *task, bool are_doubtful) {
    memset(task->scratch, are_doubtful, (size_t)task->dst->width);
}

void wpx_straight_reference(const wpx_task *task);
void wpx_straight_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_straight_cuda(const wpx_task *task);

#endif
