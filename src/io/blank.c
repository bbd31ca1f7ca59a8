/* Tells values, such as floats of 0 to 255, from fractions of a type's range. */
#include <math.h>

#include "base/error.h"
#include "io/encode.h"

/* Rounding and mild ringing stay this near to the range of 0 to 1. */
#define MARGIN 0.1
/* A filter that overshoots further than the first also undershoots, and stays under the second. */
#define OVERSHOOT 2
#define STRONG_OVERSHOOT 16

/* Of the colours only, and without the samples that are nodata or not finite. */
typedef struct census {
    double least;
    double most;
    int64_t all;
    int64_t lit; /* above 0 */
    int64_t below_black;
    int64_t above_white;
    int64_t above_overshoot;
    int64_t above_strong_overshoot;
    double least_lit;
    bool has_fractions;
} census;

static void count_sample(census *seen, double value) {
    seen->least = value < seen->least ? value : seen->least;
    seen->most = value > seen->most ? value : seen->most;
    seen->least_lit = value > 0 && value < seen->least_lit ? value : seen->least_lit;
    seen->all++;
    seen->lit += value > 0;
    seen->below_black += value < -MARGIN;
    seen->above_white += value > 1 + MARGIN;
    seen->above_overshoot += value > OVERSHOOT;
    seen->above_strong_overshoot += value > STRONG_OVERSHOOT;
    seen->has_fractions = seen->has_fractions || value != floor(value);
}

/* Stops at the first row with a sample above `enough`. */
static census take_census(const wpx_encoding *encoding, const wpx_image *image, double enough) {
    census seen = {.least = INFINITY, .most = -INFINITY, .least_lit = INFINITY};
    size_t channels = (size_t)wpx_format_channels(image->format);
    size_t colours = channels >= 3 ? 3 : 1;
    wpx_type type = wpx_format_type(image->format);
    for (int32_t y = 0; y < image->height && seen.most <= enough; y++)
        for (size_t pixel = 0; pixel < image->width * channels; pixel += channels)
            for (size_t c = 0; c < colours; c++) {
                double value = wpx_load_sample(wpx_file_row(image, y), pixel + c, type);
                if (isfinite(value) && !(encoding->has_nodata && value == encoding->nodata))
                    count_sample(&seen, value);
            }
    return seen;
}

static bool floats_are_values(census seen) {
    /* A mask of 0 and 255 is the same picture under either reading. */
    if (seen.least >= 0 && seen.least_lit == seen.most &&
        (seen.most == UINT8_MAX || seen.most == UINT16_MAX))
        return false;
    if (seen.all > 0 &&
        (seen.below_black >= 0.95 * seen.all || seen.above_white >= 0.95 * seen.all))
        return true;
    bool undershoots = seen.least < 0;
    if (!undershoots && seen.above_white > 0 &&
        (!seen.has_fractions || seen.above_white >= 0.95 * seen.lit))
        return true;
    int64_t far = undershoots ? seen.above_strong_overshoot : seen.above_overshoot;
    bool has_integer_range = seen.most > STRONG_OVERSHOOT && seen.most <= OVERSHOOT * UINT16_MAX;
    return far > (has_integer_range ? 0.25 : 0.75) * seen.lit;
}

/* Spares most pictures the census. */
static bool is_within_range(const wpx_image *image) {
    size_t count = (size_t)image->width * (size_t)wpx_format_channels(image->format);
    int strays = 0;
    for (int32_t y = 0; y < image->height && !strays; y++)
        for (size_t i = 0; i < count; i++) {
            float value = wpx_load_sample(wpx_file_row(image, y), i, WPX_TYPE_F32);
            strays |= fabsf(value - 0.5F) > 0.5F + (float)MARGIN;
        }
    return !strays;
}

static wpx_status refuse_floats(const wpx_encoding *encoding, const wpx_image *image) {
    if (is_within_range(image))
        return WPX_OK;
    census seen = take_census(encoding, image, INFINITY);
    if (!floats_are_values(seen))
        return WPX_OK;
    bool is_wide = seen.most > OVERSHOOT * UINT8_MAX && (encoding->writer->holds & WPX_HOLDS_U16);
    const char *type = is_wide ? "u16" : "u8";
    return WPX_FAIL(
        WPX_ERROR_ARGUMENT,
        "the floats run from %g to %g, but %s takes 0 as black and 1 as white, so the "
        "picture would be blank: to keep the values, convert to type %s with scale 1, "
        "or write a .tif; to keep the range of 0 to 1, convert to type %s with scale %d",
        seen.least, seen.most, encoding->writer->name, type, type,
        is_wide ? UINT16_MAX : UINT8_MAX);
}

wpx_status wpx_refuse_blank(const wpx_encoding *encoding, const wpx_image *image) {
    unsigned holds = encoding->writer->holds;
    wpx_type type = wpx_format_type(image->format);
    if (holds & WPX_HOLDS_F32)
        return WPX_OK;
    if (type == WPX_TYPE_F32)
        return refuse_floats(encoding, image);
    if (holds & (type == WPX_TYPE_U16 ? WPX_HOLDS_U16 : WPX_HOLDS_U8))
        return WPX_OK;
    double narrow_white = type == WPX_TYPE_U16 ? UINT8_MAX : 1;
    double most = take_census(encoding, image, narrow_white).most;
    if (most <= 0 || most > narrow_white)
        return WPX_OK;
    if (most == 1 && (holds & WPX_HOLDS_1_BIT))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "the samples reach only 1 of %u, so the picture would be black in PBM: to "
                        "make 1 white, convert with scale %u; to keep the range, write a .pgm",
                        wpx_white_of(image->format), wpx_white_of(image->format));
    return WPX_FAIL(
        WPX_ERROR_ARGUMENT,
        "the 16-bit samples reach only %g, so the picture would be black in %s: to keep "
        "the values, convert to type u8 with scale 1, or write a .png; to keep the "
        "range of 0 to 65535, convert to type u8 with scale 0.00389105",
        most, encoding->writer->name);
}
