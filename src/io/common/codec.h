/* What each file format provides. Codecs see bytes and streams, never names: the caller puts the
 * file's name in front of their messages. */
#ifndef WPX_IO_COMMON_CODEC_H
#define WPX_IO_COMMON_CODEC_H

#include "io/common/losses.h"
#include "io/common/record.h"

#define WPX_TRUNCATED "the file is truncated"
#define WPX_SIGNATURE_BYTES 8
#define WPX_MAX_DEFLATE_RATIO 1032

/* A file in memory, and where its pages are. */
typedef struct wpx_pages {
    wpx_bytes file;
    int32_t count;
    wpx_buffer offsets; /* a uint64_t for each page */
    uint32_t losses;    /* what the file holds besides its pages */
    wpx_buffer masks;   /* TIFF: likewise, of each page's mask, or 0 */
    bool has_ome_calibration;
    /* TIFF: how ImageJ describes the whole stack. */
    wpx_bytes description;
    /* TIFF: if not 0, the pages share one directory, and their pixels lie this far apart. */
    uint64_t stride;
} wpx_pages;

/* One page being read. The caller frees the results, after a failure too. */
typedef struct wpx_decoding {
    wpx_load_params params; /* checked, with the defaults filled in */
    const wpx_pages *pages;
    bool wants_info;
    wpx_image image; /* in the stored orientation */
    wpx_source source;
    wpx_buffer items;
    char nodata[64]; /* GDAL's text for it, from a sidecar or else from a TIFF's tag */
    wpx_image mask;  /* see mask.h */
} wpx_decoding;

/* How the samples go into the file. */
typedef enum wpx_storage {
    WPX_STORE_PLAIN,   /* as the image has them */
    WPX_STORE_MAXVAL,  /* under the source's maxval, and inverted if it was min-is-white */
    WPX_STORE_INDICES, /* into the source's palette */
    WPX_STORE_KEYED,   /* in the source's depth, with its transparent colour in place of alpha */
    WPX_STORE_WORDS    /* in a TIFF source's type, which was loaded as floats */
} wpx_storage;

/* What the pages of one output share. */
typedef struct wpx_stack_state {
    int32_t page; /* the one being written */
    int32_t page_count;
    wpx_source first_source;
    wpx_storage first_storage;
    /* TIFF only. */
    uint64_t position;
    bool is_big;
    bool is_big_endian;
    bool compresses_floats;
} wpx_stack_state;

/* One page being written. */
typedef struct wpx_encoding {
    const struct wpx_writer *writer;
    wpx_save_params params; /* checked, with the defaults filled in */
    wpx_stack_state *stack;
    wpx_source source; /* zero without params.info */
    wpx_bytes source_items;
    bool has_source_format;
    wpx_image host_copy; /* of an image in managed memory */
    wpx_image image;     /* RGB, and of a kind that the writer holds */
    bool has_alpha;      /* as opposed to a band, or neither */
    bool has_nodata;
    double nodata;
    wpx_storage storage;
    bool is_planar;
    wpx_image samples; /* the image as `storage` says; words are rows of bytes */
    wpx_buffer kept;   /* the items that go into the file */
    uint32_t losses;
} wpx_encoding;

typedef wpx_status wpx_page_finder(wpx_pages *pages);
typedef wpx_status wpx_decoder(wpx_decoding *decoding);

/* The stream may be a pipe. */
typedef wpx_status wpx_encoder(FILE *stream, wpx_encoding *encoding);

/* What a format holds besides the public wpx_holds flags. */
enum {
    WPX_PUBLIC_HOLDS = (1 << 24) - 1,
    WPX_HOLDS_TAGS = 1 << 24,   /* any of TIFF's */
    WPX_HOLDS_CHUNKS = 1 << 25, /* PNG's */
    WPX_HOLDS_COMMENTS = 1 << 26
};

typedef struct wpx_writer {
    const char *extension; /* without the dot */
    const char *name;
    wpx_encoder *encode;
    unsigned holds;
} wpx_writer;

/* Refuses a header's size if it is zero or above the limit. Call it before allocating anything. */
wpx_status wpx_check_file_dimensions(int64_t max_pixels, int64_t width, int64_t height);

void wpx_add_page(wpx_pages *pages, uint64_t offset);
uint64_t wpx_page_offset(const wpx_pages *pages, int32_t page);

/* From the start of the page that is being read to that of the next. */
wpx_bytes wpx_page_bytes(const wpx_decoding *decoding);

/* The offset of `signature`, if only padding lies between `offset` and it; otherwise 0. */
size_t wpx_find_next_picture(wpx_bytes file, size_t offset, const char *signature);

/* Whether the bytes are only what writers fill a file's last block with. */
bool wpx_is_padding(wpx_bytes bytes);

/* Adds the file's ICC profile to the items, if it suits decoding->image. */
void wpx_keep_profile(wpx_decoding *decoding, wpx_bytes profile);
void wpx_note_damaged_profile(wpx_decoding *decoding);

/* The length of an ICC profile without any padding. It is 0, with a notice, if the profile is
 * damaged, or is not one for grey, or for RGB, as `format` needs. */
size_t wpx_usable_profile_bytes(wpx_bytes profile, wpx_format format);

/* Adds a clause to wpx_file_notice(). */
void wpx_add_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
void wpx_clear_notice(void);

/* A clause about what the output's format forced. */
void wpx_note_fitting(const wpx_writer *writer, const char *change);

static inline uint8_t *wpx_file_row(const wpx_image *image, int64_t y) {
    return (uint8_t *)image->data + y * image->pitch;
}

static inline size_t wpx_file_row_bytes(const wpx_image *image) {
    return (size_t)image->width * (size_t)wpx_format_pixel_bytes(image->format);
}

/* Of an integer type. */
static inline uint32_t wpx_white_of(wpx_format format) {
    return wpx_format_type(format) == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
}

static inline uint32_t wpx_rescale(uint32_t value, uint32_t from, uint32_t to) {
    return (value * to + from / 2) / from;
}

/* The number that stands for a loaded sample in WPX_STORE_MAXVAL. */
static inline uint32_t wpx_stored_number(const wpx_source *source, uint32_t sample) {
    return source->is_raw ? sample
                          : wpx_rescale(sample, wpx_white_of(source->pixel_format), source->maxval);
}

static inline void wpx_put_integer(uint8_t *row, size_t index, wpx_type type, uint32_t value) {
    if (type == WPX_TYPE_U8)
        row[index] = (uint8_t)value;
    else
        memcpy(row + index * sizeof(uint16_t), &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

/* How many bits the numbers up to `maxval` need. */
static inline uint16_t wpx_bits_of(uint32_t maxval) {
    return (uint16_t)(32 - __builtin_clz(maxval | 1));
}

static inline int32_t wpx_stored_channels(const wpx_encoding *encoding) {
    bool is_bytes = encoding->storage == WPX_STORE_WORDS;
    return wpx_format_channels(is_bytes ? encoding->image.format : encoding->samples.format);
}

static inline wpx_bytes wpx_kept(const wpx_encoding *encoding, wpx_item_kind kind) {
    return wpx_find_item(wpx_bytes_of(&encoding->kept), kind, 0).bytes;
}

static inline wpx_bytes wpx_source_item(const wpx_encoding *encoding, wpx_item_kind kind) {
    return wpx_find_item(encoding->source_items, kind, 0).bytes;
}

#endif
