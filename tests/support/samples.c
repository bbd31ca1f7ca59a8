#include "support/samples.h"

#include <math.h>

enum {
    POISON = 0xa5
};

wpx_format any_format(void) {
    wpx_type type =
        random_bits() % 3 ? (wpx_type)random_between(WPX_TYPE_U8, WPX_TYPE_BF16) : WPX_TYPE_U8;
    return wpx_format_with_layout(wpx_format_make(type, random_between(1, 4)),
                                  random_bits() % 3 ? WPX_LAYOUT_INTERLEAVED : WPX_LAYOUT_PLANAR);
}

int64_t images_in(const wpx_image *image) {
    return image->batch_count ? image->batch_count : 1;
}

int sample_bytes(const wpx_image *image) {
    return wpx_format_pixel_bytes(image->format) / wpx_format_channels(image->format);
}

static int planes_in(const wpx_image *image) {
    return wpx_format_layout(image->format) == WPX_LAYOUT_PLANAR
               ? wpx_format_channels(image->format)
               : 1;
}

static int64_t row_bytes(const wpx_image *image) {
    return (int64_t)image->width * wpx_format_pixel_bytes(image->format) / planes_in(image);
}

static uint8_t *row_address(const wpx_image *image, int64_t index, int plane, int y) {
    return (uint8_t *)image->data + index * image->batch_stride + plane * image->plane_stride +
           y * image->pitch;
}

uint8_t *sample_address(const wpx_image *image, int64_t index, int x, int y, int channel) {
    int64_t size = sample_bytes(image);
    if (planes_in(image) > 1)
        return row_address(image, index, channel, y) + x * size;
    return row_address(image, index, 0, y) +
           (x * wpx_format_channels(image->format) + channel) * size;
}

double half_value(uint16_t bits, wpx_type type) {
    int fraction_bits = type == WPX_TYPE_F16 ? 10 : 7;
    int most_exponent = (1 << (15 - fraction_bits)) - 1;
    int exponent = (bits & 0x7fff) >> fraction_bits;
    int fraction = bits & ((1 << fraction_bits) - 1);
    double size = ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
                        (exponent ? exponent : 1) - most_exponent / 2 - fraction_bits);
    if (exponent == most_exponent)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

double sample_value(const wpx_image *image, int64_t index, int x, int y, int channel) {
    union {
        uint8_t byte;
        uint16_t half;
        float real;
    } sample = {0};
    memcpy(&sample, sample_address(image, index, x, y, channel), (size_t)sample_bytes(image));
    wpx_type type = wpx_format_type(image->format);
    if (type == WPX_TYPE_F16 || type == WPX_TYPE_BF16)
        return half_value(sample.half, type);
    return type == WPX_TYPE_F32   ? sample.real
           : type == WPX_TYPE_U16 ? (double)sample.half
                                  : (double)sample.byte;
}

scattered make_scattered(const wpx_image *shape) {
    /* Packed, with gaps of whole samples, or with any. */
    int unit = (int[]){0, 0, sample_bytes(shape), 1}[random_bits() % 4];
    scattered made = {.view = {.width = shape->width,
                               .height = shape->height,
                               .format = shape->format,
                               .order = shape->order,
                               .alpha = shape->alpha,
                               .batch_count = shape->batch_count}};
    wpx_image *view = &made.view;
    view->pitch = row_bytes(view) + unit * random_between(0, 9);
    int64_t plane_bytes = view->pitch * view->height + unit * random_between(0, 9);
    view->plane_stride = planes_in(view) > 1 ? plane_bytes : 0;
    view->batch_stride = plane_bytes * planes_in(view) + unit * random_between(0, 9);
    view->bytes = (uint64_t)(view->batch_stride * images_in(view));
    int offset = 64 + unit * random_between(0, 15);
    made.buffer = make_image(NULL, (int)view->bytes + 2 * offset, 1, WPX_U8C1, WPX_MEMORY_HOST);
    memset(made.buffer.data, POISON, made.buffer.bytes);
    view->data = (uint8_t *)made.buffer.data + offset;
    return made;
}

scattered copy_scattered(wpx_context *context, const scattered *host) {
    scattered copy = {host->view,
                      make_image(context, host->buffer.width, 1, WPX_U8C1, WPX_MEMORY_DEFAULT)};
    assert_ok(wpx_copy(context, &host->buffer, &copy.buffer));
    copy.view.data =
        (uint8_t *)copy.buffer.data + ((uint8_t *)host->view.data - (uint8_t *)host->buffer.data);
    return copy;
}

static uint32_t noise(wpx_type type) {
    uint32_t bits = random_bits();
    if (type == WPX_TYPE_U8 || type == WPX_TYPE_U16 || bits % 4096 == 0)
        return random_bits();
    if (type == WPX_TYPE_F16)
        return 0x2800 + bits % 0x1480;
    float real = (float)(bits >> 8) / 0x1p24f * 1.1f - 0.05f;
    memcpy(&bits, &real, sizeof bits);
    return type == WPX_TYPE_BF16 ? bits >> 16 : bits;
}

#define FOR_EACH_ROW(image)                                                                        \
    for (int64_t index = 0; index < images_in(image); index++)                                     \
        for (int plane = 0; plane < planes_in(image); plane++)                                     \
            for (int y = 0; y < (image)->height; y++)

void fill_noise(const wpx_image *image) {
    wpx_type type = wpx_format_type(image->format);
    size_t size = (size_t)sample_bytes(image);
    FOR_EACH_ROW(image) {
        uint8_t *row = row_address(image, index, plane, y);
        for (const uint8_t *end = row + row_bytes(image); row < end; row += size)
            memcpy(row, &(uint32_t){noise(type)}, size);
    }
}

static void assert_same_sample(const wpx_image *expected, const wpx_image *got, int64_t index,
                               int x, int y, int c, const char *what) {
    if (memcmp(sample_address(expected, index, x, y, c), sample_address(got, index, x, y, c),
               (size_t)sample_bytes(got)) == 0)
        return;
    double wanted = sample_value(expected, index, x, y, c);
    double found = sample_value(got, index, x, y, c);
    if (!isnan(wanted) || !isnan(found))
        fail_msg("%s: channel %d at %d,%d of image %d is %.9g, not %.9g", what, c, x, y, (int)index,
                 found, wanted);
}

void assert_same_samples(const wpx_image *expected, const wpx_image *got, const char *what) {
    int channels = wpx_format_channels(got->format) / planes_in(got);
    assert_int_equal(wpx_format_with_layout(expected->format, wpx_format_layout(got->format)),
                     got->format);
    FOR_EACH_ROW(got) {
        if (expected->format == got->format &&
            memcmp(row_address(expected, index, plane, y), row_address(got, index, plane, y),
                   (size_t)row_bytes(got)) == 0)
            continue;
        for (int i = 0; i < got->width * channels; i++)
            assert_same_sample(expected, got, index, i / channels, y, plane + i % channels, what);
    }
}

void assert_gaps_untouched(const scattered *host, const char *what) {
    const wpx_image *view = &host->view;
    FOR_EACH_ROW(view) memset(row_address(view, index, plane, y), POISON, (size_t)row_bytes(view));
    const uint8_t *bytes = host->buffer.data;
    for (int at = 0; at < host->buffer.width; at++)
        if (bytes[at] != POISON)
            fail_msg("%s: wrote outside the rows, %td bytes from the first", what,
                     bytes + at - (uint8_t *)view->data);
}
