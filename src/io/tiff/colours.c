/* Turns a page's stored numbers into grey or RGB, with straight alpha. */
#include <math.h>

#include "base/error.h"
#include "io/tiff/page.h"

/* Host rows are packed, so an image's samples form one array. */
typedef struct sample_array {
    void *data;
    size_t pixels;
    size_t channels;
    bool wide;      /* u16 */
    uint32_t white; /* of integers */
} sample_array;

static uint32_t get(sample_array array, size_t i) {
    return array.wide ? ((uint16_t *)array.data)[i] : ((uint8_t *)array.data)[i];
}

static void put(sample_array array, size_t i, uint32_t value) {
    if (array.wide)
        ((uint16_t *)array.data)[i] = (uint16_t)value;
    else
        ((uint8_t *)array.data)[i] = (uint8_t)value;
}

static sample_array array_of(const wpx_image *image, const wpx_tiff_page *page, size_t channels) {
    bool wide = wpx_format_type(image->format) == WPX_TYPE_U16;
    return (sample_array){image->data, (size_t)page->width * page->height, channels, wide,
                          wide ? UINT16_MAX : UINT8_MAX};
}

static void scale_to(sample_array *array, uint32_t white) {
    if (array->white != white)
        for (size_t i = 0; i < array->pixels * array->channels; i++)
            put(*array, i, wpx_rescale(get(*array, i), array->white, white));
    array->white = white;
}

static void straighten(sample_array array) {
    for (size_t i = 0; i < array.pixels * array.channels; i += array.channels) {
        uint32_t alpha = get(array, i + array.channels - 1);
        for (size_t c = i; c < i + array.channels - 1 && alpha != array.white; c++) {
            uint32_t value = alpha ? wpx_rescale(get(array, c), alpha, array.white) : 0;
            put(array, c, value < array.white ? value : array.white);
        }
    }
}

static void straighten_floats(sample_array array) {
    float *pixel = array.data;
    for (size_t i = 0; i < array.pixels; i++, pixel += array.channels) {
        double alpha = pixel[array.channels - 1];
        for (size_t c = 0; c < array.channels - 1 && alpha > 0; c++)
            pixel[c] = (float)(pixel[c] / alpha);
    }
}

static void invert_grey(sample_array array) {
    for (size_t i = 0; i < array.pixels * array.channels; i += array.channels)
        put(array, i, array.white - get(array, i));
}

static bool is_range(float black, float white) {
    return fabsf(black) <= UINT16_MAX && fabsf(white) <= UINT16_MAX && black != white;
}

static wpx_status convert_ycbcr(TIFF *lib, sample_array array) {
    float *luma = NULL;
    float *range = NULL;
    if (!TIFFGetFieldDefaulted(lib, TIFFTAG_YCBCRCOEFFICIENTS, &luma) ||
        !TIFFGetFieldDefaulted(lib, TIFFTAG_REFERENCEBLACKWHITE, &range))
        return WPX_TIFF_OUT_OF_MEMORY;
    for (int c = 0; c < 3; c++)
        if (!(luma[c] > 0 && luma[c] < 1) || !is_range(range[2 * c], range[2 * c + 1]))
            return WPX_FAIL(WPX_ERROR_FILE, "cannot decode TIFF: its YCbCr constants are damaged");
    /* libtiff puts its tables after the struct: see TIFFcolor(3tiff). */
    struct {
        TIFFYCbCrToRGB state;
        long tables[(4 * 256 * sizeof(TIFFRGBValue) + 5 * 256 * sizeof(int32_t)) / sizeof(long)];
    } converter;
    TIFFYCbCrToRGBInit(&converter.state, luma, range);
    uint8_t *pixel = array.data;
    for (size_t i = 0; i < array.pixels; i++, pixel += 3) {
        uint32_t rgb[3];
        TIFFYCbCrtoRGB(&converter.state, pixel[0], pixel[1], pixel[2], rgb, rgb + 1, rgb + 2);
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)rgb[c];
    }
    return WPX_OK;
}

static wpx_status allocate_rgb(const wpx_tiff_page *page, wpx_type type, bool extra,
                               wpx_image *image, sample_array *rgb) {
    WPX_TRY(wpx_image_alloc(NULL, image, page->width, page->height,
                            wpx_format_make(type, 3 + extra), WPX_MEMORY_HOST));
    *rgb = array_of(image, page, 3 + extra);
    return WPX_OK;
}

static wpx_status convert_inks(const wpx_tiff_page *page, sample_array inks, wpx_image *image) {
    sample_array rgb;
    WPX_TRY(allocate_rgb(page, page->type, page->extra, image, &rgb));
    for (size_t i = 0; i < inks.pixels; i++) {
        size_t in = i * inks.channels;
        size_t out = i * rgb.channels;
        uint32_t light = inks.white - get(inks, in + 3);
        for (size_t c = 0; c < 3; c++)
            put(rgb, out + c, wpx_rescale(inks.white - get(inks, in + c), inks.white, light));
        if (page->extra)
            put(rgb, out + 3, get(inks, in + 4));
    }
    return WPX_OK;
}

/* A colour map has 16 bits, but mostly holds 8-bit colours: repeated, padded with zeros or ones or,
 * in old files, as they are. Gives the shift that recovers them, or -1 if the map has more. */
