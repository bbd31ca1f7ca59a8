/* Writes a TIFF page. libtiff compresses its strips in memory, and they follow its directories. */
#include <stdlib.h>

#include "base/error.h"
#include "io/common/palette.h"
#include "io/metadata/tags.h"
#include "io/tiff/codec.h"
#include "io/tiff/handle.h"
#include "io/tiff/layout.h"
#include "pixel/sample.h"

#define STRIP_BYTES (1 << 18)
#define FASTEST_DEFLATE 1
#define DIRECTORY_BYTES 1024

typedef struct page_plan {
    uint16_t samples;
    uint16_t planes; /* 1, or as many as the samples */
    uint16_t bits;
    uint16_t sample_format;
    uint16_t photometric;
    uint16_t compression;
    uint16_t predictor;
    size_t row_bytes; /* of a plane */
    uint32_t strip_rows;
    uint32_t strip_count;
} page_plan;

static uint16_t choose_photometric(const wpx_encoding *encoding, int channels) {
    const wpx_source *source = &encoding->source;
    if (encoding->storage == WPX_STORE_INDICES)
        return PHOTOMETRIC_PALETTE;
    if (encoding->storage == WPX_STORE_MAXVAL && source->is_min_white)
        return PHOTOMETRIC_MINISWHITE;
    bool are_bands = source->has_grey_bands && !(encoding->params.changes & WPX_CHANGE_REORDERED);
    return channels >= 3 && !are_bands ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
}

/* Most floats shrink only with a predictor that tifffile lacks, so they follow their source. */
static void choose_compression(const wpx_encoding *encoding, page_plan *plan) {
    bool is_float = plan->sample_format == SAMPLEFORMAT_IEEEFP;
    plan->compression = COMPRESSION_ADOBE_DEFLATE;
    if (is_float && !encoding->stack->compresses_floats && !encoding->source.is_compressed)
        plan->compression = COMPRESSION_NONE;
    if (plan->bits == 1 && plan->samples == 1 && encoding->source.is_fax)
        plan->compression = COMPRESSION_CCITTFAX4;
    bool is_predictable = !is_float && plan->photometric != PHOTOMETRIC_PALETTE &&
                          (plan->bits == 8 || plan->bits == 16 || plan->bits == 32);
    plan->predictor = is_predictable ? PREDICTOR_HORIZONTAL : PREDICTOR_NONE;
}

static page_plan plan_page(const wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    int channels = wpx_format_channels(image->format);
    bool is_float = wpx_format_type(image->format) == WPX_TYPE_F32;
    int samples = wpx_stored_channels(encoding);
    page_plan plan = {.samples = (uint16_t)samples,
                      .planes = (uint16_t)(encoding->is_planar ? samples : 1),
                      .bits = (uint16_t)(wpx_format_pixel_bytes(image->format) / channels * 8),
                      .sample_format = is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT,
                      .photometric = choose_photometric(encoding, channels)};
    if (encoding->storage == WPX_STORE_WORDS) {
        plan.bits = encoding->source.bits;
        plan.sample_format = encoding->source.sample_format;
    } else if (encoding->storage != WPX_STORE_PLAIN) {
        plan.bits = wpx_bits_of(encoding->source.maxval);
    }
    choose_compression(encoding, &plan);
    plan.row_bytes = ((size_t)image->width * (plan.samples / plan.planes) * plan.bits + 7) / 8;
    size_t rows = (STRIP_BYTES + plan.row_bytes - 1) / plan.row_bytes;
    plan.strip_rows = rows < (size_t)image->height ? (uint32_t)rows : (uint32_t)image->height;
    plan.strip_count =
        ((uint32_t)image->height + plan.strip_rows - 1) / plan.strip_rows * plan.planes;
    return plan;
}

/* The margin is for noise, which Deflate lengthens a little. */
static bool needs_big_offsets(const wpx_encoding *encoding, const page_plan *plan, int32_t pages) {
    double bytes =
        (double)plan->row_bytes * plan->planes * encoding->image.height + DIRECTORY_BYTES;
    return (bytes + bytes / 64 + (double)encoding->kept.size) * pages > UINT32_MAX;
}

static void pack_row(const wpx_encoding *encoding, const page_plan *plan, int32_t y, size_t plane,
                     uint8_t *dst) {
    const uint8_t *row = wpx_file_row(&encoding->samples, y);
    if (plan->bits % 8 == 0) {
        size_t size = plan->planes > 1 ? plan->bits / 8 : plan->row_bytes;
        for (size_t at = 0; at < plan->row_bytes; at += size)
            memcpy(dst + at, row + at * plan->planes + plane * size, size);
        return;
    }
    wpx_type type = wpx_format_type(encoding->samples.format);
    uint32_t window = 0;
    unsigned held = 0;
    for (size_t i = plane; i < (size_t)encoding->image.width * plan->samples; i += plan->planes) {
        window = window << plan->bits | (uint32_t)wpx_load_sample(row, i, type);
        for (held += plan->bits; held >= 8; held -= 8)
            *dst++ = (uint8_t)(window >> (held - 8));
    }
    if (held)
        *dst = (uint8_t)(window << (8 - held));
}

