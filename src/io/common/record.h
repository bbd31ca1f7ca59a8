/* A record is all that a load learns besides the pixels: a wpx_source, and then a list of items.
 * It holds no pointer, so a copy of its bytes serves as well. A save makes a second list of items,
 * those that its output keeps. */
#ifndef WPX_IO_COMMON_RECORD_H
#define WPX_IO_COMMON_RECORD_H

#include <warpix/io.h>

#include "io/common/buffer.h"

#define WPX_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* The flags are bytes, since a record from outside may hold any value in them. */
typedef struct wpx_source {
    char signature[8];
    char format[8];
    double nodata;
    double opaque; /* what a TIFF stores for the alpha that was loaded as 1.0, or 0 */
    int32_t width; /* these three are of the loaded image */
    int32_t height;
    wpx_format pixel_format;
    int32_t page_count;
    int32_t orientation; /* the one that was applied */
    uint32_t losses;     /* what the record does not hold */
    uint32_t maxval;     /* 0 for samples loaded as floats */
    uint16_t bits;       /* of a TIFF's or a PNG's samples */
    uint16_t sample_format;
    uint8_t has_alpha;
    uint8_t has_nodata;
    uint8_t has_colour_space;
    uint8_t has_unread_pictures;
    uint8_t has_palette;
    uint8_t has_grey_bands; /* three or four, which are not said to be colours */
    uint8_t is_raw;         /* loaded with raw_numbers */
    uint8_t is_min_white;
    uint8_t is_rounded;
    uint8_t is_planar;
    uint8_t is_big_endian;
    uint8_t is_fax;
    uint8_t has_colour_key;  /* the alpha is that of one transparent colour */
    uint8_t has_clear_index; /* the alpha is that of a palette's nodata index */
    uint8_t is_compressed;
    uint8_t has_map_sidecar;
    uint8_t is_calibrated_by_page_0;
    uint8_t stored_channels; /* of a TIFF */
    uint8_t unused[6];
} wpx_source;

typedef enum wpx_item_kind {
    WPX_ITEM_PROFILE = 1,
    /* A TIFF or EXIF tag, with its values in the machine's byte order. See metadata/tags.h. */
    WPX_ITEM_TAG,
    /* A tag that says what one of a PNG's chunks does, for the formats that have no chunks. */
    WPX_ITEM_CHUNK_AS_TAG,
    WPX_ITEM_EXIF, /* a whole block, from its TIFF header on */
    WPX_ITEM_XMP,
    WPX_ITEM_IPTC,
    WPX_ITEM_PHOTOSHOP,
    WPX_ITEM_COMMENT,
    WPX_ITEM_JPEG_MARKER, /* the key is its code */
    WPX_ITEM_PNG_CHUNK,   /* the key is its name, and the type a wpx_chunk_class */
    WPX_ITEM_JPEG_TABLES,
    WPX_ITEM_NETPBM_WORD, /* PAM's tuple type, or PFM's scale without its sign */
    WPX_ITEM_COLOUR_KEY,  /* three uint16_t: the stored numbers of the transparent colour */
    WPX_ITEM_PALETTE,     /* a loaded pixel for each index */
    /* The stored samples, in the stored orientation, where the pixels cannot give them back:
     * a palette's indices, or numbers that were rounded. */
    WPX_ITEM_SAMPLES,
    WPX_ITEM_SIDECAR /* the suffix of a file beside the source that says how to read it */
} wpx_item_kind;

typedef enum wpx_chunk_class {
    WPX_CHUNK_OTHER,
    WPX_CHUNK_TAGGED,      /* other, but a tag says the same */
    WPX_CHUNK_CREDIT,      /* the date, author or copyright */
    WPX_CHUNK_SRGB,        /* says what readers assume anyway */
    WPX_CHUNK_COLOUR,      /* gives way to a profile */
    WPX_CHUNK_VIDEO,       /* cICP and HDR, to which a profile gives way */
    WPX_CHUNK_CALIBRATION, /* of the pixels' size or of their values */
    WPX_CHUNK_OF_SAMPLES   /* is true only of the same colour type and depth */
} wpx_chunk_class;

/* The bytes are aligned to 8, and a NUL follows them. Their data is NULL for no item. */
typedef struct wpx_item {
    uint16_t kind;
    uint16_t type;
    uint32_t key;
    wpx_bytes bytes;
} wpx_item;

/* Adds an item for the caller to fill before adding another. NULL: the list has failed. */
uint8_t *wpx_reserve_item(wpx_buffer *items, wpx_item_kind kind, uint32_t key, uint16_t type,
                          size_t size);

/* The item must not lie in `items`, which may move. */
void wpx_add_item(wpx_buffer *items, wpx_item item);

/* Adds nothing if the bytes are empty. */
void wpx_add_bytes(wpx_buffer *items, wpx_item_kind kind, wpx_bytes bytes);

/* Takes the first item off *items. */
bool wpx_next_item(wpx_bytes *items, wpx_item *item);

/* The first one counts, where there are several. */
wpx_item wpx_find_item(wpx_bytes items, wpx_item_kind kind, uint32_t key);

/* Its digit changes with the layout of a record. */
#define WPX_RECORD_SIGNATURE "wpxrec2"

/* Checks an info's record, and gives its parts. */
wpx_status wpx_open_record(const wpx_file_info *info, wpx_source *source, wpx_bytes *items);

#endif
