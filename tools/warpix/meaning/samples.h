/* The samples of an image in host memory, as numbers. Like a file's, they are interleaved u8, u16
 * or f32. */
#ifndef WPX_MEANING_SAMPLES_H
#define WPX_MEANING_SAMPLES_H

#include <math.h>
#include <string.h>

#include "meaning/meaning.h"

typedef struct sample_grid {
    uint8_t *data;
    int64_t pitch;
    int32_t width;
    int32_t height;
    int channels;
    wpx_type type;
} sample_grid;

sample_grid grid_of(const wpx_image *image);

/* The channels that are not alpha. */
static inline int bands_of(meant_image picture) {
    return wpx_format_channels(picture.image->format) - picture.meaning.has_alpha;
}

static inline double sample_at(sample_grid grid, int32_t x, int32_t y, int channel) {
    const uint8_t *row = grid.data + y * grid.pitch;
    size_t index = (size_t)x * grid.channels + channel;
    if (grid.type == WPX_TYPE_U8)
        return row[index];
    if (grid.type == WPX_TYPE_U16) {
        uint16_t whole;
        memcpy(&whole, row + index * sizeof whole, sizeof whole);
        return whole;
    }
    float real;
    memcpy(&real, row + index * sizeof real, sizeof real);
    return real;
}

/* As the operations store a result: integers round half to even and saturate, and NaN gives 0. */
static inline double fit_to_type(double value, wpx_type type) {
    if (type == WPX_TYPE_F32)
        return (float)value;
    double most = type == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
    if (!(value > 0))
        return 0;
    return value < most ? rint(value) : most;
}

static inline void set_sample(sample_grid grid, int32_t x, int32_t y, int channel, double value) {
    uint8_t *row = grid.data + y * grid.pitch;
    size_t index = (size_t)x * grid.channels + channel;
    value = fit_to_type(value, grid.type);
    if (grid.type == WPX_TYPE_U8) {
        row[index] = (uint8_t)value;
    } else if (grid.type == WPX_TYPE_U16) {
        uint16_t whole = (uint16_t)value;
        memcpy(row + index * sizeof whole, &whole, sizeof whole);
    } else {
        float real = (float)value;
        memcpy(row + index * sizeof real, &real, sizeof real);
    }
}

/* Gives each channel its value, or refuses a pixel that leaves out a band. `alpha` is the value of
 * an alpha that is left out. */
wpx_status spell_pixel(meant_image picture, meaning_pixel given, double alpha, double values[4]);

/* How a picture marks missing samples: by those from `least` to `most`, and by NaN. */
typedef struct mark {
    double value; /* to write; NaN if the picture states none */
    double least;
    double most;
} mark;

mark mark_of(meaning stated);

static inline bool is_missing(mark missing, double sample) {
    return !(sample < missing.least || sample > missing.most);
}

/* The closest value of that type that is not taken for the mark. */
double beside_mark(mark missing, double value, wpx_type type);

/* set_sample for a result that is valid, and so may not become the mark. */
static inline void set_valid(sample_grid grid, int32_t x, int32_t y, int channel, double value,
                             mark missing) {
    double stored = fit_to_type(value, grid.type);
    if (stored >= missing.least && stored <= missing.most)
        stored = beside_mark(missing, value, grid.type);
    set_sample(grid, x, y, channel, stored);
}

/* Moves the samples of one channel, which are all valid, off the mark. */
void keep_off_mark(sample_grid grid, int channel, mark missing);

/* Marks a channel of `dst` just where one of `src` is missing. */
void carry_mark(sample_grid src, int src_channel, mark src_mark, sample_grid dst, int dst_channel,
                mark dst_mark);

/* Copies only the missing samples of a channel, between images of one type. */
void copy_missing(sample_grid src, int src_channel, sample_grid dst, int dst_channel, mark missing);

bool has_missing_sample(sample_grid grid, int bands, mark missing);

bool is_opaque(sample_grid grid);

/* Alpha as a share of opaque, from 0 to 1. */
static inline double opacity_of(double alpha, double opaque) {
    if (!(alpha > 0))
        return 0;
    return alpha < opaque ? alpha / opaque : 1;
}

#endif
