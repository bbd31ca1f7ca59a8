/* Writes PNG through libpng. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/error.h"
#include "io/metadata/tags.h"
#include "io/png/codec.h"
#include "io/png/shared.h"

#define BYTES_ON_A_LINE 36

static void fail(png_structp png, png_const_charp message) {
    wpx_set_error("cannot write: %s", message);
    png_longjmp(png, 1);
}

/* A jump from here would leak what libpng is about to free. */
static void note_lack_of_memory(png_structp png, png_const_charp message) {
    *(bool *)png_get_error_ptr(png) |= wpx_is_about_memory(message);
}

static void write_bytes(png_structp png, png_bytep data, size_t size) {
    if (fwrite(data, 1, size, png_get_io_ptr(png)) != size)
        png_error(png, strerror(errno));
}

static void embed_profile(png_structp png, png_infop info, wpx_encoding *encoding) {
    wpx_bytes profile = wpx_kept(encoding, WPX_ITEM_PROFILE);
    if (!profile.data)
        return;
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1);
    bool lacks_memory = false;
    png_set_error_fn(png, &lacks_memory, fail, note_lack_of_memory);
    if (profile.size <= PNG_UINT_31_MAX)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, profile.data,
                     (png_uint_32)profile.size);
    png_set_error_fn(png, NULL, fail, wpx_ignore_png_warning);
    if (lacks_memory) /* libpng would go on without the profile */
        png_error(png, "out of memory for the colour profile");
    if (!png_get_valid(png, info, PNG_INFO_iCCP)) {
        wpx_add_notice("the colour profile was left out, since libpng would not take it");
        encoding->losses |= WPX_LOSS_PROFILE;
    }
}

static void set_palette(png_structp png, png_infop info, const wpx_encoding *encoding) {
    wpx_item palette = wpx_find_item(encoding->source_items, WPX_ITEM_PALETTE, 0);
    png_color colours[PNG_MAX_PALETTE_LENGTH];
    png_byte alphas[PNG_MAX_PALETTE_LENGTH];
    size_t entry_bytes = palette.type == 4 ? 4 : 3;
    int count = 0;
    for (size_t at = 0; at + entry_bytes <= palette.bytes.size && count < PNG_MAX_PALETTE_LENGTH;
         at += entry_bytes) {
        const uint8_t *entry = palette.bytes.data + at;
        alphas[count] = entry[entry_bytes - 1];
        colours[count++] = (png_color){entry[0], entry[1], entry[2]};
    }
    png_set_PLTE(png, info, colours, count);
    while (count > 1 && alphas[count - 1] == UINT8_MAX)
        count--;
    if (entry_bytes == 4)
        png_set_tRNS(png, info, alphas, count, NULL);
}

static void set_resolution(png_structp png, png_infop info, wpx_encoding *encoding) {
    wpx_resolution resolution;
    if (!wpx_find_resolution(wpx_bytes_of(&encoding->kept), &resolution))
        return;
    bool is_whole = resolution.x == floor(resolution.x) && resolution.y == floor(resolution.y);
    double factor = resolution.unit == RESUNIT_INCH         ? 100 / 2.54
                    : resolution.unit == RESUNIT_CENTIMETER ? 100
                    : is_whole                              ? 1
                               : 1e6 / fmax(resolution.x, resolution.y);
    double x = round(resolution.x * factor);
    double y = round(resolution.y * factor);
    if (fmin(x, y) < 1 || fmax(x, y) > PNG_UINT_31_MAX)
        encoding->losses |= WPX_LOSS_CALIBRATION;
    else
        png_set_pHYs(png, info, (png_uint_32)x, (png_uint_32)y,
                     resolution.unit == RESUNIT_NONE ? PNG_RESOLUTION_UNKNOWN
                                                     : PNG_RESOLUTION_METER);
}

/* An uncompressed iTXt has four more NULs before its text: two flags and two empty names. */
static void write_text(png_structp png, const char *keyword, wpx_bytes text) {
    size_t size = strlen(keyword) + 1;
    png_write_chunk_start(png, (png_const_bytep) "iTXt", (png_uint_32)(size + 4 + text.size));
    png_write_chunk_data(png, (png_const_bytep)keyword, size);
    png_write_chunk_data(png, (png_const_bytep) "\0\0\0", 4);
    png_write_chunk_data(png, text.data, text.size);
    png_write_chunk_end(png);
}