static uint16_t arrangement_of(const page_plan *plan) {
    return plan->planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG;
}

/* libtiff is told only what it needs to compress. */
static bool describe_strips(TIFF *lib, const wpx_image *image, const page_plan *plan) {
    return TIFFSetField(lib, TIFFTAG_IMAGEWIDTH, image->width) &&
           TIFFSetField(lib, TIFFTAG_IMAGELENGTH, image->height) &&
           TIFFSetField(lib, TIFFTAG_SAMPLESPERPIXEL, plan->samples) &&
           TIFFSetField(lib, TIFFTAG_BITSPERSAMPLE, plan->bits) &&
           TIFFSetField(lib, TIFFTAG_PLANARCONFIG, arrangement_of(plan)) &&
           TIFFSetField(lib, TIFFTAG_ROWSPERSTRIP, plan->strip_rows) &&
           TIFFSetField(lib, TIFFTAG_COMPRESSION, plan->compression) &&
           (plan->compression != COMPRESSION_ADOBE_DEFLATE ||
            (TIFFSetField(lib, TIFFTAG_ZIPQUALITY, FASTEST_DEFLATE) &&
             TIFFSetField(lib, TIFFTAG_PREDICTOR, plan->predictor)));
}

/* The rows are copied, which drops their padding and keeps libtiff from changing the caller's. */
static wpx_status compress_strips(wpx_tiff *tiff, const wpx_encoding *encoding,
                                  const page_plan *plan) {
    size_t size = plan->strip_rows * plan->row_bytes;
    uint8_t *strip = malloc(size);
    if (!strip)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a strip");
    bool written = describe_strips(tiff->lib, &encoding->image, plan);
    uint32_t per_plane = plan->strip_count / plan->planes;
    for (uint32_t index = 0; written && index < plan->strip_count; index++) {
        int32_t y = (int32_t)(index % per_plane * plan->strip_rows);
        size_t filled = 0;
        for (; filled < size && y < encoding->image.height; filled += plan->row_bytes)
            pack_row(encoding, plan, y++, index / per_plane, strip + filled);
        written = TIFFWriteEncodedStrip(tiff->lib, index, strip, (tmsize_t)filled) >= 0;
    }
    free(strip);
    return wpx_tiff_check(tiff, written);
}

static void add_for_each_sample(wpx_buffer *tags, uint32_t tag, uint16_t value, size_t count) {
    wpx_add_tag(tags, tag, TIFF_SHORT, (uint16_t[]){value, value, value, value},
                count * sizeof value);
}

/* The nodata index is part of the pixels' meaning, so it is written whatever metadata is wanted. */
static void describe_palette(wpx_buffer *tags, const wpx_encoding *encoding,
                             const page_plan *plan) {
    wpx_item palette = wpx_find_item(encoding->source_items, WPX_ITEM_PALETTE, 0);
    wpx_item own = wpx_find_item(encoding->source_items, WPX_ITEM_TAG, TIFFTAG_COLORMAP);
    if (encoding->source.has_clear_index && !encoding->source.is_raw) {
        char index[16];
        (void)snprintf(index, sizeof index, "%d", wpx_find_clear_index(palette));
        wpx_add_text_tag(tags, WPX_TAG_GDAL_NODATA, wpx_text_bytes(index));
    }
    if (encoding->has_source_format) {
        wpx_add_item(tags, own);
        return;
    }
    size_t entries = (size_t)1 << plan->bits;
    uint8_t *map = wpx_reserve_item(tags, WPX_ITEM_TAG, TIFFTAG_COLORMAP, TIFF_SHORT, 6 * entries);
    for (size_t i = 0; map && i < 3 * entries; i++)
        map[2 * i] = map[2 * i + 1] =
            (uint8_t)wpx_number_at(palette.bytes, i % entries * 3 + i / entries, 1, false);
}

