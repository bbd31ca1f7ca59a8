/* Every value in its place, but changed by one rule. */
#include "diff/recognizers.h"

enum {
    ROUNDED,
    TRUNCATED,
    WRAPPED,
    INVERTED
};

static bool is_spared(const diff_comparison *pair, const diff_guess *guess, diff_place at) {
    return guess->spares_alpha && at.channel == pair->got.channels - 1;
}

static void try_with_and_without_alpha(diff_search *search, diff_guess guess) {
    diff_try(search, &guess);
    guess.spares_alpha = true;
    if (diff_has_alpha(&search->evidence->pair->got))
        diff_try(search, &guess);
}

static float scaled(const diff_picture *got, const diff_guess *guess, float value) {
    /* A negative amount divides, since 1/255 has no exact float. */
    float result = guess->amount > 0 ? value * guess->amount : value / -guess->amount;
    if (got->type == WPX_TYPE_F32)
        return result;
    return (float)(int)(diff_saturate(got, result) + (guess->variant == ROUNDED ? 0.5F : 0));
}

static bool predict_scaled(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                           diff_prediction *prediction) {
    if (is_spared(pair, guess, at))
        return diff_predict_from(pair, at, prediction);
    float value = diff_at(&pair->expected, at);
    float slack = (float)pair->slack;
    /* 8 bits divided by 255 leave only 0 and 1, where an allowance would let anything pass. */
    float after = pair->got.type == WPX_TYPE_U16 ? slack : 0;
    *prediction = (diff_prediction){scaled(&pair->got, guess, value),
                                    scaled(&pair->got, guess, value - slack) - after,
                                    scaled(&pair->got, guess, value + slack) + after};
    return true;
}

void diff_find_scale(const diff_evidence *evidence, diff_shapes *shapes) {
    static const float amounts[] = {255, -255, 257, -257, 256, -256, 65535, -65535};
    diff_search search = {.evidence = evidence, .variety = DIFF_ANY_VALUES};
    /* Truncated, neighbouring divisors give the same numbers, so an exact fit comes first. */
    for (int variant = ROUNDED; variant <= TRUNCATED; variant++)
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
            try_with_and_without_alpha(&search,
                                       (diff_guess){predict_scaled, variant, .amount = amounts[i]});
    if (!diff_confirm(&search))
        return;
    float amount = fabsf(search.best.amount);
    diff_add_shape(shapes,
                   amount == 256 || amount == 257
                       ? "One side has 8-bit values and the other 16-bit ones."
                       : "One side has values of 0 to 1 and the other whole numbers: a conversion "
                         "is missing, or done twice.",
                   "Convert the range exactly once, in floating point, before the value is stored.",
                   "scaled by %s%g", search.best.amount < 0 ? "1/" : "", amount);
}

static bool predict_offset(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                           diff_prediction *prediction) {
    float value = diff_at(&pair->expected, at);
    if (is_spared(pair, guess, at))
        return diff_predict_value(pair, value, prediction);
    if (guess->variant == INVERTED)
        return diff_predict_value(pair, diff_white(&pair->got) - value, prediction);
    if (guess->variant != WRAPPED)
        return diff_predict_value(pair, diff_saturate(&pair->got, value + guess->amount),
                                  prediction);
    /* 0 stays 0 and 1 becomes 255, so rounding allows anything there. */
    return value > pair->slack && diff_predict_value(pair, 256 - value, prediction);
}

static float usual_offset(const diff_evidence *evidence) {
    const diff_comparison *pair = evidence->pair;
    float offsets[DIFF_PROBES];
    int count = 0;
    for (int i = 0; i < evidence->witness_count; i++) {
        float got = diff_at(&pair->got, evidence->witnesses[i]);
        float offset = got - diff_at(&pair->expected, evidence->witnesses[i]);
        if (isfinite(offset) && got != 0 && got != diff_white(&pair->got))
            offsets[count++] = offset;
    }
    return diff_quantile(offsets, count, 0.5);
}

/* On a ramp these look like a shift and a flip, which must not be named without their rivals. */
void diff_find_offset(const diff_evidence *evidence, diff_shapes *shapes) {
    diff_search search = {.evidence = evidence};
    try_with_and_without_alpha(&search,
                               (diff_guess){predict_offset, .amount = usual_offset(evidence)});
    try_with_and_without_alpha(&search, (diff_guess){predict_offset, .variant = INVERTED});
    if (evidence->pair->got.type == WPX_TYPE_U8)
        try_with_and_without_alpha(&search, (diff_guess){predict_offset, .variant = WRAPPED});
    if (!diff_confirm(&search))
        return;
    if (search.best.variant == INVERTED)
        diff_add_shape(shapes,
                       "One side counts from white, or a subtraction is the wrong way round.",
                       "Check the order of the subtraction.", "inverted: got is %g - expected",
                       diff_white(&evidence->pair->got));
    else if (search.best.variant == WRAPPED)
        diff_add_shape(shapes, "Values that were already 0 to 255 were multiplied by 255 again.",
                       "Convert the range exactly once, and clamp before storing.",
                       "scaled by 255 and wrapped to 8 bits, which looks like a negative");
    else
        diff_add_shape(shapes, "A bias is missing, or added twice.",
                       "Compare the constants that the two sides add.",
                       "offset: every value is %g too %s", fabsf(search.best.amount),
                       search.best.amount > 0 ? "high" : "low");
}

static float swap_bytes(float value) {
    unsigned bits = (unsigned)value;
    return (float)(bits >> 8 | (bits & 0xFF) << 8);
}

static bool predict_byte_swapped(const diff_comparison *pair, const diff_guess *guess,
                                 diff_place at, diff_prediction *prediction) {
    (void)guess;
    float expected = diff_at(&pair->expected, at);
    float got = diff_at(&pair->got, at);
    /* Rounding happened before the swap, so it is judged with the swap undone. */
    bool is_near = diff_distance(swap_bytes(got), expected) <= pair->slack;
    return diff_predict_value(pair, is_near ? got : swap_bytes(expected), prediction);
}

void diff_find_byte_swap(const diff_evidence *evidence, diff_shapes *shapes) {
    diff_search search = {.evidence = evidence};
    /* Swapping 8-bit values scales them by 256, which is the likelier mistake. */
    if (evidence->pair->got.type == WPX_TYPE_U16 &&
        diff_usual_magnitude(&evidence->pair->expected) > 256 &&
        diff_usual_magnitude(&evidence->pair->got) > 256)
        diff_try(&search, &(diff_guess){.predict = predict_byte_swapped});
    if (diff_confirm(&search))
        diff_add_shape(shapes, "PNG and Netpbm files hold the high byte first; memory does not.",
                       "Swap each sample's bytes when reading or writing the file.",
                       "byte order: the two bytes of each sample are exchanged");
}
