/* What each file format provides. Codecs see bytes and streams, never names: the caller puts the
 * file's name in front of their messages. */
#ifndef WPX_IO_CODEC_H
#define WPX_IO_CODEC_H

#include <stdio.h>

#include "io/io.h"

#define WPX_TRUNCATED "the file is truncated"
#define WPX_SIGNATURE_BYTES 8

typedef struct wpx_bytes {
    const uint8_t *data;
    size_t size;
} wpx_bytes;

/* `keep` is wpx_load_keeping's. `image` starts zeroed. The caller frees it, after a failure too. */
typedef wpx_status wpx_decoder(wpx_bytes file, unsigned keep, wpx_image *image);

/* `image` has a format that the encoder's wpx_writer allows. */
typedef wpx_status wpx_encoder(FILE *stream, const wpx_image *image, const wpx_save_params *params);

wpx_decoder wpx_decode_jpeg, wpx_decode_netpbm, wpx_decode_png;
wpx_encoder wpx_encode_jpeg, wpx_encode_pam, wpx_encode_pbm, wpx_encode_pfm, wpx_encode_png,
    wpx_encode_pnm;

typedef struct wpx_reader {
    const char *name;
    const char *signature;
    size_t signature_size;
    wpx_decoder *decode; /* NULL: recognised only so that the refusal can name the format */
} wpx_reader;

/* The kinds of picture that a format holds. */
enum {
    WPX_HOLDS_1_BIT = 1 << 0,
    WPX_HOLDS_U8 = 1 << 1,
    WPX_HOLDS_U16 = 1 << 2,
    WPX_HOLDS_F32 = 1 << 3,
    WPX_HOLDS_GREY = 1 << 4,
    WPX_HOLDS_COLOUR = 1 << 5,
    WPX_HOLDS_ALPHA = 1 << 6
};

typedef struct wpx_writer {
    const char *extension;
    const char *name;
    wpx_encoder *encode; /* NULL: as for wpx_reader */
    unsigned holds;
    bool has_quality;
} wpx_writer;

/* `start` is the file's first WPX_SIGNATURE_BYTES, or all of a shorter file. */
wpx_status wpx_find_reader(wpx_bytes start, const wpx_reader **reader);
wpx_status wpx_find_writer(const char *path, bool is_stream, const wpx_writer **writer);

/* Refuses a header's size if it is zero or above the limit. Call it before allocating anything. */
wpx_status wpx_check_file_dimensions(int64_t width, int64_t height);

/* Puts `path` in front of the latest message, unless `status` is WPX_OK. Returns `status`. */
wpx_status wpx_name_failure(wpx_status status, const char *path);

/* Fails with "`what`: " and the text of errno. */
wpx_status wpx_fail_errno(const char *what);

static inline uint8_t *wpx_file_row(const wpx_image *image, int64_t y) {
    return (uint8_t *)image->data + y * image->pitch;
}

#endif
