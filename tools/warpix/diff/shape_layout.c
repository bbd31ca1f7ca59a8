/* The right samples, with another idea of where a pixel's channels lie. */
#include "diff/recognizers.h"

static bool predict_planar(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                           diff_prediction *prediction) {
    (void)guess;
    int64_t index = diff_index(&pair->got, at);
    int64_t pixels = diff_pixels(&pair->got);
    int64_t plane = diff_quotient(index, pixels);
    return diff_predict_from_index(pair, (index - plane * pixels) * pair->got.channels + plane,
                                   prediction);
}

static bool predict_interleaved(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                                diff_prediction *prediction) {
    (void)guess;
    int64_t pixel = at.y * pair->got.width + at.x;
    return diff_predict_from_index(pair, at.channel * diff_pixels(&pair->got) + pixel, prediction);
}

static bool predict_written_in_steps(const diff_comparison *pair, const diff_guess *guess,
                                     diff_place at, diff_prediction *prediction) {
    int64_t index = diff_index(&pair->got, at);
    int64_t pixel = diff_quotient(index, guess->step);
    int64_t channel = index - pixel * guess->step;
    return channel < pair->got.channels &&
           diff_predict_from_index(pair, pixel * pair->got.channels + channel, prediction);
}

static bool predict_read_in_steps(const diff_comparison *pair, const diff_guess *guess,
                                  diff_place at, diff_prediction *prediction) {
    int64_t pixel = at.y * pair->got.width + at.x;
    return at.channel < guess->step &&
           diff_predict_from_index(pair, pixel * guess->step + at.channel, prediction);
}

static void describe(const diff_guess *guess, int channels, diff_shapes *shapes) {
    const char *planes_fix = "Convert between the two: planar is (c * height + y) * width + x, and "
                             "interleaved is (y * width + x) * channels + c.";
    if (guess->predict == predict_planar)
        diff_add_shape(shapes, "Whole planes (CHW, as in PyTorch) were read as pixels (HWC).",
                       planes_fix, "planar data taken for interleaved");
    else if (guess->predict == predict_interleaved)
        diff_add_shape(shapes, "Pixels (HWC) were read as whole planes (CHW, as in PyTorch).",
                       planes_fix, "interleaved data taken for planar");
    else
        diff_add_shape(shapes, "One side has the wrong pixel type, such as uchar4 for uchar3.",
                       "Use one channel count on both sides, or convert between them.",
                       "wrong pixel size: pixels of %d channel%s were %s %d samples apart",
                       channels, diff_plural(channels),
                       guess->predict == predict_read_in_steps ? "read" : "written",
                       (int)guess->step);
}

void diff_find_layout(const diff_evidence *evidence, diff_shapes *shapes) {
    int channels = evidence->pair->got.channels;
    diff_search search = {.evidence = evidence};
    if (channels > 1) {
        diff_try(&search, &(diff_guess){.predict = predict_planar});
        diff_try(&search, &(diff_guess){.predict = predict_interleaved});
    }
    /* A step of 1 is the first plane of the two above. */
    for (int step = 2; step <= 4; step++)
        if (step != channels) {
            diff_try(&search, &(diff_guess){predict_written_in_steps, .step = step});
            diff_try(&search, &(diff_guess){predict_read_in_steps, .step = step});
        }
    if (diff_confirm(&search))
        describe(&search.best, channels, shapes);
}