static int shift_to_8_bits(const uint16_t *const map[3], size_t entries) {
    bool are_low = true;
    bool are_high = true;
    for (int c = 0; c < 3; c++)
        for (size_t i = 0; i < entries; i++) {
            are_low &= map[c][i] <= UINT8_MAX;
            are_high &= map[c][i] % 257 == 0 || map[c][i] % 256 == 0 || map[c][i] % 256 == 255;
        }
    return are_low ? 0 : are_high ? 8 : -1;
}

static void take_pixels(wpx_image *stored, wpx_image *image) {
    *image = *stored;
    *stored = (wpx_image){0};
}

/* Adds the colours to the items, and gives them as an array. A nodata index adds alpha. */
static wpx_status read_palette(TIFF *lib, const wpx_tiff_page *page, wpx_decoding *decoding,
                               sample_array *palette) {
    const uint16_t *map[3];
    if (!TIFFGetField(lib, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
        return WPX_FAIL(WPX_ERROR_FILE, "cannot decode TIFF: its palette is missing");
    if (!map[0] || !map[1] || !map[2])
        return WPX_TIFF_OUT_OF_MEMORY;
    size_t entries = (size_t)1 << page->bits;
    int shift = shift_to_8_bits(map, entries);
    bool wide = shift < 0 || (page->extra && page->bits > 8);
    double clear = 0;
    decoding->source.has_clear_index = !page->extra && wpx_tiff_nodata(decoding, &clear) &&
                                       clear >= 0 && clear < (double)entries &&
                                       clear == floor(clear);
    size_t channels = 3 + decoding->source.has_clear_index;
    uint16_t entry_bytes = (uint16_t)(channels << wide);
    wpx_buffer *items = &decoding->items;
    *palette = (sample_array){
        wpx_reserve_item(items, WPX_ITEM_PALETTE, 0, entry_bytes, entries * entry_bytes), entries,
        channels, wide, wide ? UINT16_MAX : UINT8_MAX};
    WPX_TRY(wpx_check_buffer(items));
    for (size_t i = 0; i < entries * 3; i++) {
        uint32_t value = map[i % 3][i / 3];
        put(*palette, i / 3 * channels + i % 3,
            shift < 0 ? value : (value >> shift) * (wide ? 257 : 1));
    }
    for (size_t i = 0; i < entries && channels == 4; i++)
        put(*palette, 4 * i + 3, i == (size_t)clear ? 0 : palette->white);
    return WPX_OK;
}

static wpx_status look_up(TIFF *lib, const wpx_tiff_page *page, sample_array indices,
                          wpx_image *stored, wpx_decoding *decoding) {
    sample_array palette;
    WPX_TRY(read_palette(lib, page, decoding, &palette));
    if (decoding->params.raw_numbers) {
        take_pixels(stored, &decoding->image);
        return WPX_OK;
    }
    sample_array rgb;
    decoding->source.has_alpha |= decoding->source.has_clear_index;
    WPX_TRY(allocate_rgb(page, palette.wide ? WPX_TYPE_U16 : WPX_TYPE_U8,
                         page->extra || palette.channels == 4, &decoding->image, &rgb));
    for (size_t i = 0; i < indices.pixels; i++) {
        size_t in = i * indices.channels;
        size_t out = i * rgb.channels;
        for (size_t c = 0; c < palette.channels; c++)
            put(rgb, out + c, get(palette, get(indices, in) * palette.channels + c));
        if (page->extra)
            put(rgb, out + 3, wpx_rescale(get(indices, in + 1), indices.white, rgb.white));
    }
    if (page->premultiplied)
        straighten(rgb);
    if (decoding->wants_info && !page->extra)
        wpx_add_bytes(&decoding->items, WPX_ITEM_SAMPLES,
                      (wpx_bytes){stored->data, indices.pixels << indices.wide});
    return WPX_OK;
}

wpx_status wpx_tiff_convert_colours(wpx_tiff *tiff, const wpx_tiff_page *page, wpx_image *stored,
                                    wpx_decoding *decoding) {
    sample_array array = array_of(stored, page, page->samples);
    if (page->premultiplied)
        wpx_add_notice("premultiplied alpha became straight");
    if (page->type == WPX_TYPE_F32) {
        decoding->source.opaque = wpx_tiff_scale_alpha(tiff, page, stored);
        if (page->premultiplied)
            straighten_floats(array);
        take_pixels(stored, &decoding->image);
        return WPX_OK;
    }
    uint32_t full_range = array.white;
    array.white = (1U << page->bits) - 1;
    if (page->colours == WPX_TIFF_PALETTE)
        return look_up(tiff->lib, page, array, stored, decoding);
    if (!decoding->params.raw_numbers)
        scale_to(&array, full_range);
    if (page->premultiplied)
        straighten(array);
    if (page->colours == WPX_TIFF_CMYK)
        return convert_inks(page, array, &decoding->image);
    if (page->colours == WPX_TIFF_MIN_IS_WHITE)
        invert_grey(array);
    take_pixels(stored, &decoding->image);
    return page->colours == WPX_TIFF_YCBCR ? convert_ycbcr(tiff->lib, array) : WPX_OK;
}
