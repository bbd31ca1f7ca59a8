#include "io/metadata/previews.h"

enum {
    START_OF_IMAGE = 0xd8,
    START_OF_SCAN = 0xffda,
    LEAST_SEGMENT_MARKER = 0xffc0,
    MOST_SEGMENTS = 64 /* keeps the search linear */
};

/* Follows the segments from `at`, and gives where they end. That is at a scan in a real picture. */
static size_t skip_segments(wpx_bytes bytes, size_t at) {
    for (int i = 0; i < MOST_SEGMENTS; i++) {
        uint64_t marker = wpx_number_at(bytes, at, 2, true);
        uint64_t length = wpx_number_at(bytes, at + 2, 2, true);
        if (marker < LEAST_SEGMENT_MARKER || marker == START_OF_SCAN || length < 2 ||
            length > bytes.size - at - 2)
            break;
        at += 2 + length;
    }
    return at;
}

/* Gives the first preview, or none. Some makers spoil its first byte, so that is not looked at. */
static wpx_bytes find_preview(wpx_bytes bytes) {
    for (size_t at = 0; at < bytes.size; at++) {
        if (bytes.data[at] != START_OF_IMAGE)
            continue;
        size_t scan = skip_segments(bytes, at + 1);
        if (scan > at + 1 && wpx_number_at(bytes, scan, 2, true) == START_OF_SCAN) {
            const uint8_t *end = memmem(bytes.data + scan, bytes.size - scan, "\xff\xd9", 2);
            return wpx_slice(bytes, at, (end ? (size_t)(end - bytes.data) + 2 : bytes.size) - at);
        }
    }
    return (wpx_bytes){0};
}

bool wpx_holds_preview(wpx_bytes bytes) {
    return find_preview(bytes).data != NULL;
}

void wpx_erase_previews(uint8_t *data, size_t size) {
    for (size_t done = 0; done < size;) {
        wpx_bytes preview = find_preview((wpx_bytes){data + done, size - done});
        if (!preview.data)
            return;
        size_t start = (size_t)(preview.data - data);
        memset(data + start, 0, preview.size);
        done = start + preview.size;
    }
}