static void write_item(png_structp png, wpx_item item, wpx_bytes resources) {
    uint8_t name[4];
    wpx_put_number(name, item.key, sizeof name, true);
    if (item.kind == WPX_ITEM_PNG_CHUNK)
        png_write_chunk(png, name, item.bytes.data, item.bytes.size);
    else if (item.kind == WPX_ITEM_EXIF)
        png_write_chunk(png, (png_const_bytep) "eXIf", item.bytes.data, item.bytes.size);
    else if (item.kind == WPX_ITEM_XMP)
        write_text(png, WPX_PNG_XMP, wpx_tag_text(item));
    else if (item.kind == WPX_ITEM_COMMENT)
        write_text(png, "Comment", wpx_tag_text(item));
    else if (item.kind == WPX_ITEM_PHOTOSHOP)
        png_write_chunk(png, (png_const_bytep) "tEXt", resources.data, resources.size);
}

/* Most chunks may come before the palette, and those about colour must. */
static void write_items(png_structp png, const wpx_encoding *encoding, wpx_bytes resources,
                        bool is_after_palette) {
    wpx_bytes items = wpx_bytes_of(&encoding->kept);
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (wpx_is_chunk(item, "bKGD hIST ") == is_after_palette)
            write_item(png, item, resources);
}

static void describe_pixels(png_structp png, png_infop info, const wpx_encoding *encoding) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const wpx_image *samples = &encoding->samples;
    bool has_palette = encoding->storage == WPX_STORE_INDICES;
    int bits = wpx_format_type(samples->format) == WPX_TYPE_U16 ? 16 : 8;
    while (encoding->storage != WPX_STORE_PLAIN && bits / 2 >= wpx_bits_of(encoding->source.maxval))
        bits /= 2;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (uint32_t)samples->width, (uint32_t)samples->height, bits,
                 has_palette ? PNG_COLOR_TYPE_PALETTE
                             : colour_types[wpx_format_channels(samples->format) - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (has_palette)
        set_palette(png, info, encoding);
    if (encoding->storage == WPX_STORE_KEYED) {
        const uint16_t *key = (const uint16_t *)wpx_source_item(encoding, WPX_ITEM_COLOUR_KEY).data;
        png_set_tRNS(
            png, info, NULL, 0,
            &(png_color_16){.gray = key[0], .red = key[0], .green = key[1], .blue = key[2]});
    }
    /* Searching for filters and matches takes several times as long, and gains little on photos.
     * Indices and packed samples are few, and do need their matches. */
    if (!has_palette && png_get_bit_depth(png, info) >= 8) {
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
        png_set_compression_strategy(png, Z_RLE);
    }
}

static void write_image(png_structp png, png_infop info, wpx_encoding *encoding,
                        const wpx_buffer *resources) {
    describe_pixels(png, info, encoding);
    embed_profile(png, info, encoding);
    set_resolution(png, info, encoding);
    png_write_info_before_PLTE(png, info);
    write_items(png, encoding, wpx_bytes_of(resources), false);
    png_write_info(png, info);
    write_items(png, encoding, wpx_bytes_of(resources), true);
    png_set_packing(png);
    if (!WPX_HOST_IS_BIG_ENDIAN)
        png_set_swap(png);
    for (int32_t y = 0; y < encoding->samples.height; y++)
        png_write_row(png, wpx_file_row(&encoding->samples, y));
    png_write_end(png, NULL);
}

/* setjmp has a function of its own, so that no variable lives across the jump. */
static wpx_status try_writing(png_structp png, png_infop info, wpx_encoding *encoding,
                              const wpx_buffer *resources) {
    if (setjmp(png_jmpbuf(png)))
        return wpx_png_failure();
    write_image(png, info, encoding, resources);
    return WPX_OK;
}

/* PNG has no chunk for Photoshop's resources, so they go in the text that ImageMagick uses. */
static wpx_buffer spell_resources(wpx_bytes resources) {
    wpx_buffer text = {0};
    if (!resources.data)
        return text;
    wpx_append(&text, WPX_PNG_RAW_PROFILE "8bim", sizeof WPX_PNG_RAW_PROFILE "8bim");
    wpx_append_format(&text, "\n8bim\n%8zu", resources.size);
    for (size_t i = 0; i < resources.size; i++)
        wpx_append_format(&text, "%s%02x", i % BYTES_ON_A_LINE ? "" : "\n", resources.data[i]);
    wpx_append_text(&text, "\n");
    return text;
}

wpx_status wpx_encode_png(FILE *stream, wpx_encoding *encoding) {
    wpx_buffer resources = spell_resources(wpx_kept(encoding, WPX_ITEM_PHOTOSHOP));
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, wpx_ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, stream, write_bytes, NULL);
    wpx_status status = info && !resources.failed
                            ? try_writing(png, info, encoding, &resources)
                            : WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libpng");
    png_destroy_write_struct(&png, &info);
    free(resources.data);
    return status;
}
