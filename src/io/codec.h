/* What each file format provides. Codecs see bytes and streams, never names: the caller puts the
 * file's name in front of their messages. */
#ifndef WPX_IO_CODEC_H
#define WPX_IO_CODEC_H

#include <warpix/io.h>

#include "io/stream.h"

#define WPX_TRUNCATED "the file is truncated"
#define WPX_DAMAGED_PROFILE "the colour profile is damaged, and was left out"
#define WPX_SIGNATURE_BYTES 8
#define WPX_MAX_DEFLATE_RATIO 1032

/* One file being read. The caller frees the results, after a failure too. */
typedef struct wpx_decoding {
    wpx_load_params params; /* checked, with the defaults filled in */
    wpx_image image;
    int32_t page_count; /* starts as 1 */
    bool has_unread_pictures;
    uint8_t *profile; /* from malloc */
    size_t profile_size;
} wpx_decoding;

typedef wpx_status wpx_decoder(wpx_bytes file, wpx_decoding *decoding);

/* `image` is RGB, and of a kind that the encoder's wpx_writer holds; so is any profile in `params`.
 * The stream may be a pipe. */
typedef wpx_status wpx_encoder(FILE *stream, const wpx_image *image, const wpx_save_params *params);

wpx_decoder wpx_decode_jpeg, wpx_decode_netpbm, wpx_decode_png, wpx_decode_tiff;
wpx_encoder wpx_encode_jpeg, wpx_encode_pam, wpx_encode_pbm, wpx_encode_pfm, wpx_encode_png,
    wpx_encode_pnm, wpx_encode_tiff;

typedef struct wpx_reader {
    const char *format;
    const char *signature;
    size_t signature_size;
    wpx_decoder *decode;
    bool has_pages; /* the decoder reads params.page */
} wpx_reader;

/* What a format holds. */
enum {
    WPX_HOLDS_1_BIT = 1 << 0,
    WPX_HOLDS_U8 = 1 << 1,
    WPX_HOLDS_U16 = 1 << 2,
    WPX_HOLDS_F32 = 1 << 3,
    WPX_HOLDS_GREY = 1 << 4,
    WPX_HOLDS_COLOUR = 1 << 5,
    WPX_HOLDS_ALPHA = 1 << 6,
    WPX_HOLDS_PROFILE = 1 << 7
};

typedef struct wpx_writer {
    const char *extension; /* without the dot */
    const char *name;
    wpx_encoder *encode;
    unsigned holds;
    bool has_quality;
} wpx_writer;

/* `start` is the file's first WPX_SIGNATURE_BYTES, or all of a shorter file. */
wpx_status wpx_find_reader(wpx_bytes start, const wpx_reader **reader);

/* `path` is NULL for memory. `type` decides only where neither it nor `format` names a format. */
wpx_status wpx_find_writer(const char *path, const char *format, wpx_type type,
                           const wpx_writer **writer);

/* Refuses a header's size if it is zero or above the limit. Call it before allocating anything. */
wpx_status wpx_check_file_dimensions(const wpx_decoding *decoding, int64_t width, int64_t height);

/* Refuses params.page unless it is below page_count. */
wpx_status wpx_check_page(const wpx_decoding *decoding);

/* Copies the file's ICC profile into `decoding`. */
wpx_status wpx_keep_profile(wpx_decoding *decoding, const void *profile, size_t size);

/* The length of an ICC profile without any padding. It is 0, with a notice, if the profile is
 * damaged, or is not one for grey, or for RGB, as `format` needs. */
size_t wpx_usable_profile_bytes(const void *profile, size_t size, wpx_format format);

/* Adds a clause to wpx_file_notice(). */
void wpx_add_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
void wpx_clear_notice(void);

static inline uint8_t *wpx_file_row(const wpx_image *image, int64_t y) {
    return (uint8_t *)image->data + y * image->pitch;
}

#endif
