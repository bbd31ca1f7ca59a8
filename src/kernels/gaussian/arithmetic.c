/* Each try_ function fills in the filter and returns true if its arithmetic will do. */
#include "kernels/gaussian/arithmetic.h"

#include "base/refusal.h"
#include "kernels/doubles/doubles.h"
#include "kernels/filter/float_error.h"
#include "kernels/gaussian/taps.h"

enum {
    /* OpenCV's taps grow coarser as they grow more, so by default they are used only this far. */
    MOST_OPENCV_TAPS_U8 = 31,
    MOST_OPENCV_TAPS_U16 = 129,
    /* With taps of this sum, a row's sum still fits 16 bits. */
    MOST_BYTES_SUM = UINT16_MAX / UINT8_MAX,
    MOST_FINER_TAP = INT16_MAX / 2,
    /* A blurred u8 must fit 32 bits, and its difference from another sample 31. */
    FINEST_BLUR_UNIT = 1 << 24,
    FINEST_SHARPENING_UNIT = 1 << 23
};

static int32_t longest_axis(const wpx_blur_request *wanted) {
    return WPX_MAX(wpx_gaussian_count(wanted->x), wpx_gaussian_count(wanted->y));
}

/* How far the blur may err. Sharpening multiplies that by its amount. */
static double allowed_error(const wpx_blur_request *wanted) {
    return WPX_ALLOWED_ERROR / (wanted->sharpens ? fabs(wanted->amount) : 1);
}

/* `filter->x` is set, and the taps of y follow its own. */
static wpx_tap *taps_of_y(wpx_separable *filter) {
    return wpx_separable_taps(filter) + filter->x.count;
}

static bool try_opencv(const wpx_blur_request *wanted, wpx_type type, wpx_separable *filter) {
    static const struct {
        int32_t most_taps;
        wpx_tap_kind kind;
    } ways[WPX_TYPE_SLOTS] = {[WPX_TYPE_U8] = {MOST_OPENCV_TAPS_U8, WPX_TAPS_BYTES},
                              [WPX_TYPE_U16] = {MOST_OPENCV_TAPS_U16, WPX_TAPS_WORDS}};
    int32_t most = ways[type].most_taps;
    if (!most || wanted->sharpens || (longest_axis(wanted) > most && !wanted->like_opencv))
        return false;
    uint32_t sum = 1u << 8 * wpx_sample_bytes(type);
    wpx_round_to_sum(wanted->x, sum, wpx_separable_taps(filter));
    filter->x = wpx_mirror_taps(wpx_separable_taps(filter), wanted->x->radius);
    wpx_round_to_sum(wanted->y, sum, taps_of_y(filter));
    filter->y = wpx_mirror_taps(taps_of_y(filter), wanted->y->radius);
    filter->kind = ways[type].kind;
    filter->finish.unit = 1 << 16;
    return true;
}

/* Both axes have the same taps, and so share the error equally. */
static bool try_sharpening_bytes(const wpx_blur_request *wanted, wpx_separable *filter) {
    if (!wanted->sharpens || longest_axis(wanted) > WPX_MOST_FIXED_SHARPENING_TAPS)
        return false;
    wpx_tap *taps = wpx_separable_taps(filter);
    uint32_t sum = wpx_fit_bytes(wanted->x, MOST_BYTES_SUM, allowed_error(wanted) / 2, taps);
    if (!sum)
        return false;
    filter->x = filter->y = wpx_mirror_taps(taps, wanted->x->radius);
    filter->y.taps = memcpy(taps_of_y(filter), taps, filter->x.count * sizeof *taps);
    filter->kind = WPX_TAPS_BYTES;
    filter->finish.unit = (int32_t)(sum * sum);
    return true;
}

static int32_t finest_unit(const wpx_blur_request *wanted) {
    return wanted->sharpens ? FINEST_SHARPENING_UNIT : FINEST_BLUR_UNIT;
}

