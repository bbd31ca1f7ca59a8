/* JPEG through libjpeg. Its default transform and upsampling give the pixels of cv2.imread. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "core/error.h"
#include "io/codec.h"
#include "io/exif.h"

#define DEFAULT_QUALITY 95
#define EXIF_MARKER (JPEG_APP0 + 1)
#define PROFILE_MARKER (JPEG_APP0 + 2)
#define MAX_PROFILE_BYTES (UINT64_C(255) * 65519) /* numbered pieces, a marker each */
/* libjpeg reads 8 bytes ahead, and sound data may end in a zero or two. */
#define MAX_ZEROS_TAKEN 10

typedef struct error_handler {
    struct jpeg_error_mgr base;
    jmp_buf jump;
    wpx_status status;
    bool past_header;
    const uint8_t *file_start;
} error_handler;

static void fail(j_common_ptr codec) {
    char message[JMSG_LENGTH_MAX];
    error_handler *handler = (error_handler *)codec->err;
    handler->status = WPX_ERROR_FILE;
    if (codec->err->msg_code == JERR_FILE_WRITE) {
        handler->status = wpx_fail_errno("cannot write");
    } else if (codec->err->msg_code == JERR_OUT_OF_MEMORY) {
        handler->status = WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libjpeg");
    } else {
        codec->err->format_message(codec, message);
        wpx_set_error("cannot %s JPEG: %s", codec->is_decompressor ? "decode" : "encode",
                      codec->err->msg_code == JWRN_JPEG_EOF ? WPX_TRUNCATED : message);
    }
    longjmp(handler->jump, 1);
}

/* Whether the bytes just skipped are zeros between the last pixel and the end marker. Damage leaves
 * bytes over too: other values, or the rest of a wiped stretch that was decoded as pixels. */
static bool skipped_only_padding(j_decompress_ptr decoder) {
    const uint8_t *start = ((error_handler *)decoder->err)->file_start;
    ptrdiff_t position = decoder->src->next_input_byte - start;
    ptrdiff_t zeros = 0;
    while (zeros < position && start[position - zeros - 1] == 0)
        zeros++;
    int skipped = decoder->err->msg_parm.i[0];
    int marker = decoder->err->msg_parm.i[1];
    return marker == JPEG_EOI && zeros >= skipped && zeros - skipped <= MAX_ZEROS_TAKEN;
}

/* libjpeg only warns of damaged data, and makes up the rest. So its warnings are failures, except
 * for the quirks of headers and the padding that cameras write. */
static void judge_message(j_common_ptr codec, int level) {
    int code = codec->err->msg_code;
    bool harmless =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_EXTRANEOUS_DATA && (!((error_handler *)codec->err)->past_header ||
                                          skipped_only_padding((j_decompress_ptr)codec)));
    if (code == JWRN_BOGUS_ICC)
        wpx_add_notice(WPX_DAMAGED_PROFILE);
    else if (level < 0 && !harmless)
        fail(codec);
}

static struct jpeg_error_mgr *init_handler(error_handler *handler) {
    jpeg_std_error(&handler->base);
    handler->base.error_exit = fail;
    handler->base.emit_message = judge_message;
    handler->past_header = false;
    return &handler->base;
}

/* What follows the prefix in the first such marker; empty if there is none. */
static wpx_bytes find_marker(j_decompress_ptr decoder, int code, const char *prefix, size_t size) {
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (marker->marker == code && marker->data_length >= size &&
            memcmp(marker->data, prefix, size) == 0)
            return (wpx_bytes){marker->data + size, marker->data_length - size};
    return (wpx_bytes){0};
}

static int find_orientation(j_decompress_ptr decoder) {
    return wpx_exif_orientation(find_marker(decoder, EXIF_MARKER, "Exif\0", sizeof "Exif\0"));
}

static void notice_further_pictures(j_decompress_ptr decoder, wpx_decoding *decoding) {
    wpx_bytes index = find_marker(decoder, PROFILE_MARKER, "MPF", sizeof "MPF");
    decoding->has_unread_pictures = wpx_lists_further_pictures(index);
    if (decoding->has_unread_pictures)
        wpx_add_notice("only the first of the JPEG's pictures was read");
}

/* Inks are stored inverted, as Photoshop writes them. The rounding is OpenCV's. */
static void cmyk_to_rgb(const uint8_t *cmyk, uint8_t *rgb, int32_t width) {
    for (int32_t x = 0; x < width; x++, cmyk += 4, rgb += 3)
        for (int c = 0; c < 3; c++)
            rgb[c] = (uint8_t)(cmyk[3] - ((255 - cmyk[c]) * cmyk[3] >> 8));
}

