/* Reads a TIFF page through libtiff, by the steps in page.h, and then its metadata. */
#include "base/error.h"
#include "io/metadata/metadata.h"
#include "io/metadata/tags.h"
#include "io/tiff/codec.h"
#include "io/tiff/page.h"

/* Many entries could name the same bytes, so together they may take only `*room`. */
static void read_directory(wpx_decoding *decoding, const wpx_directory *directory, uint32_t group,
                           size_t *room) {
    for (uint64_t i = 0; i < directory->count; i++) {
        wpx_entry entry = wpx_entry_at(directory, i);
        if (entry.values.size > *room)
            entry.values = (wpx_bytes){0};
        *room -= entry.values.size;
        wpx_read_tag(decoding, group, entry, directory->is_big_endian);
    }
}

/* It is empty if `parent` has no such tag. */
static wpx_directory find_directory(wpx_decoding *decoding, const wpx_directory *parent,
                                    uint16_t tag) {
    wpx_directory directory = {0};
    uint64_t offset = wpx_find_number(parent, tag);
    if (offset && !wpx_open_directory(parent->file, offset, &directory))
        decoding->source.losses |= WPX_LOSS_DAMAGED;
    return directory;
}

static void read_metadata(wpx_decoding *decoding, const wpx_directory *page) {
    size_t room = 2 * page->file.size;
    wpx_directory exif = find_directory(decoding, page, TIFFTAG_EXIFIFD);
    wpx_directory gps = find_directory(decoding, page, TIFFTAG_GPSIFD);
    wpx_directory interoperability = find_directory(decoding, &exif, TIFFTAG_INTEROPERABILITYIFD);
    read_directory(decoding, page, 0, &room);
    read_directory(decoding, &exif, WPX_IN_EXIF, &room);
    read_directory(decoding, &gps, WPX_IN_GPS, &room);
    read_directory(decoding, &interoperability, WPX_IN_INTEROPERABILITY, &room);
    /* The unit of a stack's resolution is in its first page's description. */
    wpx_bytes description = decoding->pages->description;
    if (description.data && !wpx_find_entry(page, TIFFTAG_IMAGEDESCRIPTION).tag)
        wpx_add_tag(&decoding->items, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description.data,
                    description.size);
    decoding->source.is_calibrated_by_page_0 =
        decoding->pages->has_ome_calibration && decoding->params.page > 0;
    decoding->source.is_big_endian = page->is_big_endian;
    decoding->source.has_unread_pictures = (decoding->pages->losses & WPX_LOSS_PAGES) != 0;
    if (decoding->source.has_unread_pictures)
        wpx_add_notice("the stack's description promises pictures that have no directory, and they "
                       "were not read");
}

static void read_profile(const wpx_tiff *tiff, wpx_decoding *decoding) {
    uint32_t size = 0;
    const uint8_t *profile = NULL;
    if (!TIFFGetField(tiff->lib, TIFFTAG_ICCPROFILE, &size, &profile) && tiff->damaged_profile)
        wpx_note_damaged_profile(decoding);
    wpx_keep_profile(decoding, (wpx_bytes){profile, size});
}

static void describe_source(const wpx_tiff_page *page, wpx_source *source) {
    source->bits = page->bits;
    source->sample_format = page->sample_format;
    source->maxval = page->type == WPX_TYPE_F32 ? 0 : (1U << page->bits) - 1;
    source->has_alpha = page->alpha;
    source->has_palette = page->colours == WPX_TIFF_PALETTE;
    source->has_grey_bands = page->are_bands;
    source->is_min_white = page->colours == WPX_TIFF_MIN_IS_WHITE;
    source->is_planar = page->planar;
    source->stored_channels = (uint8_t)page->samples;
    source->is_compressed = page->compression != COMPRESSION_NONE;
    source->is_fax = wpx_tiff_is_fax(page);
    source->losses |= (page->colours == WPX_TIFF_CMYK ? WPX_LOSS_CMYK : 0) |
                      (page->was_ycbcr ? WPX_LOSS_YCBCR : 0) |
                      (page->premultiplied ? WPX_LOSS_PREMULTIPLIED : 0) |
                      (source->has_palette && page->extra ? WPX_LOSS_PALETTE : 0);
}

static wpx_status read_page(wpx_tiff *tiff, wpx_decoding *decoding) {
    wpx_tiff_page page;
    WPX_TRY(wpx_tiff_describe(tiff, decoding, &page));
    describe_source(&page, &decoding->source);
    wpx_image stored = {0};
    wpx_status status = wpx_tiff_read_chunks(tiff, &page, &stored, decoding);
    if (status == WPX_OK)
        status = wpx_tiff_mask_marks(tiff, &page, &stored, decoding);
    if (status == WPX_OK)
        status = wpx_tiff_convert_colours(tiff, &page, &stored, decoding);
    wpx_image_free(&stored);
    WPX_TRY(status);
    read_profile(tiff, decoding);
    return WPX_OK;
}

static wpx_status read_mask(wpx_decoding *decoding, uint64_t offset) {
    wpx_directory directory;
    wpx_open_directory(decoding->pages->file, offset, &directory);
    wpx_decoding own = {.params = decoding->params, .nodata = "0"};
    wpx_tiff tiff;
    wpx_tiff_page page;
    wpx_image_free(&decoding->mask); /* GDAL prefers the inner one too */
    wpx_status status = wpx_tiff_open(&tiff, &directory, 0);
    if (status == WPX_OK)
        status = wpx_tiff_describe(&tiff, &own, &page);
    if (status == WPX_OK)
        status = wpx_tiff_read_chunks(&tiff, &page, &decoding->mask, &own);
    wpx_tiff_close(&tiff);
    return wpx_name_failure(status, "its mask");
}

wpx_status wpx_decode_tiff(wpx_decoding *decoding) {
    const wpx_pages *pages = decoding->pages;
    int32_t page = decoding->params.page;
    wpx_directory directory;
    wpx_open_directory(pages->file, wpx_page_offset(pages, pages->stride ? 0 : page), &directory);
    uint64_t mask = ((const uint64_t *)pages->masks.data)[pages->stride ? 0 : page];
    if (mask)
        WPX_TRY(read_mask(decoding, mask));
    if (!*decoding->nodata)
        wpx_copy_text_after(wpx_find_entry(&directory, WPX_TAG_GDAL_NODATA).values, "",
                            decoding->nodata, sizeof decoding->nodata);
    wpx_tiff tiff;
    wpx_status status = wpx_tiff_open(&tiff, &directory, pages->stride * (uint64_t)page);
    if (status == WPX_OK)
        status = read_page(&tiff, decoding);
    wpx_tiff_close(&tiff);
    WPX_TRY(status);
    read_metadata(decoding, &directory);
    return WPX_OK;
}
