/* Channels in another order, or never written. */
#include "diff/recognizers.h"

static bool predict_reordered(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                              diff_prediction *prediction) {
    at.channel = guess->order[at.channel];
    return diff_predict_from(pair, at, prediction);
}

/* `code` holds two bits for each channel. Returns how many move, or 0 if one is used twice. */
static int decode_order(int code, int channels, int *order) {
    int used = 0;
    int moved = 0;
    for (int c = 0; c < channels; c++) {
        order[c] = code >> 2 * c & 3;
        used |= 1 << order[c];
        moved += order[c] != c;
    }
    return used == (1 << channels) - 1 ? moved : 0;
}

void diff_find_channel_order(const diff_evidence *evidence, diff_shapes *shapes) {
    int channels = evidence->pair->got.channels;
    diff_search search = {.evidence = evidence, .variety = DIFF_VARIED_AT_ALL};
    diff_guess guess = {.predict = predict_reordered};
    for (int moved = 2; moved <= channels; moved++)
        for (int code = 0; code < 1 << 2 * channels; code++)
            if (decode_order(code, channels, guess.order) == moved)
                diff_try(&search, &guess);
    if (!diff_confirm(&search))
        return;
    const char *letters = diff_channel_letters(channels);
    char order[5] = "";
    for (int c = 0; c < channels; c++)
        order[c] = letters[search.best.order[c]];
    diff_add_shape(shapes,
                   "The two sides order channels differently: OpenCV and BMP keep BGR, most other "
                   "libraries RGB.",
                   "Reorder once, where the picture is loaded or saved.",
                   "channels exchanged: got is %s where expected is %s", order, letters);
}

/* `order` marks the channels that are flat. */
static bool predict_flat_channels(const diff_comparison *pair, const diff_guess *guess,
                                  diff_place at, diff_prediction *prediction) {
    if (!guess->order[at.channel])
        return diff_predict_from(pair, at, prediction);
    float first = diff_sample(&pair->got, at.channel);
    *prediction = (diff_prediction){first, first, first};
    return true;
}

void diff_find_flat_channel(const diff_evidence *evidence, diff_shapes *shapes) {
    const diff_comparison *pair = evidence->pair;
    diff_guess guess = {.predict = predict_flat_channels};
    for (int i = 0; i < evidence->witness_count; i++)
        guess.order[evidence->witnesses[i].channel] = true;
    diff_search search = {.evidence = evidence, .variety = DIFF_ANY_VALUES};
    diff_try(&search, &guess);
    /* A channel that is empty in most of expected too proves nothing. */
    if (pair->clear_pixels < diff_pixels(&pair->got) / 2 || !diff_confirm(&search))
        return;
    diff_add_shape(shapes, "The kernel stores fewer channels than a pixel has.",
                   "Write every channel, alpha included.",
                   "a missing channel: the rest match, but");
    const char *joint = "";
    for (int c = 0; c < pair->got.channels; c++)
        if (guess.order[c]) {
            diff_extend_title(shapes, "%s %c is always %g", joint,
                              diff_channel_letters(pair->got.channels)[c],
                              diff_sample(&pair->got, c));
            joint = " and";
        }
}
