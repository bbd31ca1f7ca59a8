/* Finds JPEGs that follow one another, as in Motion JPEG, without decoding them. */
#include "io/jpeg/codec.h"
#include "io/jpeg/shared.h"

#define START "\xff\xd8\xff"
#define START_OF_FRAME 0xc0
#define START_OF_IMAGE 0xd8

typedef struct outline {
    size_t next; /* the offset of the following JPEG, or 0 */
    uint64_t pixels;
    bool has_index; /* Multi-Picture's, which says what the following ones are */
} outline;

/* The other three of those sixteen codes are for tables and extensions. */
static bool starts_frame(unsigned code) {
    return (code & 0xf0) == START_OF_FRAME && (code == START_OF_FRAME || code % 4 != 0);
}

static outline walk(wpx_bytes file, size_t at) {
    outline picture = {0};
    for (at += 2; at + 1 < file.size;) {
        const uint8_t *marker = memchr(file.data + at, 0xff, file.size - at - 1);
        if (!marker)
            break;
        at = (size_t)(marker - file.data) + 1;
        unsigned code = marker[1];
        if (code == JPEG_EOI) {
            picture.next = wpx_find_next_picture(file, at + 1, START);
            break;
        }
        /* These have no length: a stuffed byte, a fill byte and the restart markers. */
        if (code < START_OF_FRAME || code == 0xff || (code >= JPEG_RST0 && code <= START_OF_IMAGE))
            continue;
        if (starts_frame(code))
            picture.pixels =
                wpx_number_at(file, at + 4, 2, true) * wpx_number_at(file, at + 6, 2, true);
        if (code == JPEG_APP0 + 2 && wpx_after(wpx_slice(file, at + 3, 4), "MPF", 4).data)
            picture.has_index = true;
        at += 1 + wpx_number_at(file, at + 1, 2, true);
    }
    return picture;
}

wpx_status wpx_find_jpeg_pages(wpx_pages *pages) {
    wpx_add_page(pages, 0);
    outline picture = walk(pages->file, 0);
    if (!picture.next || picture.has_index)
        return WPX_OK;
    /* A camera's preview is much smaller than its photo. A frame that is cut short has no size. */
    uint64_t second = walk(pages->file, picture.next).pixels;
    if (second > 0 && 2 * second <= picture.pixels)
        return WPX_OK;
    for (; picture.next && pages->count < INT32_MAX; picture = walk(pages->file, picture.next))
        wpx_add_page(pages, picture.next);
    return WPX_OK;
}
