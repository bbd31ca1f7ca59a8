#include "io/convert.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"

typedef struct pixel_layout {
    wpx_type type;
    int colours; /* 1 or 3 */
    bool alpha;
    bool blue_first;
} pixel_layout;

static pixel_layout layout_of(const wpx_image *image) {
    int channels = wpx_format_channels(image->format);
    return (pixel_layout){wpx_format_type(image->format), channels >= 3 ? 3 : 1, channels % 2 == 0,
                          channels >= 3 && image->order == WPX_ORDER_BGR};
}

static wpx_type nearest_type(wpx_type type, unsigned holds) {
    if ((holds & WPX_HOLDS_F32) && (type == WPX_TYPE_F32 || !(holds & WPX_HOLDS_U16)))
        return WPX_TYPE_F32;
    return type != WPX_TYPE_U8 && (holds & WPX_HOLDS_U16) ? WPX_TYPE_U16 : WPX_TYPE_U8;
}

static pixel_layout nearest_layout(pixel_layout from, unsigned holds) {
    bool colour = (holds & WPX_HOLDS_COLOUR) && (from.colours == 3 || !(holds & WPX_HOLDS_GREY));
    return (pixel_layout){nearest_type(from.type, holds), colour ? 3 : 1,
                          from.alpha && (holds & WPX_HOLDS_ALPHA), false};
}

/* Samples pass through doubles in which 0 is black and 1 is white. */
static double read_sample(const uint8_t *row, size_t index, wpx_type type) {
    if (type == WPX_TYPE_U8)
        return row[index] / 255.0;
    if (type == WPX_TYPE_U16) {
        uint16_t sample;
        memcpy(&sample, row + index * sizeof sample, sizeof sample);
        return sample / 65535.0;
    }
    float sample;
    memcpy(&sample, row + index * sizeof sample, sizeof sample);
    return sample;
}

/* Returns whether the value had to be clipped. NaN becomes 0. */
static bool write_sample(uint8_t *row, size_t index, wpx_type type, double value) {
    if (type == WPX_TYPE_F32) {
        float sample = (float)value;
        memcpy(row + index * sizeof sample, &sample, sizeof sample);
        return false;
    }
    double white = type == WPX_TYPE_U8 ? 255 : 65535;
    double level = value * white + 0.5;
    bool fits = level >= 0 && level < white + 1;
    if (!fits)
        level = level > 0 ? white : 0;
    uint16_t sample = (uint16_t)level;
    if (type == WPX_TYPE_U8)
        row[index] = (uint8_t)sample;
    else
        memcpy(row + index * sizeof sample, &sample, sizeof sample);
    return !fits;
}

/* Returns how many samples were clipped. */
static int64_t convert_row(const uint8_t *src, pixel_layout from, uint8_t *dst, pixel_layout to,
                           int32_t width) {
    int64_t clipped = 0;
    size_t in = 0;
    size_t out = 0;
    for (int32_t x = 0; x < width; x++) {
        double colour[3] = {0};
        for (int c = 0; c < from.colours; c++)
            colour[from.blue_first ? 2 - c : c] = read_sample(src, in++, from.type);
        if (from.colours < to.colours)
            colour[1] = colour[2] = colour[0];
        if (from.colours > to.colours) /* the luma of BT.601 */
            colour[0] = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2];
        for (int c = 0; c < to.colours; c++)
            clipped += write_sample(dst, out++, to.type, colour[c]);
        if (to.alpha)
            clipped += write_sample(dst, out++, to.type, read_sample(src, in, from.type));
        in += from.alpha;
    }
    return clipped;
}

static inline void swap_samples(uint8_t *row, const uint8_t *src, size_t bytes, size_t pixel_bytes,
                                size_t size) {
    for (size_t i = 0; i < bytes; i += pixel_bytes) {
        memcpy(row + i, src + i + 2 * size, size);
        memcpy(row + i + 2 * size, src + i, size);
    }
}