/* What fit_fine_columns is likely to return, if each tap is off by 0.4 and the sum by a few. */
static double likely_column_error(const wpx_blur_request *wanted) {
    double least_sum = (double)finest_unit(wanted) / MOST_BYTES_SUM;
    return UINT8_MAX * (0.4 * wpx_gaussian_count(wanted->y) + 3) / least_sum / 2;
}

/* `level` is the value of one level after the pass along the rows. Returns the error that the shift
 * of those sums and the taps of y add. */
static double fit_fine_columns(const wpx_blur_request *wanted, double level,
                               wpx_separable *filter) {
    const wpx_gaussian *y = wanted->y;
    int32_t unit = finest_unit(wanted);
    while (y->half[y->radius] * unit / level + 2 > INT16_MAX)
        unit /= 2;
    uint32_t sum = (uint32_t)rint(unit / level);
    wpx_round_to_sum(y, sum, taps_of_y(filter));
    double error = 1 / level + wpx_error_of_taps(y, taps_of_y(filter), sum) +
                   UINT8_MAX * fabs(sum * level / unit - 1);
    filter->y = wpx_mirror_taps(taps_of_y(filter), y->radius);
    filter->finish.unit = unit;
    return error;
}

/* Completes a filter whose taps of x, which add up to `sum`, are written as far as the centre. */
static bool finish_fine(const wpx_blur_request *wanted, wpx_tap_kind kind, uint32_t sum,
                        wpx_separable *filter) {
    wpx_tap *taps = wpx_separable_taps(filter);
    double error = wpx_error_of_taps(wanted->x, taps, sum);
    filter->x = wpx_mirror_taps(taps, wanted->x->radius);
    filter->kind = kind;
    filter->row_shift = 0;
    while (sum > (uint32_t)MOST_BYTES_SUM << filter->row_shift)
        filter->row_shift++;
    error += fit_fine_columns(wanted, ldexp(sum, -filter->row_shift), filter);
    return error <= allowed_error(wanted);
}

static bool try_fine(const wpx_blur_request *wanted, wpx_separable *filter) {
    int32_t most = wanted->sharpens ? WPX_MOST_FIXED_SHARPENING_TAPS : WPX_MOST_FINE_TAPS;
    if (longest_axis(wanted) > most)
        return false;
    double allowed = allowed_error(wanted) - likely_column_error(wanted);
    uint32_t sum = wpx_fit_bytes(wanted->x, UINT32_MAX, allowed, wpx_separable_taps(filter));
    return sum && finish_fine(wanted, WPX_TAPS_FINE, sum, filter);
}

static bool try_finer(const wpx_blur_request *wanted, wpx_separable *filter) {
    if (!wanted->sharpens || longest_axis(wanted) > WPX_MOST_FIXED_SHARPENING_TAPS)
        return false;
    uint32_t sum = MOST_BYTES_SUM;
    while (wanted->x->half[wanted->x->radius] * 2 * sum + 2 <= MOST_FINER_TAP)
        sum *= 2;
    wpx_round_to_sum(wanted->x, sum, wpx_separable_taps(filter));
    return finish_fine(wanted, WPX_TAPS_FINER, sum, filter);
}

static bool try_fixed_point(const wpx_blur_request *wanted, wpx_type type, wpx_separable *filter) {
    if (wanted->precise || !wpx_is_integer(type))
        return false;
    return try_opencv(wanted, type, filter) ||
           (type == WPX_TYPE_U8 && (try_sharpening_bytes(wanted, filter) ||
                                    try_fine(wanted, filter) || try_finer(wanted, filter)));
}

/* The taps that are dropped as zeros are left out here too, since they shift the groups. */
static wpx_float_bound bound_pass(const wpx_gaussian *gaussian, const wpx_axis *axis,
                                  wpx_float_bound input) {
    wpx_float_sum sum = wpx_empty_float_sum();
    int32_t dropped = gaussian->radius - axis->anchor;
    for (int32_t k = 0; k < axis->count; k++)
        wpx_float_sum_add(&sum, wpx_gaussian_weight(gaussian, dropped + k), &input,
                          wpx_ends_tap_group(k, axis->count));
    return sum.total;
}

