#include "meaning/samples.h"

#include <float.h>

#include "common/failure.h"

/* Files spell the largest float with few digits or many, so all that lie beyond this are alike. */
#define NEARLY_FLT_MAX 3.4028e38

sample_grid grid_of(const wpx_image *image) {
    return (sample_grid){image->data,
                         image->pitch,
                         image->width,
                         image->height,
                         wpx_format_channels(image->format),
                         wpx_format_type(image->format)};
}

double meaning_white(wpx_type type) {
    if (type == WPX_TYPE_F32)
        return 1;
    return type == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
}

wpx_status spell_pixel(meant_image picture, meaning_pixel given, double alpha, double values[4]) {
    int bands = bands_of(picture);
    if (given.count > 1 && given.count < bands)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "there are %d values, but the last of the picture's %d channels is not "
                        "alpha: give that one a value too",
                        given.count, bands);
    for (int c = 0; c < wpx_format_channels(picture.image->format); c++)
        values[c] = c < bands || c < given.count ? given.values[given.count > 1 ? c : 0] : alpha;
    return WPX_OK;
}

mark mark_of(meaning stated) {
    double value = stated.nodata;
    if (!stated.has_nodata || isnan(value))
        return (mark){NAN, INFINITY, -INFINITY};
    if (value <= -NEARLY_FLT_MAX)
        return (mark){value, -INFINITY, -NEARLY_FLT_MAX};
    if (value >= NEARLY_FLT_MAX)
        return (mark){value, NEARLY_FLT_MAX, INFINITY};
    return (mark){value, value, value};
}

double beside_mark(mark missing, double value, wpx_type type) {
    if (type != WPX_TYPE_F32) {
        bool goes_down =
            missing.value == meaning_white(type) || (missing.value > 0 && value < missing.value);
        return missing.value + (goes_down ? -1 : 1);
    }
    bool goes_down = isinf(missing.most) || (!isinf(missing.least) && value < missing.value);
    double edge = goes_down ? missing.least : missing.most;
    /* GDAL takes floats within a few last places of the mark for the mark. */
    double step = fmax(fabs(edge) * 8 * FLT_EPSILON, FLT_MIN);
    return goes_down ? edge - step : edge + step;
}

void keep_off_mark(sample_grid grid, int channel, mark missing) {
    for (int32_t y = 0; y < grid.height; y++)
        for (int32_t x = 0; x < grid.width; x++) {
            double sample = sample_at(grid, x, y, channel);
            if (is_missing(missing, sample))
                set_valid(grid, x, y, channel, sample, missing);
        }
}

void carry_mark(sample_grid src, int src_channel, mark src_mark, sample_grid dst, int dst_channel,
                mark dst_mark) {
    keep_off_mark(dst, dst_channel, dst_mark);
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            double sample = sample_at(src, x, y, src_channel);
            bool stays_nan = isnan(sample) && dst.type == WPX_TYPE_F32;
            if (is_missing(src_mark, sample))
                set_sample(dst, x, y, dst_channel, stays_nan ? sample : dst_mark.value);
        }
}

void copy_missing(sample_grid src, int src_channel, sample_grid dst, int dst_channel,
                  mark missing) {
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            double sample = sample_at(src, x, y, src_channel);
            if (is_missing(missing, sample))
                set_sample(dst, x, y, dst_channel, sample);
        }
}

bool has_missing_sample(sample_grid grid, int bands, mark missing) {
    bool found = false;
    for (int32_t y = 0; y < grid.height && !found; y++)
        for (int c = 0; c < bands; c++)
            for (int32_t x = 0; x < grid.width; x++)
                found |= is_missing(missing, sample_at(grid, x, y, c));
    return found;
}

bool is_opaque(sample_grid grid) {
    double opaque = meaning_white(grid.type);
    bool is = true;
    for (int32_t y = 0; y < grid.height && is; y++)
        for (int32_t x = 0; x < grid.width; x++)
            is &= sample_at(grid, x, y, grid.channels - 1) >= opaque;
    return is;
}
