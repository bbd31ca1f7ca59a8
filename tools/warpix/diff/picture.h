/* A packed picture in host memory, read as floats, which hold every sample type exactly. */
#ifndef WPX_DIFF_PICTURE_H
#define WPX_DIFF_PICTURE_H

#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <warpix/image.h>

typedef struct diff_picture {
    uint8_t *data;
    int64_t width;
    int64_t height;
    int channels;
    wpx_type type;
} diff_picture;

typedef struct diff_place {
    int64_t x;
    int64_t y;
    int channel;
} diff_place;

/* The image must be packed, as wpx_load's are. */
diff_picture diff_view(const wpx_image *image);

const char *diff_format_name(const diff_picture *picture);

/* Whether every pixel has the first one's bytes. */
bool diff_is_flat(const diff_picture *picture);

/* The magnitude that nine in ten samples stay under, zeros, NaNs and huge markers aside; or 0. */
float diff_usual_magnitude(const diff_picture *picture);

/* The same sequence on every run, so that a verdict never changes. From 0 to `count` - 1. */
int64_t diff_random(uint64_t *state, int64_t count);

/* Reorders the values, none of which may be NaN. `share` is from 0 to below 1. */
float diff_quantile(float *values, int count, double share);

/* Widens a row into `samples`. */
void diff_read_row(const diff_picture *picture, int64_t y, float *samples);

static inline int64_t diff_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t diff_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For numbers that are not negative. Many CPUs divide 32 bits several times faster than 64. */
static inline int64_t diff_quotient(int64_t a, int64_t b) {
    return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

static inline int diff_sample_bytes(const diff_picture *picture) {
    return picture->type == WPX_TYPE_U8 ? 1 : picture->type == WPX_TYPE_U16 ? 2 : 4;
}

static inline int64_t diff_pixels(const diff_picture *picture) {
    return picture->width * picture->height;
}

static inline int64_t diff_samples(const diff_picture *picture) {
    return diff_pixels(picture) * picture->channels;
}

static inline int64_t diff_row_bytes(const diff_picture *picture) {
    return picture->width * picture->channels * diff_sample_bytes(picture);
}

static inline bool diff_has_alpha(const diff_picture *picture) {
    return picture->channels % 2 == 0;
}

static inline bool diff_same_size(const diff_picture *a, const diff_picture *b) {
    return a->width == b->width && a->height == b->height;
}

static inline float diff_white(const diff_picture *picture) {
    return picture->type == WPX_TYPE_U8    ? UINT8_MAX
           : picture->type == WPX_TYPE_U16 ? UINT16_MAX
                                           : 1;
}

static inline float diff_saturate(const diff_picture *picture, float value) {
    if (picture->type == WPX_TYPE_F32)
        return value;
    return value > diff_white(picture) ? diff_white(picture) : value > 0 ? value : 0;
}

/* A wrong pitch can put a sample at any byte. */
static inline float diff_sample_at_byte(const diff_picture *picture, int64_t offset) {
    if (picture->type == WPX_TYPE_U8)
        return picture->data[offset];
    if (picture->type == WPX_TYPE_U16) {
        uint16_t whole;
        memcpy(&whole, picture->data + offset, sizeof whole);
        return whole;
    }
    float real;
    memcpy(&real, picture->data + offset, sizeof real);
    return real;
}

static inline float diff_sample(const diff_picture *picture, int64_t index) {
    return diff_sample_at_byte(picture, index * diff_sample_bytes(picture));
}

static inline int64_t diff_index(const diff_picture *picture, diff_place at) {
    return (at.y * picture->width + at.x) * picture->channels + at.channel;
}

static inline float diff_at(const diff_picture *picture, diff_place at) {
    return diff_sample(picture, diff_index(picture, at));
}

static inline bool diff_is_inside(const diff_picture *picture, diff_place at) {
    return at.x >= 0 && at.x < picture->width && at.y >= 0 && at.y < picture->height;
}

/* NaN equals NaN, and is infinitely far from all else. */
static inline double diff_distance(float a, float b) {
    double distance = fabs((double)a - b);
    if (!isnan(distance))
        return distance;
    return a == b || (isnan(a) && isnan(b)) ? 0 : INFINITY;
}

#endif
