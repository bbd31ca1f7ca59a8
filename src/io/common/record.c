#include "io/common/record.h"

#include "base/error.h"
#include "io/common/signatures.h"

typedef struct item_header {
    uint16_t kind;
    uint16_t type;
    uint32_t key;
    uint64_t size;
} item_header;

/* Leaves room for the NUL. */
static size_t padded(size_t size) {
    return size / 8 * 8 + 8;
}

uint8_t *wpx_reserve_item(wpx_buffer *items, wpx_item_kind kind, uint32_t key, uint16_t type,
                          size_t size) {
    item_header header = {(uint16_t)kind, type, key, size};
    uint8_t *room = wpx_extend(items, sizeof header + padded(size));
    if (!room)
        return NULL;
    room = mempcpy(room, &header, sizeof header);
    memset(room + size, 0, padded(size) - size);
    return room;
}

void wpx_add_item(wpx_buffer *items, wpx_item item) {
    uint8_t *room = wpx_reserve_item(items, item.kind, item.key, item.type, item.bytes.size);
    if (room && item.bytes.size)
        memcpy(room, item.bytes.data, item.bytes.size);
}

void wpx_add_bytes(wpx_buffer *items, wpx_item_kind kind, wpx_bytes bytes) {
    if (bytes.size)
        wpx_add_item(items, (wpx_item){.kind = (uint16_t)kind, .bytes = bytes});
}

bool wpx_next_item(wpx_bytes *items, wpx_item *item) {
    item_header header;
    if (items->size < sizeof header)
        return false;
    memcpy(&header, items->data, sizeof header);
    const uint8_t *data = items->data + sizeof header;
    size_t left = items->size - sizeof header;
    if (header.size >= left || padded(header.size) > left || data[header.size] != '\0')
        return false;
    *item = (wpx_item){header.kind, header.type, header.key, {data, header.size}};
    *items = (wpx_bytes){data + padded(header.size), left - padded(header.size)};
    return true;
}

wpx_item wpx_find_item(wpx_bytes items, wpx_item_kind kind, uint32_t key) {
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (item.kind == kind && item.key == key)
            return item;
    return (wpx_item){0};
}

static bool is_sound(const wpx_source *source) {
    bool is_float = wpx_format_type(source->pixel_format) == WPX_TYPE_F32;
    return memcmp(source->signature, WPX_RECORD_SIGNATURE, sizeof WPX_RECORD_SIGNATURE) == 0 &&
           source->format[sizeof source->format - 1] == '\0' && wpx_format_named(source->format) &&
           source->width > 0 && source->height > 0 && wpx_format_channels(source->pixel_format) &&
           source->page_count > 0 && source->orientation >= 1 && source->orientation <= 8 &&
           source->opaque >= 0 && source->opaque <= 0x1p64 && source->maxval <= UINT16_MAX &&
           is_float == (source->maxval == 0) &&
           (source->bits == 0 ||
            (is_float ? source->bits <= 64 && source->bits % 8 == 0
                      : source->bits <= 16 && source->maxval == (1U << source->bits) - 1));
}

wpx_status wpx_open_record(const wpx_file_info *info, wpx_source *source, wpx_bytes *items) {
    wpx_bytes record = {info->record, info->record_bytes};
    if (record.data && record.size >= sizeof *source) {
        memcpy(source, record.data, sizeof *source);
        *items = wpx_slice(record, sizeof *source, record.size - sizeof *source);
        wpx_bytes rest = *items;
        for (wpx_item item; wpx_next_item(&rest, &item);)
            continue;
        if (rest.size == 0 && is_sound(source))
            return WPX_OK;
    }
    return WPX_FAIL(WPX_ERROR_ARGUMENT, "the info's record is damaged, or another release of "
                                        "warpix made it: load the file again");
}
