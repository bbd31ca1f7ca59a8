/* What reading and writing JPEG share. */
#ifndef WPX_IO_JPEG_SHARED_H
#define WPX_IO_JPEG_SHARED_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "io/common/codec.h"

/* What starts each kind of marker, with the string's own NUL. */
#define WPX_JPEG_EXIF "Exif\0"
#define WPX_JPEG_XMP "http://ns.adobe.com/xap/1.0/"
#define WPX_JPEG_PHOTOSHOP "Photoshop 3.0"

typedef struct wpx_jpeg_errors {
    struct jpeg_error_mgr base;
    jmp_buf jump;
    wpx_status status;
    bool has_run_out; /* the file ended before its end marker */
} wpx_jpeg_errors;

/* How a source's colours were compressed. A grey one has only the first of each. */
typedef struct wpx_jpeg_tables {
    uint16_t quantisation[3][DCTSIZE2];
    uint8_t across[3]; /* the sampling factors */
    uint8_t down[3];
    uint8_t components;
    uint8_t is_rgb; /* not YCbCr */
} wpx_jpeg_tables;

/* Makes libjpeg's errors jump, with a status and a message. */
struct jpeg_error_mgr *wpx_catch_jpeg_errors(wpx_jpeg_errors *errors);
_Noreturn void wpx_fail_jpeg(j_common_ptr codec);

/* Turns the saved markers into items. `end` is the offset that follows the end marker. */
void wpx_read_jpeg_markers(j_decompress_ptr decoder, size_t end, wpx_decoding *decoding);

#endif
