/* Pictures and files in memory, for the tests of <warpix/io.h>. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <warpix/io.h>

#include "support/suite.h"

typedef struct file_bytes {
    void *data; /* for wpx_file_free */
    uint64_t size;
} file_bytes;

wpx_image make_noise(int width, int height, wpx_format format);
bool same_pixels(const wpx_image *a, const wpx_image *b);

/* `profile` may be NULL. */
file_bytes encode(const wpx_image *image, const char *format, const file_bytes *profile);

/* An ICC profile with no tags, and noise for a body. `space` is "RGB " or "GRAY". */
file_bytes make_profile(const char *space, uint32_t size);

/* A JPEG on its side, with an author and a place in each of EXIF, XMP and IPTC. The places say
 * SECRET. Release it with free. */
file_bytes make_tagged_jpeg(void);

/* Loads the file, and saves it with its info. */
file_bytes copy_file(file_bytes file, const char *format, wpx_metadata metadata);

/* Where `text` first is in the file. */
uint8_t *find_text(file_bytes file, const char *text);

#define assert_notice(text) assert_string_equal(wpx_file_notice(), text)

#endif
