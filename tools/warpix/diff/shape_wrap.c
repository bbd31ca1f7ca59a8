/* Results out of range that wrapped round where expected's were clamped. */
#include "diff/recognizers.h"

#define LEAST_WRAPPED 4

/* Saturated samples beside unsaturated ones. An overflow must show here, on the rim of the
 * saturated areas; a stain on a white background need not. */
typedef struct rim {
    int64_t samples;
    int64_t differing;
    int64_t far; /* in the other half of the range */
} rim;

static bool is_saturated(const diff_comparison *pair, diff_place at) {
    float value = diff_at(&pair->expected, at);
    return value <= pair->slack || value >= diff_white(&pair->expected) - pair->slack;
}

static bool is_on_rim(const diff_comparison *pair, diff_place at) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (int i = 0; i < 4; i++) {
        diff_place beside = {at.x + steps[i][0], at.y + steps[i][1], at.channel};
        if (diff_is_inside(&pair->expected, beside) && !is_saturated(pair, beside))
            return true;
    }
    return false;
}

/* False if the sample differs though it is not saturated. */
static bool count_sample(const diff_comparison *pair, diff_place at, rim rims[2]) {
    double distance = diff_distance_at(pair, at);
    if (!is_saturated(pair, at))
        return distance <= pair->slack;
    if (is_on_rim(pair, at)) {
        float middle = diff_white(&pair->expected) / 2;
        rim *end = &rims[diff_at(&pair->expected, at) > middle];
        end->samples++;
        end->differing += distance > pair->slack;
        end->far += distance > middle;
    }
    return true;
}

/* Many samples are rightly black or white, and a large overflow lands anywhere. */
static bool shows_wrapping(const rim *end) {
    return end->far >= LEAST_WRAPPED && end->differing * 5 >= end->samples &&
           end->far * 3 >= end->differing;
}

void diff_find_wrap(const diff_evidence *evidence, diff_shapes *shapes) {
    const diff_comparison *pair = evidence->pair;
    if (pair->got.type == WPX_TYPE_F32)
        return;
    rim rims[2] = {{0}};
    for (int64_t y = 0; y < pair->height; y++)
        for (int64_t x = 0; x < pair->width; x++)
            for (int c = 0; c < pair->got.channels; c++)
                if (!count_sample(pair, (diff_place){x, y, c}, rims))
                    return;
    if (!shows_wrapping(&rims[0]) && !shows_wrapping(&rims[1]))
        return;
    diff_add_shape(shapes, "Results out of range were cast straight to the sample's type.",
                   "Compute in int or float, and clamp to the range before storing.",
                   "wrapped instead of saturated: got differs only where expected is clamped");
    if (rims[0].far)
        diff_extend_title(shapes, " at 0%s", rims[1].far ? " or" : "");
    if (rims[1].far)
        diff_extend_title(shapes, " at %g", diff_white(&pair->got));
}
