/* Fits a picture to what a file format holds, and says what that changed; or makes it plain RGB. */
#include <inttypes.h>

#include "base/error.h"
#include "io/encode.h"

typedef struct pixel_layout {
    wpx_type type;
    int colours; /* 1 or 3 */
    bool extra;  /* a last channel */
    bool alpha;  /* that is what it holds */
    bool blue_first;
} pixel_layout;

typedef struct conversion {
    pixel_layout from;
    pixel_layout to;
    double background[3]; /* in the colours that are flattened */
    int flattened_colours;
    int64_t clipped;
    bool shows_background;
    bool has_greyed_background;
} conversion;

static pixel_layout layout_of(const wpx_image *image, bool alpha) {
    int channels = wpx_format_channels(image->format);
    return (pixel_layout){wpx_format_type(image->format), channels >= 3 ? 3 : 1, channels % 2 == 0,
                          alpha, channels >= 3 && image->order == WPX_ORDER_BGR};
}

static wpx_type nearest_type(wpx_type type, unsigned holds) {
    if ((holds & WPX_HOLDS_F32) && (type == WPX_TYPE_F32 || !(holds & WPX_HOLDS_U16)))
        return WPX_TYPE_F32;
    return type != WPX_TYPE_U8 && (holds & WPX_HOLDS_U16) ? WPX_TYPE_U16 : WPX_TYPE_U8;
}

static pixel_layout nearest_layout(pixel_layout from, unsigned holds) {
    bool colour = (holds & WPX_HOLDS_COLOUR) && (from.colours == 3 || !(holds & WPX_HOLDS_GREY));
    bool extra = from.extra && (holds & (from.alpha ? WPX_HOLDS_ALPHA : WPX_HOLDS_BAND));
    return (pixel_layout){nearest_type(from.type, holds), colour ? 3 : 1, extra,
                          extra && from.alpha, false};
}

/* Samples pass through doubles in which 0 is black and 1 is white. */
static double read_sample(const uint8_t *row, size_t index, wpx_type type) {
    double sample = wpx_load_sample(row, index, type);
    return type == WPX_TYPE_F32 ? sample : sample / (type == WPX_TYPE_U8 ? 255 : 65535);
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
    wpx_put_integer(row, index, type, (uint32_t)level);
    return !fits;
}

/* That of BT.601. */
static double luma(const double rgb[3]) {
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
}

/* Under an alpha of 0 the colour plays no part, even if it is NaN. */
static void flatten(conversion *job, double colour[3], double alpha) {
    if (alpha >= 1)
        return;
    job->shows_background = true;
    for (int c = 0; c < job->flattened_colours; c++)
        colour[c] =
            alpha > 0 ? colour[c] * alpha + job->background[c] * (1 - alpha) : job->background[c];
}

static void convert_row(conversion *job, const uint8_t *src, uint8_t *dst, int32_t width) {
    pixel_layout from = job->from;
    pixel_layout to = job->to;
    int64_t clipped = 0;
    size_t in = 0;
    size_t out = 0;
    for (int32_t x = 0; x < width; x++) {
        double colour[3] = {0};
        for (int c = 0; c < from.colours; c++)
            colour[from.blue_first ? 2 - c : c] = read_sample(src, in++, from.type);
        if (from.colours < to.colours)
            colour[1] = colour[2] = colour[0];
        if (from.alpha && !to.alpha)
            flatten(job, colour, read_sample(src, in, from.type));
        if (from.colours > to.colours)
            colour[0] = luma(colour);
        for (int c = 0; c < to.colours; c++)
            clipped += write_sample(dst, out++, to.type, colour[c]);
        if (to.extra)
            clipped += write_sample(dst, out++, to.type, read_sample(src, in, from.type));
        in += from.extra;
    }
    job->clipped += clipped;
}

