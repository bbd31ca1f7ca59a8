#include "io/record.h"

#include <stdlib.h>

#include "base/error.h"
#include "io/metadata/metadata.h"

/* Its digit changes with the layout of a record. */
#define SIGNATURE "wpxrec2"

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

/* One block, so that one free releases it: the info, the source, and the items. */
wpx_status wpx_make_info(const wpx_source *source, wpx_buffer *items, wpx_file_info **info) {
    size_t size = items->size;
    size_t start = sizeof **info + sizeof *source;
    wpx_extend(items, start);
    WPX_TRY(wpx_check_buffer(items));
    uint8_t *block = items->data;
    *items = (wpx_buffer){0};
    memmove(block + start, block, size);
    uint8_t *record = memcpy(block + sizeof **info, source, sizeof *source);
    memcpy(record, SIGNATURE, sizeof SIGNATURE);
    wpx_bytes list = {block + start, size};
    wpx_bytes profile = wpx_find_item(list, WPX_ITEM_PROFILE, 0).bytes;
    *info = (wpx_file_info *)block;
    **info = (wpx_file_info){.format = wpx_format_named(source->format),
                             .profile = profile.data,
                             .profile_bytes = profile.size,
                             .page_count = source->page_count,
                             .has_unread_pictures = source->has_unread_pictures != 0,
                             .has_alpha = source->has_alpha != 0,
                             .has_nodata = source->has_nodata != 0,
                             .nodata = source->nodata,
                             .maxval = (int32_t)source->maxval,
                             .has_colour_space = source->has_colour_space != 0,
                             .record = record,
                             .record_bytes = sizeof *source + size,
                             .has_palette = source->has_palette != 0,
                             .is_georeferenced = source->has_map_sidecar || wpx_has_geo_tags(list),
                             .alpha_divisor =
                                 source->has_alpha && source->opaque > 1 ? source->opaque : 0};
    return WPX_OK;
}

static bool is_sound(const wpx_source *source) {
    bool is_float = wpx_format_type(source->pixel_format) == WPX_TYPE_F32;
    return memcmp(source->signature, SIGNATURE, sizeof SIGNATURE) == 0 &&
           source->format[sizeof source->format - 1] == '\0' && wpx_format_named(source->format) &&
           source->width > 0 && source->height > 0 && wpx_format_channels(source->pixel_format) &&
           source->page_count > 0 && source->orientation >= 1 && source->orientation <= 8 &&
           source->opaque >= 0 && source->opaque <= 0x1p64 && source->maxval <= UINT16_MAX &&
           is_float == (source->maxval == 0) &&
           (source->bits == 0 ||
            (is_float ? source->bits <= 64 && source->bits % 8 == 0
                      : source->bits <= 16 && source->maxval == (1U << source->bits) - 1));
}

static wpx_status split_record(wpx_bytes record, wpx_source *source, wpx_bytes *items) {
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

wpx_status wpx_open_record(const wpx_file_info *info, wpx_source *source, wpx_bytes *items) {
    return split_record((wpx_bytes){info->record, info->record_bytes}, source, items);
}

wpx_status wpx_file_info_from_record(const void *record, uint64_t bytes, wpx_file_info **info) {
    if (!info)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "info is NULL");
    *info = NULL;
    wpx_source source;
    wpx_bytes items;
    WPX_TRY(split_record((wpx_bytes){record, bytes}, &source, &items));
    wpx_buffer copy = {0};
    wpx_append(&copy, items.data, items.size);
    wpx_status status = wpx_make_info(&source, &copy, info);
    free(copy.data);
    return status;
}
