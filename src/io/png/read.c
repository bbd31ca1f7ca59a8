/* Reads PNG through libpng. Samples are taken as stored: no gamma, background or significant bits.
 */
#include "base/error.h"
#include "io/png/codec.h"
#include "io/png/shared.h"

static void fail_reading(png_structp png, png_const_charp message) {
    wpx_set_error("cannot decode PNG: %s", message);
    png_longjmp(png, 1);
}

/* A damaged profile costs no pixel, so libpng only warns of it. */
static void judge_header_warning(png_structp png, png_const_charp message) {
    bool *mentions_profile = png_get_error_ptr(png);
    if (wpx_is_about_memory(message))
        fail_reading(png, message);
    if (mentions_profile && strstr(message, "iCCP"))
        *mentions_profile = true;
}

/* libpng takes a wrong checksum of the pixels as lightly as spare bytes after a right one. */
static void judge_warning(png_structp png, png_const_charp message) {
    if (!strstr(message, "Extra compressed data"))
        fail_reading(png, message);
}

static void read_bytes(png_structp png, png_bytep data, size_t size) {
    wpx_bytes *unread = png_get_io_ptr(png);
    if (size > unread->size)
        png_error(png, WPX_TRUNCATED);
    memcpy(data, unread->data, size);
    unread->data += size;
    unread->size -= size;
}

static void read_header(png_structp png, png_infop info, wpx_bytes *unread,
                        wpx_decoding *decoding) {
    png_set_read_fn(png, unread, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    bool mentions_profile = false;
    png_set_error_fn(png, &mentions_profile, fail_reading, judge_header_warning);
    png_read_info(png, info);
    png_set_error_fn(png, NULL, fail_reading, judge_header_warning);
    if (mentions_profile && !png_get_valid(png, info, PNG_INFO_iCCP))
        wpx_note_damaged_profile(decoding);

    wpx_source *source = &decoding->source;
    source->bits = png_get_bit_depth(png, info);
    source->maxval = (1U << source->bits) - 1;
    int colour_type = png_get_color_type(png, info);
    source->has_palette = colour_type == PNG_COLOR_TYPE_PALETTE;
    png_color_16p key = NULL;
    if (source->has_palette || !png_get_tRNS(png, info, NULL, NULL, &key))
        return;
    source->has_colour_key = true;
    const uint16_t numbers[] = {colour_type == PNG_COLOR_TYPE_GRAY ? key->gray : key->red,
                                key->green, key->blue};
    wpx_add_bytes(&decoding->items, WPX_ITEM_COLOUR_KEY,
                  (wpx_bytes){(const uint8_t *)numbers, sizeof numbers});
}

static void read_profile(png_structp png, png_infop info, wpx_decoding *decoding) {
    png_charp name = NULL;
    int compression = 0;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    png_get_iCCP(png, info, &name, &compression, &profile, &size);
    wpx_keep_profile(decoding, (wpx_bytes){profile, size});
}

static void read_rows(png_structp png, int passes, const wpx_image *image) {
    for (int pass = 0; pass < passes; pass++)
        for (int32_t y = 0; y < image->height; y++)
            png_read_row(png, wpx_file_row(image, y), NULL);
}

/* Fills 256 entries, of which those beyond the file's are black. Returns the bytes of each. */
static size_t read_palette(png_structp png, png_infop info, wpx_decoding *decoding,
                           uint8_t *entries) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colours, &count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    size_t size = alpha_count > 0 ? 4 : 3;
    for (int i = 0; i < PNG_MAX_PALETTE_LENGTH; i++) {
        png_color colour = i < count ? colours[i] : (png_color){0};
        uint8_t alpha = i < alpha_count ? alphas[i] : UINT8_MAX;
        memcpy(entries + i * size, (uint8_t[]){colour.red, colour.green, colour.blue, alpha}, size);
    }
    wpx_add_item(&decoding->items,
                 (wpx_item){WPX_ITEM_PALETTE, (uint16_t)size, 0, {entries, count * size}});
    return size;
}