static void describe_pixels(wpx_buffer *tags, const wpx_encoding *encoding, const page_plan *plan) {
    wpx_add_long_tag(tags, TIFFTAG_IMAGEWIDTH, (uint32_t)encoding->image.width);
    wpx_add_long_tag(tags, TIFFTAG_IMAGELENGTH, (uint32_t)encoding->image.height);
    add_for_each_sample(tags, TIFFTAG_BITSPERSAMPLE, plan->bits, plan->samples);
    wpx_add_short_tag(tags, TIFFTAG_COMPRESSION, plan->compression);
    wpx_add_short_tag(tags, TIFFTAG_PHOTOMETRIC, plan->photometric);
    wpx_add_short_tag(tags, TIFFTAG_SAMPLESPERPIXEL, plan->samples);
    wpx_add_long_tag(tags, TIFFTAG_ROWSPERSTRIP, plan->strip_rows);
    wpx_add_short_tag(tags, TIFFTAG_PLANARCONFIG, arrangement_of(plan));
    if (plan->predictor != PREDICTOR_NONE)
        wpx_add_short_tag(tags, TIFFTAG_PREDICTOR, plan->predictor);
    if (plan->sample_format != SAMPLEFORMAT_UINT)
        add_for_each_sample(tags, TIFFTAG_SAMPLEFORMAT, plan->sample_format, plan->samples);
    if (plan->photometric == PHOTOMETRIC_PALETTE)
        describe_palette(tags, encoding, plan);
    uint16_t extras[3] = {EXTRASAMPLE_UNSPECIFIED};
    size_t count = plan->samples - (plan->photometric == PHOTOMETRIC_RGB ? 3 : 1);
    if (count && encoding->has_alpha && encoding->storage != WPX_STORE_KEYED)
        extras[count - 1] = EXTRASAMPLE_UNASSALPHA;
    wpx_add_tag(tags, TIFFTAG_EXTRASAMPLES, TIFF_SHORT, extras, count * sizeof *extras);
}

static void add_metadata(wpx_buffer *tags, const wpx_encoding *encoding) {
    static const uint32_t holders[WPX_ITEM_PHOTOSHOP + 1] = {
        [WPX_ITEM_PROFILE] = TIFFTAG_ICCPROFILE,
        [WPX_ITEM_XMP] = TIFFTAG_XMLPACKET,
        [WPX_ITEM_IPTC] = TIFFTAG_RICHTIFFIPTC,
        [WPX_ITEM_PHOTOSHOP] = TIFFTAG_PHOTOSHOP};
    wpx_bytes items = wpx_bytes_of(&encoding->kept);
    for (wpx_item item; wpx_next_item(&items, &item);) {
        bool is_bytes = item.kind == WPX_ITEM_XMP || item.kind == WPX_ITEM_PHOTOSHOP;
        if (item.kind == WPX_ITEM_TAG)
            wpx_add_item(tags, item);
        else if (item.kind <= WPX_ITEM_PHOTOSHOP && holders[item.kind])
            wpx_add_tag(tags, holders[item.kind], is_bytes ? TIFF_BYTE : TIFF_UNDEFINED,
                        item.bytes.data, item.bytes.size);
    }
}

/* libtiff has put the strips one after another. */
static wpx_status send_page(wpx_tiff *tiff, FILE *stream, wpx_encoding *encoding,
                            const page_plan *plan) {
    const uint64_t *sizes = NULL;
    WPX_TRY(wpx_tiff_check(tiff, TIFFGetField(tiff->lib, TIFFTAG_STRIPBYTECOUNTS, &sizes)));
    uint64_t start = TIFFGetStrileOffset(tiff->lib, 0);
    size_t size = tiff->file.size - start;
    wpx_buffer tags = {0};
    wpx_buffer head = {0};
    describe_pixels(&tags, encoding, plan);
    add_metadata(&tags, encoding);
    wpx_status status = wpx_tiff_lay_out(encoding->stack, &tags, sizes, plan->strip_count, &head);
    bool needs_padding = size % 2 && encoding->stack->page + 1 < encoding->stack->page_count;
    if (status == WPX_OK && (fwrite(head.data, 1, head.size, stream) != head.size ||
                             fwrite(tiff->file.data + start, 1, size, stream) != size ||
                             (needs_padding && fputc(0, stream) == EOF)))
        status = wpx_fail_errno("cannot write");
    free(tags.data);
    free(head.data);
    return status;
}

wpx_status wpx_encode_tiff(FILE *stream, wpx_encoding *encoding) {
    wpx_stack_state *stack = encoding->stack;
    /* Private tags may hold numbers in the source's byte order without saying so. */
    if (stack->page == 0)
        stack->is_big_endian =
            encoding->params.metadata == WPX_METADATA_ALL && encoding->source.is_big_endian;
    page_plan plan = plan_page(encoding);
    if (stack->page == 0)
        stack->is_big = needs_big_offsets(encoding, &plan, stack->page_count);
    wpx_tiff tiff;
    wpx_status status =
        wpx_tiff_create(&tiff, needs_big_offsets(encoding, &plan, 1), stack->is_big_endian);
    if (status == WPX_OK)
        status = compress_strips(&tiff, encoding, &plan);
    if (status == WPX_OK)
        status = send_page(&tiff, stream, encoding, &plan);
    wpx_tiff_close(&tiff);
    return status;
}
