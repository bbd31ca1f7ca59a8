#include "kernels/filter/float_error.h"

#include <float.h>

static const wpx_float_bound zero = {.grain = INFINITY};

/* These two read a double's bits, since a plan's time counts and frexp is slow. */
static double highest_bit(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits &= UINT64_C(0x7ff) << (DBL_MANT_DIG - 1);
    memcpy(&magnitude, &bits, sizeof bits);
    return magnitude;
}

static double lowest_bit(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits |= UINT64_C(1) << (DBL_MANT_DIG - 1);
    return highest_bit(magnitude) * DBL_EPSILON * (double)(bits & (0 - bits));
}

double wpx_float_rounding(double magnitude) {
    if (magnitude > FLT_MAX)
        return INFINITY;
    return highest_bit(WPX_MAX(magnitude, FLT_MIN)) * FLT_EPSILON / 2;
}

static double magnitude_of(const wpx_float_bound *bound) {
    return WPX_MAX(bound->most, -bound->least);
}

static void add_and_round(wpx_float_bound *sum, const wpx_float_bound *term) {
    sum->least += term->least;
    sum->most += term->most;
    sum->error += term->error;
    sum->grain = WPX_MIN(sum->grain, term->grain);
    double rounding = wpx_float_rounding(magnitude_of(sum) + sum->error);
    /* Sums of small whole numbers, halves and the like are not rounded at all. */
    if (rounding >= sum->grain)
        sum->error += rounding;
}

wpx_float_bound wpx_bound_of_samples(wpx_type type) {
    return (wpx_float_bound){.most = wpx_white(type), .grain = 1};
}

wpx_float_sum wpx_empty_float_sum(void) {
    return (wpx_float_sum){zero, zero};
}

void wpx_float_sum_add(wpx_float_sum *sum, double weight, const wpx_float_bound *value,
                       bool ends_group) {
    if (weight != 0) {
        double rounded = fabsf((float)weight);
        double ends[] = {weight * value->least, weight * value->most};
        wpx_float_bound product = {WPX_MIN(ends[0], ends[1]), WPX_MAX(ends[0], ends[1]),
                                   rounded * value->error +
                                       fabs(rounded - fabs(weight)) * magnitude_of(value),
                                   rounded > 0 ? lowest_bit(rounded) * value->grain : INFINITY};
        add_and_round(&sum->group, &product);
    } else if (isinf(value->error)) {
        sum->group.error = INFINITY; /* 0 times an overflow is NaN */
    }
    if (ends_group) {
        add_and_round(&sum->total, &sum->group);
        sum->group = zero;
    }
}