static void convert_rows(conversion *job, const wpx_image *src, const wpx_image *dst) {
    for (int32_t y = 0; y < src->height; y++)
        convert_row(job, wpx_file_row(src, y), wpx_file_row(dst, y), src->width);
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

static const char *describe_type_change(wpx_type from, wpx_type to) {
    if (to == WPX_TYPE_F32)
        return "integer samples became floats from 0 to 1";
    if (from == WPX_TYPE_U16)
        return "16-bit samples became 8-bit";
    return to == WPX_TYPE_U8 ? "floats from 0 to 1 became 8-bit samples"
                             : "floats from 0 to 1 became 16-bit samples";
}

static void note_conversion(const wpx_writer *writer, const conversion *job) {
    pixel_layout from = job->from;
    pixel_layout to = job->to;
    if (from.alpha != to.alpha)
        wpx_note_fitting(writer, job->shows_background ? "alpha was flattened onto the background"
                                                       : "alpha was dropped");
    else if (from.extra != to.extra)
        wpx_note_fitting(writer, "the last band, which is not alpha, was dropped");
    if (job->has_greyed_background && job->shows_background)
        wpx_note_fitting(writer, "the background became grey");
    if (from.colours != to.colours)
        wpx_note_fitting(writer, to.colours == 1 ? "colour became grey" : "grey became RGB");
    if (from.type != to.type)
        wpx_note_fitting(writer, describe_type_change(from.type, to.type));
    if (job->clipped > 0) {
        char change[80];
        (void)snprintf(change, sizeof change, "%" PRId64 " outside that range %s clipped",
                       job->clipped, job->clipped == 1 ? "was" : "were");
        wpx_note_fitting(writer, change);
    }
}

static bool is_grey(const double rgb[3]) {
    return rgb[0] == rgb[1] && rgb[1] == rgb[2];
}

/* A grey picture on a coloured background needs colour. */
static void choose_colours(conversion *job, unsigned holds) {
    bool is_tinted = job->from.alpha && !job->to.alpha && !is_grey(job->background);
    if (is_tinted && (holds & WPX_HOLDS_COLOUR))
        job->to.colours = 3;
    job->flattened_colours = job->from.colours == 3 ? 3 : job->to.colours;
    job->has_greyed_background = is_tinted && job->flattened_colours == 1;
    if (job->flattened_colours == 1)
        job->background[0] = luma(job->background);
}

wpx_status wpx_fit_to_writer(wpx_encoding *encoding, const wpx_image *image) {
    const wpx_writer *writer = encoding->writer;
    wpx_image *fitted = &encoding->image;
    conversion job = {.from = layout_of(image, encoding->has_alpha)};
    job.to = nearest_layout(job.from, writer->holds);
    encoding->has_alpha = job.to.alpha;
    WPX_TRY(wpx_read_background(encoding->params.background, job.background));
    choose_colours(&job, writer->holds);
    wpx_format format = wpx_format_make(job.to.type, job.to.colours + job.to.extra);
    if (format == image->format && !job.from.blue_first) {
        WPX_TRY(wpx_image_crop(image, fitted, 0, 0, image->width, image->height));
    } else {
        WPX_TRY(
            wpx_image_alloc(NULL, fitted, image->width, image->height, format, WPX_MEMORY_HOST));
        if (format == image->format)
            swap_red_and_blue(image, fitted);
        else
            convert_rows(&job, image, fitted);
        note_conversion(writer, &job);
    }
    if (encoding->source.has_grey_bands && !(writer->holds & WPX_HOLDS_TAGS) &&
        !(encoding->params.changes & WPX_CHANGE_REORDERED))
        wpx_note_fitting(writer, "three grey bands were taken as RGB");
    if ((writer->holds & WPX_HOLDS_1_BIT) && has_greys(fitted))
        wpx_note_fitting(writer, "greys became black or white");
    return WPX_OK;
}

wpx_status wpx_check_fractions(const wpx_image *image) {
    if (!image)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "check_fractions: image is NULL");
    wpx_image whole;
    WPX_TRY(wpx_view_whole(image, &whole));
    wpx_encoding as_rgb = {.writer = &(wpx_writer){.name = "RGB", .holds = WPX_HOLDS_U8}};
    if (wpx_refuse_blank(&as_rgb, &whole) == WPX_OK)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "the samples are values, not fractions of white, so 8-bit RGB would be "
                    "blank: load it as it is, and convert it with a scale of your own");
}

static wpx_status check_is_picture(const wpx_image *image, const wpx_file_info *info) {
    if (wpx_format_channels(image->format) % 2 == 0 && !info->has_alpha)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "the last channel is a band, not alpha, so the colours "
                        "are not known: load it as it is, and choose three channels with reorder");
    return wpx_check_fractions(image);
}

wpx_status wpx_make_rgb(wpx_image *image, const wpx_file_info *info, const char *background) {
    if (!image || !info)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "make_rgb: image or info is NULL");
    wpx_image whole;
    WPX_TRY(wpx_view_whole(image, &whole));
    conversion job = {.from = layout_of(&whole, info->has_alpha),
                      .to = {WPX_TYPE_U8, .colours = 3},
                      .flattened_colours = 3};
    WPX_TRY(wpx_read_background(background, job.background));
    if (whole.format == WPX_U8C3 && !job.from.blue_first)
        return WPX_OK;
    WPX_TRY(check_is_picture(&whole, info));
    wpx_image rgb;
    WPX_TRY(wpx_image_alloc(NULL, &rgb, whole.width, whole.height, WPX_U8C3, WPX_MEMORY_HOST));
    convert_rows(&job, &whole, &rgb);
    if (job.clipped > 0)
        wpx_add_notice("floats outside 0 to 1 were clipped, to make 8-bit RGB");
    rgb.order = WPX_ORDER_RGB;
    wpx_image_free(image);
    *image = rgb;
    return WPX_OK;
}