static void read_rows(j_decompress_ptr decoder, const wpx_image *image) {
    JSAMPARRAY inks = NULL;
    if (decoder->out_color_space == JCS_CMYK)
        inks = decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE,
                                          decoder->output_width * 4, 1);
    for (int32_t y = 0; y < image->height; y++) {
        JSAMPROW row = wpx_file_row(image, y);
        jpeg_read_scanlines(decoder, inks ? inks : &row, 1);
        if (inks)
            cmyk_to_rgb(inks[0], row, image->width);
    }
}

static wpx_status read_image(j_decompress_ptr decoder, const wpx_bytes *file,
                             wpx_decoding *decoding) {
    wpx_image *image = &decoding->image;
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, file->data, file->size);
    jpeg_save_markers(decoder, EXIF_MARKER, 0xffff);
    jpeg_save_markers(decoder, PROFILE_MARKER, 0xffff);
    jpeg_read_header(decoder, TRUE);
    ((error_handler *)decoder->err)->past_header = true;
    WPX_TRY(wpx_check_file_dimensions(decoding, decoder->image_width, decoder->image_height));
    if (decoder->out_color_space == JCS_UNKNOWN)
        return WPX_FAIL(WPX_ERROR_FILE, "JPEG with %d components is not supported: only 1, 3 or 4",
                        decoder->num_components);
    unsigned profile_size = 0;
    jpeg_read_icc_profile(decoder, &decoding->profile, &profile_size);
    decoding->profile_size = profile_size;
    notice_further_pictures(decoder, decoding);
    int orientation = decoding->params.ignore_orientation ? WPX_UPRIGHT : find_orientation(decoder);
    WPX_TRY(wpx_image_alloc(NULL, image, decoder->image_width, decoder->image_height,
                            decoder->out_color_space == JCS_GRAYSCALE ? WPX_U8C1 : WPX_U8C3,
                            WPX_MEMORY_HOST));
    jpeg_start_decompress(decoder);
    read_rows(decoder, image);
    jpeg_finish_decompress(decoder);
    return wpx_turn_upright(image, orientation);
}

/* setjmp has functions of its own, so that no variable lives across the jump. */
static wpx_status try_reading(j_decompress_ptr decoder, const wpx_bytes *file,
                              wpx_decoding *decoding) {
    if (setjmp(((error_handler *)decoder->err)->jump))
        return ((error_handler *)decoder->err)->status;
    return read_image(decoder, file, decoding);
}

wpx_status wpx_decode_jpeg(wpx_bytes file, wpx_decoding *decoding) {
    error_handler handler;
    struct jpeg_decompress_struct decoder = {.err = init_handler(&handler)};
    handler.file_start = file.data;
    wpx_status status = try_reading(&decoder, &file, decoding);
    jpeg_destroy_decompress(&decoder);
    return status;
}

static void write_image(j_compress_ptr encoder, FILE *stream, const wpx_image *image,
                        const wpx_save_params *params) {
    jpeg_create_compress(encoder);
    jpeg_stdio_dest(encoder, stream);
    encoder->image_width = (JDIMENSION)image->width;
    encoder->image_height = (JDIMENSION)image->height;
    encoder->input_components = wpx_format_channels(image->format);
    encoder->in_color_space = encoder->input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, params->quality ? params->quality : DEFAULT_QUALITY, TRUE);
    jpeg_start_compress(encoder, TRUE);
    if (params->profile_bytes > MAX_PROFILE_BYTES)
        wpx_add_notice("the colour profile was left out, since it is too large for JPEG");
    else if (params->profile)
        jpeg_write_icc_profile(encoder, params->profile, (unsigned)params->profile_bytes);
    for (int32_t y = 0; y < image->height; y++) {
        JSAMPROW row = wpx_file_row(image, y);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
}

static wpx_status try_writing(j_compress_ptr encoder, FILE *stream, const wpx_image *image,
                              const wpx_save_params *params) {
    if (setjmp(((error_handler *)encoder->err)->jump))
        return ((error_handler *)encoder->err)->status;
    write_image(encoder, stream, image, params);
    return WPX_OK;
}

wpx_status wpx_encode_jpeg(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    if (image->width > JPEG_MAX_DIMENSION || image->height > JPEG_MAX_DIMENSION)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the picture is %dx%d, and JPEG holds %ld pixels a side: write a .png",
                        image->width, image->height, JPEG_MAX_DIMENSION);
    error_handler handler;
    struct jpeg_compress_struct encoder = {.err = init_handler(&handler)};
    wpx_status status = try_writing(&encoder, stream, image, params);
    jpeg_destroy_compress(&encoder);
    return status;
}
