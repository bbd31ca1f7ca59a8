/* The whole picture moved, by up to half its size. What fills the gap does not matter. */
#include <inttypes.h>
#include <stdlib.h>

#include "diff/recognizers.h"

bool diff_predict_shifted(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                          diff_prediction *prediction) {
    return diff_predict_from(pair, (diff_place){at.x - guess->dx, at.y - guess->dy, at.channel},
                             prediction);
}

/* The witness least likely to lie in the gap. */
static diff_place central_witness(const diff_evidence *evidence) {
    const diff_picture *got = &evidence->pair->got;
    diff_place best = {0};
    int64_t best_reach = INT64_MAX;
    for (int i = 0; i < evidence->witness_count; i++) {
        diff_place at = evidence->witnesses[i];
        int64_t reach = diff_max(llabs(2 * at.x - got->width) * got->height,
                                 llabs(2 * at.y - got->height) * got->width);
        if (reach < best_reach) {
            best = at;
            best_reach = reach;
        }
    }
    return best;
}

/* 0, 1, -1, 2, -2 and so on. */
static int64_t outward(int64_t count) {
    return count % 2 ? (count + 1) / 2 : -count / 2;
}

static bool holds(const diff_picture *picture, diff_place at, const float *pixel, double slack) {
    for (at.channel = 0; at.channel < picture->channels; at.channel++)
        if (diff_distance(diff_at(picture, at), pixel[at.channel]) > slack)
            return false;
    return true;
}

/* Only shifts that bring a matching pixel to one anchor are worth a trial. */
static void try_shifts(diff_search *search) {
    const diff_comparison *pair = search->evidence->pair;
    const diff_picture expected = pair->expected;
    diff_place anchor = central_witness(search->evidence);
    float pixel[4] = {0};
    for (int c = 0; c < expected.channels; c++)
        pixel[c] = diff_at(&pair->got, (diff_place){anchor.x, anchor.y, c});
    for (int64_t row = 0; row <= expected.height; row++)
        for (int64_t column = 0; column <= expected.width; column++) {
            int64_t dx = outward(column);
            int64_t dy = outward(row);
            diff_place source = {anchor.x - dx, anchor.y - dy, 0};
            if (diff_is_inside(&expected, source) && holds(&expected, source, pixel, pair->slack) &&
                !diff_try(search, &(diff_guess){diff_predict_shifted, .dx = dx, .dy = dy}))
                return;
        }
}

void diff_find_shift(const diff_evidence *evidence, diff_shapes *shapes) {
    diff_search search = {.evidence = evidence};
    try_shifts(&search);
    if (!diff_confirm(&search))
        return;
    int64_t dx = search.best.dx;
    int64_t dy = search.best.dy;
    diff_add_shape(shapes,
                   "An index is off by a constant: a filter's anchor or radius, a tile's halo, or "
                   "a crop's origin.",
                   "Centre the window, as in x + i - radius, and apply each offset once.",
                   "shifted by dx = %" PRId64 ", dy = %" PRId64 ": got lies", dx, dy);
    if (dx)
        diff_extend_title(shapes, " %lld %s", llabs(dx), dx > 0 ? "right" : "left");
    if (dy)
        diff_extend_title(shapes, "%s %lld %s", dx ? " and" : "", llabs(dy),
                          dy > 0 ? "down" : "up");
}
