#include "io/common/directory.h"

#include <tiff.h>

#include "io/common/record.h"

static uint64_t number_at(const wpx_directory *directory, uint64_t offset, unsigned size) {
    return wpx_number_at(directory->file, offset, size, directory->is_big_endian);
}

static unsigned count_bytes(const wpx_directory *directory) {
    return directory->word == 8 ? 8 : 2;
}

/* A tag, a type, a count, and the values or their offset. */
static unsigned entry_bytes(const wpx_directory *directory) {
    return 4 + 2 * directory->word;
}

bool wpx_open_directory(wpx_bytes file, uint64_t offset, wpx_directory *directory) {
    *directory = (wpx_directory){file, .is_big_endian = file.size && file.data[0] == 'M'};
    uint64_t version = number_at(directory, 2, 2);
    directory->word = version == TIFF_VERSION_BIG ? 8 : 4;
    directory->offset = offset ? offset : number_at(directory, directory->word, directory->word);
    uint64_t count = number_at(directory, directory->offset, count_bytes(directory));
    uint64_t size = count_bytes(directory) + count * entry_bytes(directory);
    if ((version != TIFF_VERSION_CLASSIC && version != TIFF_VERSION_BIG) || !directory->offset ||
        count > UINT16_MAX || !wpx_slice(file, directory->offset, size).data)
        return false;
    directory->count = count;
    directory->link = directory->offset + size;
    return true;
}

uint64_t wpx_next_directory(const wpx_directory *directory) {
    return number_at(directory, directory->link, directory->word);
}

wpx_entry wpx_entry_at(const wpx_directory *directory, uint64_t index) {
    unsigned word = directory->word;
    uint64_t at = directory->offset + count_bytes(directory) + index * entry_bytes(directory);
    wpx_entry entry = {.tag = (uint16_t)number_at(directory, at, 2),
                       .type = (uint16_t)number_at(directory, at + 2, 2)};
    uint64_t count = number_at(directory, at + 4, word);
    uint64_t size = count * wpx_type_bytes(entry.type);
    at += 4 + word;
    if (count <= directory->file.size && wpx_type_bytes(entry.type))
        entry.values =
            wpx_slice(directory->file, size <= word ? at : number_at(directory, at, word), size);
    return entry;
}

wpx_entry wpx_find_entry(const wpx_directory *directory, uint16_t tag) {
    for (uint64_t i = 0; i < directory->count; i++) {
        wpx_entry entry = wpx_entry_at(directory, i);
        if (entry.tag == tag)
            return entry;
    }
    return (wpx_entry){0};
}

uint64_t wpx_entry_number(const wpx_directory *directory, wpx_entry entry, uint64_t index) {
    unsigned size = wpx_type_bytes(entry.type);
    return wpx_number_at(entry.values, index * size, size, directory->is_big_endian);
}

uint64_t wpx_find_number(const wpx_directory *directory, uint16_t tag) {
    return wpx_entry_number(directory, wpx_find_entry(directory, tag), 0);
}

unsigned wpx_type_bytes(uint16_t type) {
    static const uint8_t sizes[] = {
        [TIFF_BYTE] = 1,   [TIFF_ASCII] = 1,  [TIFF_SBYTE] = 1,    [TIFF_UNDEFINED] = 1,
        [TIFF_SHORT] = 2,  [TIFF_SSHORT] = 2, [TIFF_LONG] = 4,     [TIFF_SLONG] = 4,
        [TIFF_FLOAT] = 4,  [TIFF_IFD] = 4,    [TIFF_RATIONAL] = 8, [TIFF_SRATIONAL] = 8,
        [TIFF_DOUBLE] = 8, [TIFF_LONG8] = 8,  [TIFF_SLONG8] = 8,   [TIFF_IFD8] = 8};
    return type < sizeof sizes ? sizes[type] : 0;
}

void wpx_order_values(uint8_t *values, size_t size, uint16_t type, bool big_endian) {
    unsigned unit = type == TIFF_RATIONAL || type == TIFF_SRATIONAL ? 4 : wpx_type_bytes(type);
    if (big_endian == WPX_HOST_IS_BIG_ENDIAN || unit < 2)
        return;
    for (size_t at = 0; at + unit <= size; at += unit)
        wpx_put_number(values + at, wpx_number_at((wpx_bytes){values, size}, at, unit, true), unit,
                       false);
}
