#include "diff/compare.h"

#include <stdlib.h>

/* Of a float picture's usual magnitude: room for a long sum taken in another order. */
#define FLOAT_ROUNDING 1e-4

/* In a mask of 0 and 1, a difference of 1 is the whole signal. */
static bool is_mask(const diff_picture *picture) {
    for (int64_t i = 0; i < diff_samples(picture); i++)
        if (diff_sample(picture, i) > 1)
            return false;
    return !diff_is_flat(picture);
}

static double rounding_of(const diff_picture *expected) {
    if (expected->type == WPX_TYPE_F32)
        return FLOAT_ROUNDING * diff_usual_magnitude(expected);
    return is_mask(expected) ? 0 : 1;
}

static void count_pixel(diff_comparison *pair, int64_t x, int64_t y, bool is_clear) {
    pair->levels[y * pair->width + x] = is_clear ? DIFF_CLEAR : DIFF_SLIGHT;
    pair->pixels++;
    pair->clear_pixels += is_clear;
    pair->left = diff_min(pair->left, x);
    pair->right = diff_max(pair->right, x);
    pair->top = diff_min(pair->top, y);
    pair->bottom = y;
}

static void compare_row(diff_comparison *pair, int64_t y, const float *expected, const float *got) {
    int channels = pair->got.channels;
    for (int64_t x = 0; x < pair->width; x++, expected += channels, got += channels) {
        int differing = 0;
        int clear = 0;
        for (int c = 0; c < channels; c++) {
            double distance = diff_distance(expected[c], got[c]);
            differing += distance > pair->tolerance;
            clear += distance > pair->slack;
            if (isinf(distance))
                pair->lone_nans += isnan(expected[c]) || isnan(got[c]);
            if (distance > pair->largest) {
                pair->largest = distance;
                pair->largest_at = (diff_place){x, y, c};
            }
        }
        pair->samples += differing;
        if (differing)
            count_pixel(pair, x, y, clear > 0);
    }
}

static bool rows_are_identical(const diff_comparison *pair, int64_t y) {
    int64_t expected_bytes = diff_row_bytes(&pair->expected);
    int64_t got_bytes = diff_row_bytes(&pair->got);
    return memcmp(pair->expected.data + y * expected_bytes, pair->got.data + y * got_bytes,
                  diff_min(expected_bytes, got_bytes)) == 0;
}

bool diff_compare(const diff_picture *expected, const diff_picture *got, double tolerance,
                  double step, diff_comparison *comparison) {
    int64_t width = diff_min(expected->width, got->width);
    int64_t height = diff_min(expected->height, got->height);
    *comparison = (diff_comparison){.expected = *expected,
                                    .got = *got,
                                    .tolerance = tolerance,
                                    .slack = fmax(fmax(tolerance, step), rounding_of(expected)),
                                    .width = width,
                                    .height = height,
                                    .levels = calloc(width, height),
                                    .left = width,
                                    .top = height};
    float *expected_row = calloc(expected->width * expected->channels, sizeof(float));
    float *got_row = calloc(got->width * got->channels, sizeof(float));
    bool ok = comparison->levels && expected_row && got_row;
    for (int64_t y = 0; ok && y < height; y++) {
        if (rows_are_identical(comparison, y))
            continue;
        diff_read_row(expected, y, expected_row);
        diff_read_row(got, y, got_row);
        compare_row(comparison, y, expected_row, got_row);
    }
    free(expected_row);
    free(got_row);
    return ok;
}

void diff_free_comparison(diff_comparison *comparison) {
    free(comparison->levels);
    comparison->levels = NULL;
}
