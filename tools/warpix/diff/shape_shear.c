/* Rows laid down with one pitch and picked up with another. */
#include <inttypes.h>

#include "diff/recognizers.h"

/* Far enough for a byte pitch used on a float4 pointer, and for short rows aligned to a page. */
#define MOST_ROWS_IN_PITCH 16
#define MOST_PADDING 8192

/* Where the pitch cuts samples in two, rounding is judged on expected's whole sample, as it lies
 * in got. */
static inline bool predict_bytes(const diff_comparison *pair, int64_t got_offset,
                                 int64_t expected_offset, diff_prediction *prediction) {
    int64_t skew = expected_offset & (diff_sample_bytes(&pair->got) - 1);
    float expected = diff_sample_at_byte(&pair->expected, expected_offset - skew);
    if (skew == 0)
        return diff_predict_value(pair, expected, prediction);
    if (got_offset % diff_row_bytes(&pair->got) == 0)
        return false;
    if (diff_distance(diff_sample_at_byte(&pair->got, got_offset - skew), expected) <= pair->slack)
        return diff_predict_value(pair, diff_sample_at_byte(&pair->got, got_offset), prediction);
    *prediction = (diff_prediction){.low = INFINITY, .high = -INFINITY};
    return true;
}

/* got's bytes hold expected's rows, `step` apart, with anything between them. */
static bool predict_padded(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                           diff_prediction *prediction) {
    int sample_bytes = diff_sample_bytes(&pair->got);
    int64_t row_bytes = diff_row_bytes(&pair->got);
    int64_t offset = diff_index(&pair->got, at) * sample_bytes;
    int64_t row = diff_quotient(offset, guess->step);
    int64_t within = offset - row * guess->step;
    return row < pair->got.height && within + sample_bytes <= diff_min(row_bytes, guess->step) &&
           predict_bytes(pair, offset, row * row_bytes + within, prediction);
}

/* got's rows were taken from expected's bytes, `step` apart, and then from beyond them. */
static bool predict_skipping(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                             diff_prediction *prediction) {
    int sample_bytes = diff_sample_bytes(&pair->got);
    int64_t offset = at.y * guess->step + (at.x * pair->got.channels + at.channel) * sample_bytes;
    return offset + sample_bytes <= diff_samples(&pair->got) * sample_bytes &&
           predict_bytes(pair, diff_index(&pair->got, at) * sample_bytes, offset, prediction);
}

/* Pitches above the row's length come first, as they are the usual ones. */
static void try_pitches(diff_search *search, diff_predictor *predict) {
    const diff_picture *got = &search->evidence->pair->got;
    int64_t row_bytes = diff_row_bytes(got);
    /* At least one whole row after the first must be left to compare. */
    int64_t most =
        diff_min(MOST_ROWS_IN_PITCH * row_bytes + MOST_PADDING, row_bytes * (got->height - 1));
    diff_guess guess = {.predict = predict};
    for (guess.step = row_bytes + 1; guess.step <= most; guess.step++)
        if (!diff_try(search, &guess))
            break;
    search->work = 0;
    for (guess.step = row_bytes - 1; guess.step * MOST_ROWS_IN_PITCH >= row_bytes; guess.step--)
        if (!diff_try(search, &guess))
            break;
}

static const char *cause_of(bool is_padded, int64_t pitch, int64_t row_bytes) {
    if (pitch < row_bytes)
        return "The pitch is too small: a width in pixels, or a wrong width, stands for it.";
    if (is_padded)
        return "Pitched data was read as packed, as by cudaMemcpy from a cudaMallocPitch buffer; "
               "or a packed buffer was written with a pitch.";
    return "Packed data was read with a pitch, as when a kernel or cudaMemcpy fills a "
           "cudaMallocPitch buffer as if it were packed.";
}

/* Returns the pitch, or 0. */
static int64_t find_direction(const diff_evidence *evidence, diff_predictor *predict,
                              diff_shapes *shapes) {
    diff_search search = {.evidence = evidence};
    try_pitches(&search, predict);
    if (!diff_confirm(&search))
        return 0;
    bool is_padded = predict == predict_padded;
    int64_t pitch = search.best.step;
    int64_t row_bytes = diff_row_bytes(&evidence->pair->got);
    diff_add_shape(shapes, cause_of(is_padded, pitch, row_bytes),
                   "Find row y at (char *)base + y * pitch, with each buffer's own pitch in bytes, "
                   "and copy with cudaMemcpy2D.",
                   "sheared by a wrong pitch: rows of %" PRId64 " bytes were %s with a pitch of "
                   "%" PRId64 " bytes, %s as packed",
                   row_bytes, is_padded ? "written" : "read", pitch,
                   is_padded ? "then read" : "but written");
    return pitch;
}

void diff_find_shear(const diff_evidence *evidence, diff_shapes *shapes) {
    if (evidence->pair->got.height < 2)
        return;
    int64_t pitch = find_direction(evidence, predict_skipping, shapes);
    /* Rows read a third of a row apart also lie three rows apart, which explains less. */
    if (pitch == 0 || pitch > diff_row_bytes(&evidence->pair->got))
        find_direction(evidence, predict_padded, shapes);
}
