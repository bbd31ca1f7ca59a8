/* The steps of reading a TIFF page: its tags, its strips or tiles, their samples, their colours. */
#ifndef WPX_IO_TIFF_PAGE_H
#define WPX_IO_TIFF_PAGE_H

#include "io/tiff/handle.h"

typedef enum wpx_tiff_colours {
    WPX_TIFF_PLAIN, /* grey or RGB */
    WPX_TIFF_MIN_IS_WHITE,
    WPX_TIFF_PALETTE,
    WPX_TIFF_CMYK,
    WPX_TIFF_YCBCR
} wpx_tiff_colours;

typedef struct wpx_tiff_page {
    uint32_t width;
    uint32_t height;
    uint16_t samples; /* of each pixel, alpha included */
    uint16_t bits;    /* of each sample */
    uint16_t sample_format;
    uint16_t compression;
    wpx_type type; /* that holds such a sample */
    bool planar;
    wpx_tiff_colours colours;
    bool are_bands; /* three or four that the file calls grey */
    bool was_ycbcr; /* also where libjpeg converts it */
    bool extra;     /* a channel follows the colours */
    bool alpha;     /* that is what it holds */
    bool premultiplied;
    /* The pixels that share their chroma: 1x1 except in YCbCr. */
    uint16_t block_width;
    uint16_t block_height;
} wpx_tiff_page;

static inline bool wpx_tiff_is_fax(const wpx_tiff_page *page) {
    return page->compression >= COMPRESSION_CCITTRLE && page->compression <= COMPRESSION_CCITTFAX4;
}

/* Reads the current directory's tags, and refuses what cannot be read right. */
wpx_status wpx_tiff_describe(wpx_tiff *tiff, const wpx_decoding *decoding, wpx_tiff_page *page);

/* Allocates *stored and fills it with the page's samples, interleaved but otherwise the numbers in
 * the file. The five of CMYK with alpha take a column each. Free it after a failure too.
 * Numbers that had to be rounded go into the items as they were. */
wpx_status wpx_tiff_read_chunks(wpx_tiff *tiff, const wpx_tiff_page *page, wpx_image *stored,
                                wpx_decoding *decoding);

/* Whether the file's samples are already those of page->type. */
bool wpx_tiff_is_native(const wpx_tiff_page *page);

/* Writes the first `count` samples of `src` to every `step`th one of `dst`.
 * Returns whether any had to be rounded. */
bool wpx_tiff_unpack(const wpx_tiff_page *page, const uint8_t *src, size_t count, void *dst,
                     size_t step);

/* Writes `width` pixels of subsampled YCbCr, from the row `y` of a row of blocks. */
void wpx_tiff_unpack_blocks(const wpx_tiff_page *page, const uint8_t *blocks, uint32_t y,
                            uint32_t width, uint8_t *dst);

/* The stored number that marks missing data, if there is one. */
bool wpx_tiff_nodata(const wpx_decoding *decoding, double *nodata);

/* Hides in decoding->mask the pixels that are marked in a way that the image's nodata cannot be. */
wpx_status wpx_tiff_mask_marks(const wpx_tiff *tiff, const wpx_tiff_page *page,
                               const wpx_image *stored, wpx_decoding *decoding);

/* Divides the alpha of samples that are loaded as floats, and gives wpx_source.opaque. */
double wpx_tiff_scale_alpha(const wpx_tiff *tiff, const wpx_tiff_page *page,
                            const wpx_image *stored);

/* Makes decoding->image. It may take over the pixels of *stored, which is then empty. */
wpx_status wpx_tiff_convert_colours(wpx_tiff *tiff, const wpx_tiff_page *page, wpx_image *stored,
                                    wpx_decoding *decoding);

#endif
