/* Checks and notices that every format shares. */
#include "io/common/codec.h"

#include <endian.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define DAMAGED_PROFILE "the colour profile is damaged, and was left out"

typedef struct profile_header {
    uint32_t length; /* big-endian */
    char maker_version_and_class[12];
    char colour_space[4];
    char connection_space_and_date[16];
    char signature[4];
    char rest[88];
} profile_header;

static _Thread_local char notice[2048];

wpx_status wpx_check_file_dimensions(int64_t max_pixels, int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header gives a size of %" PRId64 "x%" PRId64 ", which has no pixels",
                        width, height);
    if (width > max_pixels / height)
        return WPX_FAIL(WPX_ERROR_LIMIT,
                        "the header promises %" PRId64 "x%" PRId64
                        " pixels, and the limit is %" PRId64 " in all",
                        width, height, max_pixels);
    /* Keeps every count of bytes far from overflowing, whatever the limit. */
    if (width > WPX_MAX_ROW_BYTES || height > WPX_MAX_HEIGHT || width * height > INT64_C(1) << 48)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header promises %" PRId64 "x%" PRId64 " pixels, which no image holds",
                        width, height);
    return WPX_OK;
}

void wpx_add_page(wpx_pages *pages, uint64_t offset) {
    wpx_append(&pages->offsets, &offset, sizeof offset);
    pages->count++;
}

uint64_t wpx_page_offset(const wpx_pages *pages, int32_t page) {
    return ((const uint64_t *)pages->offsets.data)[page];
}

wpx_bytes wpx_page_bytes(const wpx_decoding *decoding) {
    const wpx_pages *pages = decoding->pages;
    int32_t page = decoding->params.page;
    uint64_t start = wpx_page_offset(pages, page);
    uint64_t end = page + 1 < pages->count ? wpx_page_offset(pages, page + 1) : pages->file.size;
    return wpx_slice(pages->file, start, end - start);
}

size_t wpx_find_next_picture(wpx_bytes file, size_t offset, const char *signature) {
    for (; offset < file.size; offset++) {
        wpx_bytes rest = wpx_slice(file, offset, file.size - offset);
        if (wpx_after(rest, signature, strlen(signature)).data)
            return offset;
        if (!wpx_is_padding(wpx_slice(rest, 0, 1)))
            break;
    }
    return 0;
}

bool wpx_is_padding(wpx_bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (!strchr("\xff \t\r\n", bytes.data[i])) /* which finds a NUL too */
            return false;
    return true;
}

void wpx_keep_profile(wpx_decoding *decoding, wpx_bytes profile) {
    if (profile.size == 0)
        return;
    if (decoding->params.metadata == WPX_METADATA_NONE) {
        decoding->source.losses |= WPX_LOSS_PROFILE;
        return;
    }
    /* Raw indices keep the profile of their palette. */
    wpx_format format = decoding->source.has_palette ? WPX_U8C3 : decoding->image.format;
    profile.size = wpx_usable_profile_bytes(profile, format);
    wpx_add_bytes(&decoding->items, WPX_ITEM_PROFILE, profile);
    if (profile.size)
        decoding->source.has_colour_space = true;
    else
        decoding->source.losses |= WPX_LOSS_PROFILE;
}

void wpx_note_damaged_profile(wpx_decoding *decoding) {
    decoding->source.losses |= WPX_LOSS_PROFILE;
    if (decoding->params.metadata != WPX_METADATA_NONE)
        wpx_add_notice(DAMAGED_PROFILE);
}

size_t wpx_usable_profile_bytes(wpx_bytes profile, wpx_format format) {
    profile_header header = {0};
    if (profile.size >= sizeof header)
        memcpy(&header, profile.data, sizeof header);
    size_t length = be32toh(header.length);
    if (memcmp(header.signature, "acsp", 4) != 0 || length < sizeof header ||
        length > profile.size) {
        wpx_add_notice(DAMAGED_PROFILE);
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

void wpx_note_fitting(const wpx_writer *writer, const char *change) {
    if (*notice)
        wpx_add_notice("%s", change);
    else
        wpx_add_notice("to fit %s, %s", writer->name, change);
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
