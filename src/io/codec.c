/* Checks and notices that every format shares. */
#include "io/codec.h"

#include <endian.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

typedef struct profile_header {
    uint32_t length; /* big-endian */
    char maker_version_and_class[12];
    char colour_space[4];
    char connection_space_and_date[16];
    char signature[4];
    char rest[88];
} profile_header;

static _Thread_local char notice[512];

wpx_status wpx_check_file_dimensions(const wpx_decoding *decoding, int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header gives a size of %" PRId64 "x%" PRId64 ", which has no pixels",
                        width, height);
    if (width > decoding->params.max_pixels / height)
        return WPX_FAIL(WPX_ERROR_LIMIT,
                        "the header promises %" PRId64 "x%" PRId64
                        " pixels, and the limit is %" PRId64 " in all",
                        width, height, decoding->params.max_pixels);
    /* Keeps every count of bytes far from overflowing, whatever the limit. */
    if (width > WPX_MAX_ROW_BYTES || height > WPX_MAX_HEIGHT || width * height > INT64_C(1) << 48)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header promises %" PRId64 "x%" PRId64 " pixels, which no image holds",
                        width, height);
    return WPX_OK;
}

wpx_status wpx_check_page(const wpx_decoding *decoding) {
    if (decoding->params.page < decoding->page_count)
        return WPX_OK;
    if (decoding->page_count == 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "there is no page %d: the file's only page is 0",
                        decoding->params.page);
    return WPX_FAIL(WPX_ERROR_ARGUMENT, "there is no page %d: the file has %d pages, from 0 to %d",
                    decoding->params.page, decoding->page_count, decoding->page_count - 1);
}

wpx_status wpx_keep_profile(wpx_decoding *decoding, const void *profile, size_t size) {
    if (size == 0)
        return WPX_OK;
    decoding->profile = malloc(size);
    if (!decoding->profile)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for the colour profile");
    memcpy(decoding->profile, profile, size);
    decoding->profile_size = size;
    return WPX_OK;
}

size_t wpx_usable_profile_bytes(const void *profile, size_t size, wpx_format format) {
    profile_header header = {0};
    if (size >= sizeof header)
        memcpy(&header, profile, sizeof header);
    size_t length = be32toh(header.length);
    if (memcmp(header.signature, "acsp", 4) != 0 || length < sizeof header || length > size) {
        wpx_add_notice(WPX_DAMAGED_PROFILE);
        return 0;
    }
    bool is_colour = wpx_format_channels(format) >= 3;
    if (memcmp(header.colour_space, is_colour ? "RGB " : "GRAY", 4) == 0)
        return length;
    wpx_add_notice("the colour profile was left out, since it is not one for %s",
                   is_colour ? "RGB" : "grey");
    return 0;
}

void wpx_add_notice(const char *format, ...) {
    char clause[sizeof notice / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    size_t used = strlen(notice);
    (void)snprintf(notice + used, sizeof notice - used, "%s%s", used ? "; " : "", clause);
}

void wpx_clear_notice(void) {
    notice[0] = '\0';
}

const char *wpx_file_notice(void) {
    return notice;
}

void wpx_file_free(void *info_or_data) {
    free(info_or_data);
}