static bool try_floats(const wpx_blur_request *wanted, wpx_type type, wpx_separable *filter) {
    wpx_round_to_floats(wanted->x, wpx_separable_taps(filter));
    filter->x = wpx_mirror_taps(wpx_separable_taps(filter), wanted->x->radius);
    wpx_round_to_floats(wanted->y, taps_of_y(filter));
    filter->y = wpx_mirror_taps(taps_of_y(filter), wanted->y->radius);
    filter->kind = WPX_TAPS_FLOAT;
    if (!wpx_is_integer(type))
        return true;
    wpx_float_bound columns = bound_pass(wanted->y, &filter->y, wpx_bound_of_samples(type));
    double error = bound_pass(wanted->x, &filter->x, columns).error;
    /* Sharpening also rounds the difference between a sample and its blur. */
    return error + wpx_float_rounding(wpx_white(type)) <= allowed_error(wanted);
}

static wpx_status plan_doubles(const wpx_request *request, const wpx_blur_request *wanted,
                               wpx_stage **stage) {
    wpx_doubles_shape shape = {wpx_gaussian_count(wanted->x),
                               wpx_gaussian_count(wanted->y),
                               wanted->x->radius,
                               wanted->y->radius,
                               .separable = true,
                               .sharpens = wanted->sharpens,
                               .amount = wanted->amount};
    double *weights;
    WPX_TRY(wpx_plan_doubles(request, &shape, &wanted->edge, stage, &weights));
    for (int32_t i = 0; i < shape.width; i++)
        *weights++ = wpx_gaussian_weight(wanted->x, i);
    for (int32_t j = 0; j < shape.height; j++)
        *weights++ = wpx_gaussian_weight(wanted->y, j);
    return WPX_OK;
}

static const char *variant_of(const wpx_separable *filter, wpx_type type) {
    static const char *const with_floats[WPX_TYPE_SLOTS] = {
        [WPX_TYPE_U8] = "u8_float", [WPX_TYPE_U16] = "u16_float", [WPX_TYPE_F32] = "f32"};
    static const char *const fixed[] = {[WPX_TAPS_BYTES] = "u8",
                                        [WPX_TAPS_FINE] = "u8_fine",
                                        [WPX_TAPS_FINER] = "u8_finer",
                                        [WPX_TAPS_WORDS] = "u16"};
    return filter->kind == WPX_TAPS_FLOAT ? with_floats[type] : fixed[filter->kind];
}

wpx_status wpx_complete_size(const wpx_request *request, const char *name, double sigma,
                             int32_t *size) {
    wpx_type type = request->src.type;
    double needed = *size ? *size : wpx_gaussian_size(sigma, type);
    if (needed > WPX_MAX_TAPS)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, request->operation,
                          "`%s` is %g, which for %s needs more than the limit of %d taps: use at "
                          "most %g, or give `size`",
                          name, sigma, wpx_type_name(type), WPX_MAX_TAPS,
                          wpx_gaussian_largest_sigma(type));
    *size = (int32_t)needed;
    return WPX_OK;
}

wpx_status wpx_plan_gaussian(const wpx_request *request, const wpx_blur_request *wanted,
                             wpx_stage **stage) {
    wpx_type type = request->src.type;
    wpx_separable *filter;
    WPX_TRY(wpx_separable_alloc(
        request, wpx_gaussian_count(wanted->x) + wpx_gaussian_count(wanted->y), &filter));
    filter->edge = wanted->edge;
    filter->finish = (wpx_finish){WPX_NO_BIAS, wanted->sharpens, (float)wanted->amount, 0};
    if (!try_fixed_point(wanted, type, filter) && !try_floats(wanted, type, filter)) {
        wpx_stage_free(&filter->stage);
        return plan_doubles(request, wanted, stage);
    }
    wpx_separable_choose_kernel(filter, request, variant_of(filter, type));
    *stage = &filter->stage;
    return WPX_OK;
}