/* BGR to RGB alone needs no arithmetic, which is slow and would change a NaN's bits. */
static void swap_red_and_blue(const wpx_image *src, const wpx_image *dst) {
    size_t pixel_bytes = (size_t)wpx_format_pixel_bytes(src->format);
    size_t bytes = (size_t)src->width * pixel_bytes;
    wpx_type type = wpx_format_type(src->format);
    for (int32_t y = 0; y < src->height; y++) {
        const uint8_t *from = wpx_file_row(src, y);
        uint8_t *row = memcpy(wpx_file_row(dst, y), from, bytes);
        if (type == WPX_TYPE_U8)
            swap_samples(row, from, bytes, pixel_bytes, 1);
        else if (type == WPX_TYPE_U16)
            swap_samples(row, from, bytes, pixel_bytes, 2);
        else
            swap_samples(row, from, bytes, pixel_bytes, 4);
    }
}

static bool has_greys(const wpx_image *image) {
    for (int32_t y = 0; y < image->height; y++) {
        const uint8_t *row = wpx_file_row(image, y);
        for (int32_t x = 0; x < image->width; x++)
            if (row[x] != 0 && row[x] != 255)
                return true;
    }
    return false;
}

static void note(const wpx_writer *writer, const char *change) {
    if (*wpx_file_notice())
        wpx_add_notice("%s", change);
    else
        wpx_add_notice("to fit %s, %s", writer->name, change);
}

static const char *describe_type_change(wpx_type from, wpx_type to) {
    if (to == WPX_TYPE_F32)
        return "integer samples became floats from 0 to 1";
    if (from == WPX_TYPE_U16)
        return "16-bit samples became 8-bit";
    return to == WPX_TYPE_U8 ? "floats from 0 to 1 became 8-bit samples"
                             : "floats from 0 to 1 became 16-bit samples";
}

static void note_conversion(const wpx_writer *writer, pixel_layout from, pixel_layout to,
                            int64_t clipped) {
    if (from.alpha != to.alpha)
        note(writer, "alpha was dropped");
    if (from.colours != to.colours)
        note(writer, to.colours == 1 ? "colour became grey" : "grey became RGB");
    if (from.type != to.type)
        note(writer, describe_type_change(from.type, to.type));
    if (clipped > 0) {
        char change[80];
        (void)snprintf(change, sizeof change, "%" PRId64 " outside that range %s clipped", clipped,
                       clipped == 1 ? "was" : "were");
        note(writer, change);
    }
}

static void fit_profile(const wpx_writer *writer, wpx_format format, wpx_save_params *params) {
    size_t size = 0;
    if (writer->holds & WPX_HOLDS_PROFILE)
        size = wpx_usable_profile_bytes(params->profile, params->profile_bytes, format);
    else
        note(writer, "the colour profile was dropped");
    params->profile = size ? params->profile : NULL;
    params->profile_bytes = size;
}

wpx_status wpx_fit_to_writer(const wpx_image *image, const wpx_writer *writer, wpx_image *fitted,
                             wpx_save_params *params) {
    pixel_layout from = layout_of(image);
    pixel_layout to = nearest_layout(from, writer->holds);
    wpx_format format = wpx_format_make(to.type, to.colours + to.alpha);
    if (format == image->format && !from.blue_first) {
        WPX_TRY(wpx_image_crop(image, fitted, 0, 0, image->width, image->height));
    } else {
        WPX_TRY(
            wpx_image_alloc(NULL, fitted, image->width, image->height, format, WPX_MEMORY_HOST));
        int64_t clipped = 0;
        if (format == image->format)
            swap_red_and_blue(image, fitted);
        else
            for (int32_t y = 0; y < image->height; y++)
                clipped += convert_row(wpx_file_row(image, y), from, wpx_file_row(fitted, y), to,
                                       image->width);
        note_conversion(writer, from, to, clipped);
    }
    if ((writer->holds & WPX_HOLDS_1_BIT) && has_greys(fitted))
        note(writer, "greys became black or white");
    if (params->profile)
        fit_profile(writer, format, params);
    return WPX_OK;
}
