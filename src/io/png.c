/* PNG through libpng. Samples are taken as stored: no gamma, background or significant bits. */
#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "core/error.h"
#include "io/codec.h"

/* libpng has only words for its failures. */
static bool is_about_memory(const char *message) {
    return strcasestr(message, "memory") != NULL;
}

static wpx_status status_of_failure(void) {
    return is_about_memory(wpx_last_error()) ? WPX_ERROR_OUT_OF_MEMORY : WPX_ERROR_FILE;
}

static void fail_reading(png_structp png, png_const_charp message) {
    wpx_set_error("cannot decode PNG: %s", message);
    png_longjmp(png, 1);
}

static void fail_writing(png_structp png, png_const_charp message) {
    wpx_set_error("cannot write: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* A jump from here would leak what libpng is about to free. */
static void note_lack_of_memory(png_structp png, png_const_charp message) {
    *(bool *)png_get_error_ptr(png) |= is_about_memory(message);
}

/* A damaged profile costs no pixel, so libpng only warns of it. */
static void judge_header_warning(png_structp png, png_const_charp message) {
    bool *mentions_profile = png_get_error_ptr(png);
    if (is_about_memory(message))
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

static void write_bytes(png_structp png, png_bytep data, size_t size) {
    if (fwrite(data, 1, size, png_get_io_ptr(png)) != size)
        png_error(png, strerror(errno));
}

static void use_native_byte_order(png_structp png) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
}

static wpx_status read_header(png_structp png, png_infop info, wpx_bytes *unread,
                              wpx_decoding *decoding) {
    png_set_read_fn(png, unread, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
    bool mentions_profile = false;
    png_set_error_fn(png, &mentions_profile, fail_reading, judge_header_warning);
    png_read_info(png, info);
    png_set_error_fn(png, NULL, fail_reading, judge_header_warning);

    png_unknown_chunkp animation = NULL;
    decoding->has_unread_pictures = png_get_unknown_chunks(png, info, &animation) > 0;
    if (decoding->has_unread_pictures)
        wpx_add_notice("only the animation's still picture was read");
    png_charp name = NULL;
    int compression = 0;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    if (!png_get_iCCP(png, info, &name, &compression, &profile, &size) && mentions_profile)
        wpx_add_notice(WPX_DAMAGED_PROFILE);
    return wpx_keep_profile(decoding, profile, size);
}

static wpx_status read_image(png_structp png, png_infop info, wpx_bytes *unread,
                             wpx_decoding *decoding) {
    WPX_TRY(read_header(png, info, unread, decoding));
    wpx_image *image = &decoding->image;
    uint32_t width = png_get_image_width(png, info);
    uint32_t height = png_get_image_height(png, info);
    WPX_TRY(wpx_check_file_dimensions(decoding, width, height));
    if (png_get_rowbytes(png, info) * height / WPX_MAX_DEFLATE_RATIO > unread->size)
        return WPX_FAIL(WPX_ERROR_FILE, WPX_TRUNCATED ": %zu bytes cannot hold %ux%u pixels",
                        unread->size, width, height);

    png_set_benign_errors(png, 1);
    png_set_error_fn(png, NULL, fail_reading, judge_warning);
    png_set_expand(png);
    use_native_byte_order(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    wpx_type type = png_get_bit_depth(png, info) == 16 ? WPX_TYPE_U16 : WPX_TYPE_U8;
    WPX_TRY(wpx_image_alloc(NULL, image, width, height,
                            wpx_format_make(type, png_get_channels(png, info)), WPX_MEMORY_HOST));
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < height; y++)
            png_read_row(png, wpx_file_row(image, y), NULL);
    png_read_end(png, NULL);
    return WPX_OK;
}

/* setjmp has functions of its own, so that no variable lives across the jump. */
static wpx_status try_reading(png_structp png, png_infop info, wpx_bytes *unread,
                              wpx_decoding *decoding) {
    if (setjmp(png_jmpbuf(png)))
        return status_of_failure();
    return read_image(png, info, unread, decoding);
}

wpx_status wpx_decode_png(wpx_bytes file, wpx_decoding *decoding) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail_reading, ignore_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        png_destroy_read_struct(&png, NULL, NULL);
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libpng");
    }
    wpx_status status = try_reading(png, info, &file, decoding);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static void embed_profile(png_structp png, png_infop info, const wpx_save_params *params) {
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1);
    bool lacks_memory = false;
    png_set_error_fn(png, &lacks_memory, fail_writing, note_lack_of_memory);
    if (params->profile_bytes <= PNG_UINT_31_MAX)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, params->profile,
                     (png_uint_32)params->profile_bytes);
    png_set_error_fn(png, NULL, fail_writing, ignore_warning);
    if (lacks_memory) /* libpng would go on without the profile */
        png_error(png, "out of memory for the colour profile");
    if (!png_get_valid(png, info, PNG_INFO_iCCP))
        wpx_add_notice("the colour profile was left out, since libpng would not take it");
}

static void write_image(png_structp png, png_infop info, FILE *stream, const wpx_image *image,
                        const wpx_save_params *params) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_set_write_fn(png, stream, write_bytes, NULL);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height,
                 wpx_format_type(image->format) == WPX_TYPE_U16 ? 16 : 8,
                 colour_types[wpx_format_channels(image->format) - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Searching for filters and matches takes several times as long, and gains little on photos. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    if (params->profile)
        embed_profile(png, info, params);
    png_write_info(png, info);
    use_native_byte_order(png);
    for (int32_t y = 0; y < image->height; y++)
        png_write_row(png, wpx_file_row(image, y));
    png_write_end(png, NULL);
}

static wpx_status try_writing(png_structp png, png_infop info, FILE *stream, const wpx_image *image,
                              const wpx_save_params *params) {
    if (setjmp(png_jmpbuf(png)))
        return status_of_failure();
    write_image(png, info, stream, image, params);
    return WPX_OK;
}

wpx_status wpx_encode_png(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail_writing, ignore_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        png_destroy_write_struct(&png, NULL);
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libpng");
    }
    wpx_status status = try_writing(png, info, stream, image, params);
    png_destroy_write_struct(&png, &info);
    return status;
}
