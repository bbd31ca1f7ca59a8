#include "diff/picture.h"

#include <stdlib.h>

#define MAGNITUDE_SAMPLES 4096
#define LEAST_MARKER 1e9F /* as FLT_MAX stands for "no value" */

diff_picture diff_view(const wpx_image *image) {
    return (diff_picture){image->data, image->width, image->height,
                          wpx_format_channels(image->format), wpx_format_type(image->format)};
}

const char *diff_format_name(const diff_picture *picture) {
    return wpx_format_name(wpx_format_make(picture->type, picture->channels));
}

bool diff_is_flat(const diff_picture *picture) {
    int64_t pixel_bytes = picture->channels * diff_sample_bytes(picture);
    return memcmp(picture->data, picture->data + pixel_bytes,
                  (diff_pixels(picture) - 1) * pixel_bytes) == 0;
}

int64_t diff_random(uint64_t *state, int64_t count) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)((*state >> 24) % (uint64_t)count);
}

static int by_value(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

float diff_quantile(float *values, int count, double share) {
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, by_value);
    return values[(int)(count * share)];
}

float diff_usual_magnitude(const diff_picture *picture) {
    float magnitudes[MAGNITUDE_SAMPLES];
    int count = 0;
    uint64_t state = 0;
    for (int i = 0; i < MAGNITUDE_SAMPLES; i++) {
        float value = diff_sample(picture, diff_random(&state, diff_samples(picture)));
        if (fabsf(value) < LEAST_MARKER && value != 0)
            magnitudes[count++] = fabsf(value);
    }
    return diff_quantile(magnitudes, count, 0.9);
}

void diff_read_row(const diff_picture *picture, int64_t y, float *samples) {
    const diff_picture source = *picture; /* a copy, which the stores cannot alias */
    int64_t count = source.width * source.channels;
    for (int64_t i = 0; i < count; i++)
        samples[i] = diff_sample(&source, y * count + i);
}
