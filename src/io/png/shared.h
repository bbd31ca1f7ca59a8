/* What reading and writing PNG share. */
#ifndef WPX_IO_PNG_SHARED_H
#define WPX_IO_PNG_SHARED_H

#include <png.h>

#include "io/common/codec.h"

#define WPX_PNG_XMP "XML:com.adobe.xmp"
#define WPX_PNG_RAW_PROFILE "Raw profile type " /* ImageMagick's, with a block in hexadecimal */

/* Turns the chunks besides the pixels into items. libpng must have checked the whole file. */
void wpx_read_png_chunks(wpx_decoding *decoding);

/* Does that for a tEXt, zTXt or iTXt chunk. */
void wpx_read_png_text(wpx_decoding *decoding, wpx_item chunk);

/* libpng has only words for its failures. */
static inline bool wpx_is_about_memory(const char *message) {
    return strcasestr(message, "memory") != NULL;
}

static inline wpx_status wpx_png_failure(void) {
    return wpx_is_about_memory(wpx_last_error()) ? WPX_ERROR_OUT_OF_MEMORY : WPX_ERROR_FILE;
}

static inline void wpx_ignore_png_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* Whether a chunk's name is in a list that has a space after each. */
static inline bool wpx_is_chunk(wpx_item chunk, const char *names) {
    uint8_t name[4];
    wpx_put_number(name, chunk.key, sizeof name, true);
    return wpx_list_holds(names, (const char *)name, sizeof name);
}

#endif
