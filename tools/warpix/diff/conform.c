#include "diff/conform.h"

#include <stdlib.h>

#define TRIAL_SAMPLES 2048

/* got's values are expected's times `up`, over `down`. */
typedef struct ratio {
    float up;
    float down;
} ratio;

/* Grey stands for each colour, and alpha is compared only if both have it. */
static int common_channels(const diff_picture *a, const diff_picture *b) {
    return (a->channels >= 3 || b->channels >= 3 ? 3 : 1) +
           (diff_has_alpha(a) && diff_has_alpha(b));
}

static int source_channel(const diff_picture *source, int channel) {
    return source->channels >= 3 || channel == 0 ? channel : source->channels == 2 && channel == 3;
}

/* For each channel of `target`, the one of `source` that it takes. */
static void map_channels(const diff_picture *source, int channels, int map[4]) {
    for (int c = 0; c < channels; c++)
        map[c] = channels == source->channels ? c : source_channel(source, c);
}

static double trial_error(const diff_picture *expected, const diff_picture *got, ratio scale) {
    uint64_t state = 0;
    double error = 0;
    for (int i = 0; i < TRIAL_SAMPLES; i++) {
        diff_place at = {0};
        at.x = diff_random(&state, diff_min(expected->width, got->width));
        at.y = diff_random(&state, diff_min(expected->height, got->height));
        double distance =
            diff_distance(diff_at(expected, at), diff_at(got, at) * scale.down / scale.up);
        error += isfinite(distance) ? distance : 0;
    }
    return error;
}

/* By magnitudes, which survive whatever else went wrong. */
static ratio likely_ratio(const diff_picture *expected, const diff_picture *got) {
    float up = diff_white(got);
    float down = diff_white(expected);
    ratio full = up > down ? (ratio){up / down, 1} : (ratio){1, down / up};
    float seen = diff_usual_magnitude(got) / diff_usual_magnitude(expected);
    if (seen == 0 || !isfinite(seen))
        return full;
    const ratio usual[] = {{1, 1}, {255, 1}, {1, 255}};
    ratio best = full;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        if (fabsf(logf(seen * usual[i].down / usual[i].up)) + 0.1F <
            fabsf(logf(seen * best.down / best.up)))
            best = usual[i];
    if (best.up * best.down != 257)
        return best;
    ratio shift = best.up > 1 ? (ratio){256, 1} : (ratio){1, 256};
    return 1.1 * trial_error(expected, got, shift) < trial_error(expected, got, best) ? shift
                                                                                      : best;
}

static void store(const diff_picture *picture, int64_t index, float value) {
    if (picture->type == WPX_TYPE_F32)
        ((float *)picture->data)[index] = value;
    else if (picture->type == WPX_TYPE_U16)
        ((uint16_t *)picture->data)[index] = (uint16_t)(diff_saturate(picture, value) + 0.5F);
    else
        picture->data[index] = (uint8_t)(diff_saturate(picture, value) + 0.5F);
}

static bool convert(diff_picture *picture, wpx_type type, int channels, ratio scale,
                    void **allocation) {
    if (picture->type == type && picture->channels == channels)
        return true;
    const diff_picture source = *picture;
    diff_picture target = {NULL, source.width, source.height, channels, type};
    *allocation = target.data = malloc(diff_row_bytes(&target) * target.height);
    if (!target.data)
        return false;
    int map[4] = {0};
    map_channels(&source, channels, map);
    for (int64_t pixel = 0; pixel < diff_pixels(&source); pixel++)
        for (int c = 0; c < channels; c++)
            store(&target, pixel * channels + c,
                  diff_sample(&source, pixel * source.channels + map[c]) * scale.down / scale.up);
    *picture = target;
    return true;
}

static void describe_type(const diff_picture *expected, const diff_picture *got, ratio scale,
                          diff_shapes *changes) {
    static const char *const names[] = {
        [WPX_TYPE_U8] = "u8", [WPX_TYPE_U16] = "u16", [WPX_TYPE_F32] = "f32"};
    diff_add_shape(changes, "A conversion is missing, or the two were saved in different formats.",
                   "Save both in one type; 'warpix convert --type T --scale S' converts a file.",
                   "another type: got is %s where expected is %s, ", names[got->type],
                   names[expected->type]);
    if (scale.up == scale.down)
        diff_extend_title(changes, "and is compared as it is");
    else
        diff_extend_title(changes, "and is compared as if scaled by %s%g",
                          scale.down > 1 ? "1/" : "", scale.up * scale.down);
    if (got->type == WPX_TYPE_F32 && scale.down > 1)
        diff_extend_title(changes, " (floats of 0 to 1)");
}

static void describe_channels(const diff_picture *expected, const diff_picture *got,
                              diff_shapes *changes) {
    bool same_colours = (expected->channels >= 3) == (got->channels >= 3);
    diff_add_shape(changes, "A loader or a writer changed the number of channels.",
                   "Ask both for the same channels; 'warpix reorder' converts a file.",
                   "%s: got is %s where expected is %s; %s",
                   !same_colours         ? "other channels"
                   : diff_has_alpha(got) ? "alpha added"
                                         : "alpha dropped",
                   diff_channel_letters(got->channels), diff_channel_letters(expected->channels),
                   same_colours ? "the other channels are compared"
                                : "grey is compared with each colour");
}

bool diff_conform(const diff_picture *expected, const diff_picture *got, diff_conformed *result) {
    *result = (diff_conformed){.expected = *expected, .got = *got};
    ratio scale = {1, 1};
    if (expected->type != got->type) {
        scale = likely_ratio(expected, got);
        describe_type(expected, got, scale, &result->changes);
        /* With room for the floats' own rounding. */
        result->step = got->type == WPX_TYPE_F32 ? 0 : 1.001 * scale.down / scale.up;
    }
    if (expected->channels != got->channels)
        describe_channels(expected, got, &result->changes);
    int channels = common_channels(expected, got);
    return convert(&result->expected, expected->type, channels, (ratio){1, 1},
                   &result->allocations[0]) &&
           convert(&result->got, expected->type, channels, scale, &result->allocations[1]);
}

void diff_free_conformed(diff_conformed *conformed) {
    free(conformed->allocations[0]);
    free(conformed->allocations[1]);
    *conformed = (diff_conformed){0};
}
