/* Counts and locates the differences between two pictures of one type and channel count. */
#ifndef WPX_DIFF_COMPARE_H
#define WPX_DIFF_COMPARE_H

#include "diff/picture.h"

typedef enum diff_level {
    DIFF_SAME,   /* within the tolerance */
    DIFF_SLIGHT, /* within the slack */
    DIFF_CLEAR
} diff_level;

/* Pictures of different sizes are compared where they overlap, from the top left. */
typedef struct diff_comparison {
    diff_picture expected;
    diff_picture got;
    double tolerance;
    double slack; /* what rounding explains, or the tolerance if that is more */

    int64_t width; /* of the overlap */
    int64_t height;
    uint8_t *levels; /* a diff_level for each of its pixels */

    int64_t pixels; /* that differ */
    int64_t clear_pixels;
    int64_t samples;
    int64_t lone_nans; /* samples that are NaN in one picture only */
    double largest;    /* even if it is within the tolerance */
    diff_place largest_at;
    int64_t left, top, right, bottom; /* the first and last columns and rows that differ */
} diff_comparison;

/* `step` is the rounding of a coarser type that got came from, or 0.
 * False if memory ran out. Free the comparison either way; it borrows the pictures. */
bool diff_compare(const diff_picture *expected, const diff_picture *got, double tolerance,
                  double step, diff_comparison *comparison);
void diff_free_comparison(diff_comparison *comparison);

static inline diff_level diff_level_at(const diff_comparison *pair, int64_t x, int64_t y) {
    return pair->levels[y * pair->width + x];
}

static inline double diff_distance_at(const diff_comparison *pair, diff_place at) {
    return diff_distance(diff_at(&pair->expected, at), diff_at(&pair->got, at));
}

/* The distance that a sample must exceed to put its pixel at this level. */
static inline double diff_threshold(const diff_comparison *pair, diff_level level) {
    return level == DIFF_CLEAR ? pair->slack : pair->tolerance;
}

#endif