/* The indices are read into the items, where a save finds them, and are looked up from there. */
static wpx_status read_indices(png_structp png, png_infop info, int passes,
                               wpx_decoding *decoding) {
    uint8_t entries[PNG_MAX_PALETTE_LENGTH * 4];
    size_t size = read_palette(png, info, decoding, entries);
    bool is_raw = decoding->source.is_raw;
    wpx_image *image = &decoding->image;
    WPX_TRY(wpx_image_alloc(
        NULL, image, png_get_image_width(png, info), png_get_image_height(png, info),
        wpx_format_make(WPX_TYPE_U8, is_raw ? 1 : (int32_t)size), WPX_MEMORY_HOST));
    size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *indices =
        is_raw ? image->data : wpx_reserve_item(&decoding->items, WPX_ITEM_SAMPLES, 0, 0, count);
    WPX_TRY(wpx_check_buffer(&decoding->items));
    read_rows(png, passes,
              &(wpx_image){.data = indices, .pitch = image->width, .height = image->height});
    uint8_t *pixels = image->data;
    for (size_t i = 0; i < count && !is_raw; i++)
        if (size == 3)
            memcpy(pixels + 3 * i, entries + 3 * indices[i], 3);
        else
            memcpy(pixels + 4 * i, entries + 4 * indices[i], 4);
    return WPX_OK;
}

static wpx_status read_samples(png_structp png, png_infop info, int passes,
                               wpx_decoding *decoding) {
    wpx_image *image = &decoding->image;
    wpx_type type = png_get_bit_depth(png, info) == 16 ? WPX_TYPE_U16 : WPX_TYPE_U8;
    size_t channels = png_get_channels(png, info);
    WPX_TRY(wpx_image_alloc(NULL, image, png_get_image_width(png, info),
                            png_get_image_height(png, info),
                            wpx_format_make(type, (int32_t)channels), WPX_MEMORY_HOST));
    read_rows(png, passes, image);
    /* libpng has scaled them by a whole factor. */
    if (decoding->source.is_raw && decoding->source.bits < 8)
        for (size_t i = 0; i < (size_t)image->pitch * (size_t)image->height; i += channels)
            ((uint8_t *)image->data)[i] /= UINT8_MAX / decoding->source.maxval;
    return WPX_OK;
}

static wpx_status read_image(png_structp png, png_infop info, wpx_bytes *unread,
                             wpx_decoding *decoding) {
    read_header(png, info, unread, decoding);
    uint32_t width = png_get_image_width(png, info);
    uint32_t height = png_get_image_height(png, info);
    WPX_TRY(wpx_check_file_dimensions(decoding->params.max_pixels, width, height));
    if (png_get_rowbytes(png, info) * height / WPX_MAX_DEFLATE_RATIO > unread->size)
        return WPX_FAIL(WPX_ERROR_FILE, WPX_TRUNCATED ": %zu bytes cannot hold %ux%u pixels",
                        unread->size, width, height);

    bool has_palette = decoding->source.has_palette;
    png_set_benign_errors(png, 1);
    png_set_error_fn(png, NULL, fail_reading, judge_warning);
    png_set_check_for_invalid_index(png, 0);
    (has_palette ? png_set_packing : png_set_expand)(png);
    if (!WPX_HOST_IS_BIG_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    WPX_TRY((has_palette ? read_indices : read_samples)(png, info, passes, decoding));
    png_read_end(png, NULL);
    decoding->source.has_alpha = wpx_format_channels(decoding->image.format) % 2 == 0;
    read_profile(png, info, decoding);
    wpx_read_png_chunks(decoding);
    return WPX_OK;
}

/* setjmp has a function of its own, so that no variable lives across the jump. */
static wpx_status try_reading(png_structp png, png_infop info, wpx_bytes *unread,
                              wpx_decoding *decoding) {
    if (setjmp(png_jmpbuf(png)))
        return wpx_png_failure();
    return read_image(png, info, unread, decoding);
}

wpx_status wpx_decode_png(wpx_decoding *decoding) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail_reading, wpx_ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    wpx_bytes unread = wpx_page_bytes(decoding);
    wpx_status status = info ? try_reading(png, info, &unread, decoding)
                             : WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libpng");
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
