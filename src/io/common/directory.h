/* Finds the entries of TIFF directories where they lie. libtiff and libexif give neither their
 * places nor, for every tag, their exact bytes. EXIF blocks and JPEG's Multi-Picture index have the
 * same structure. */
#ifndef WPX_IO_COMMON_DIRECTORY_H
#define WPX_IO_COMMON_DIRECTORY_H

#include "io/common/buffer.h"

typedef struct wpx_directory {
    wpx_bytes file; /* from the TIFF header on */
    bool is_big_endian;
    unsigned word; /* the bytes of an offset: 8 in BigTIFF, otherwise 4 */
    uint64_t offset;
    uint64_t count;
    uint64_t link; /* where the next directory's offset is */
} wpx_directory;

typedef struct wpx_entry {
    uint16_t tag;
    uint16_t type;
    wpx_bytes values; /* their data is NULL if the type is unknown or they leave the file */
} wpx_entry;

/* The directory at `offset`, or the first one for 0. False: its entries are not all there. */
bool wpx_open_directory(wpx_bytes file, uint64_t offset, wpx_directory *directory);

/* 0 after the last one. */
uint64_t wpx_next_directory(const wpx_directory *directory);

wpx_entry wpx_entry_at(const wpx_directory *directory, uint64_t index);
wpx_entry wpx_find_entry(const wpx_directory *directory, uint16_t tag);

/* One of an entry's whole numbers, or 0. */
uint64_t wpx_entry_number(const wpx_directory *directory, wpx_entry entry, uint64_t index);
uint64_t wpx_find_number(const wpx_directory *directory, uint16_t tag);

/* 0 for an unknown type. */
unsigned wpx_type_bytes(uint16_t type);

/* Changes values from the machine's byte order to that one, or back. */
void wpx_order_values(uint8_t *values, size_t size, uint16_t type, bool big_endian);

#endif
