/* TIFF's and EXIF's tags, as items. An item's key is the tag's number plus its directory. */
#ifndef WPX_IO_METADATA_TAGS_H
#define WPX_IO_METADATA_TAGS_H

#include <tiff.h>

#include "io/common/codec.h"
#include "io/common/directory.h"

/* The first directory adds 0. */
enum {
    WPX_IN_EXIF = 1 << 16,
    WPX_IN_GPS = 2 << 16,
    WPX_IN_INTEROPERABILITY = 3 << 16
};

/* Those that libtiff's header lacks. */
enum {
    WPX_TAG_PIXEL_SCALE = 33550,
    WPX_TAG_OLD_MATRIX = 33920,
    WPX_TAG_TIE_POINTS = 33922,
    WPX_TAG_MATRIX = 34264,
    WPX_TAG_GEO_KEYS = 34735,
    WPX_TAG_GEO_DOUBLES = 34736,
    WPX_TAG_GEO_TEXT = 34737,
    WPX_TAG_IMAGEJ_SIZES = 50838,
    WPX_TAG_IMAGEJ_BLOCKS = 50839,
    WPX_TAG_RPC = 50844,
    WPX_TAG_GDAL_METADATA = 42112,
    WPX_TAG_GDAL_NODATA = 42113,
    WPX_TAG_INTEROPERABILITY_INDEX = WPX_IN_INTEROPERABILITY + 1
};

/* Pixels in a unit, across and down. */
typedef struct wpx_resolution {
    double x;
    double y;
    int unit; /* RESUNIT_NONE, RESUNIT_INCH or RESUNIT_CENTIMETER */
} wpx_resolution;

/* Adds one of a file's tags to the items or to the losses, unless it only locates pixels. */
void wpx_read_tag(wpx_decoding *decoding, uint32_t directory, wpx_entry entry, bool big_endian);

void wpx_add_tag(wpx_buffer *items, uint32_t key, uint16_t type, const void *values, size_t size);
void wpx_add_short_tag(wpx_buffer *items, uint32_t key, uint16_t value);
void wpx_add_long_tag(wpx_buffer *items, uint32_t key, uint32_t value);

/* Adds the NUL. */
void wpx_add_text_tag(wpx_buffer *items, uint32_t key, wpx_bytes text);

/* x and y are divided by `divisor`. */
void wpx_add_resolution(wpx_buffer *items, uint32_t x, uint32_t y, uint32_t divisor, uint16_t unit);

/* False if there is none, or if it says only that pixels are square. */
bool wpx_find_resolution(wpx_bytes items, wpx_resolution *resolution);

/* Gives the whole numbers of JPEG's JFIF marker, whose unit may be another. Returns false if they
 * would not be near enough. */
bool wpx_jfif_density(wpx_resolution *resolution, uint16_t density[2]);

/* The first whole number of a tag, or 0. */
uint64_t wpx_tag_number(wpx_item tag);

/* Up to the first NUL. Empty if there is no such tag. */
wpx_bytes wpx_tag_text(wpx_item tag);

#endif
