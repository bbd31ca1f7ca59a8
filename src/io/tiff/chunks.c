/* Checks and decodes a page's chunks: its strips or its tiles. */
#include <inttypes.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/error.h"
#include "io/tiff/page.h"
#include "io/tiff/words.h"

/* Writers choose a tile's size without looking at the picture's, but never one beyond this. */
#define MAX_SPARE_TILE_PIXELS (UINT64_C(1) << 24)

typedef struct chunk_grid {
    wpx_tiff *tiff;
    const wpx_tiff_page *page;
    bool tiled;
    uint32_t width; /* of a chunk */
    uint32_t height;
    uint32_t across;
    uint32_t per_plane;
    uint32_t count;
    uint64_t row_bytes; /* of a row of blocks */
    uint8_t *originals; /* takes the samples before they are rounded, or is NULL */
    bool may_be_sparse;
    double nodata; /* of the chunks that a sparse file leaves out */
} chunk_grid;

/* The part of the picture that a chunk covers, and where it is in the file. */
typedef struct chunk {
    uint32_t index;
    uint32_t plane;
    uint32_t x, y, width, height;
    uint64_t offset;
    uint64_t stored_bytes;
    uint64_t decoded_bytes;
} chunk;

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

static uint32_t least(uint64_t a, uint32_t b) {
    return a < b ? (uint32_t)a : b;
}

static bool is_subsampled(const wpx_tiff_page *page) {
    return page->block_width * page->block_height > 1;
}

static bool is_deflated(const wpx_tiff_page *page) {
    return page->compression == COMPRESSION_ADOBE_DEFLATE ||
           page->compression == COMPRESSION_DEFLATE;
}

static uint64_t bytes_of_rows(const chunk_grid *grid, uint32_t rows) {
    return divide_up(rows, grid->page->block_height) * grid->row_bytes;
}

/* libtiff pads a list that is too short with zeros, which would pass for chunks left out. */
static bool lists_every_chunk(const chunk_grid *grid, uint16_t tag) {
    wpx_entry list = wpx_find_entry(&grid->tiff->directory, tag);
    return list.values.data &&
           list.values.size >= (uint64_t)grid->count * wpx_type_bytes(list.type);
}

static wpx_status measure_grid(wpx_tiff *tiff, const wpx_tiff_page *page, chunk_grid *grid) {
    *grid = (chunk_grid){
        .tiff = tiff, .page = page, .tiled = TIFFIsTiled(tiff->lib), .width = page->width};
    if (grid->tiled) {
        TIFFGetField(tiff->lib, TIFFTAG_TILEWIDTH, &grid->width);
        TIFFGetField(tiff->lib, TIFFTAG_TILELENGTH, &grid->height);
    } else {
        TIFFGetFieldDefaulted(tiff->lib, TIFFTAG_ROWSPERSTRIP, &grid->height);
    }
    uint64_t pixels = (uint64_t)grid->width * grid->height;
    uint64_t most = 4 * (uint64_t)page->width * page->height + MAX_SPARE_TILE_PIXELS;
    if (pixels == 0 || (grid->tiled && pixels > most))
        return WPX_FAIL(WPX_ERROR_FILE, "the header gives tiles of %ux%u to a picture of %ux%u",
                        grid->width, grid->height, page->width, page->height);
    grid->across = (uint32_t)divide_up(page->width, grid->width);
    uint64_t per_plane = grid->across * divide_up(page->height, grid->height);
    grid->per_plane = (uint32_t)per_plane;
    grid->count = grid->tiled ? TIFFNumberOfTiles(tiff->lib) : TIFFNumberOfStrips(tiff->lib);
    uint64_t samples = (uint64_t)grid->width * (page->planar ? 1 : page->samples);
    if (is_subsampled(page))
        samples = divide_up(grid->width, page->block_width) *
                  (page->block_width * page->block_height + 2);
    grid->row_bytes = divide_up(samples * page->bits, 8);
    if (grid->count != per_plane * (page->planar ? page->samples : 1))
        return WPX_FAIL(WPX_ERROR_FILE, "cannot decode TIFF: its strips or tiles do not cover it");
    grid->may_be_sparse =
        lists_every_chunk(grid, grid->tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS) &&
        lists_every_chunk(grid, grid->tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS) &&
        page->colours != WPX_TIFF_YCBCR;
    return WPX_OK;
}

static chunk find_chunk(const chunk_grid *grid, uint32_t index) {
    uint32_t place = index % grid->per_plane;
    chunk part = {.index = index,
                  .plane = index / grid->per_plane,
                  .x = place % grid->across * grid->width,
                  .y = place / grid->across * grid->height,
                  .offset = TIFFGetStrileOffset(grid->tiff->lib, index),
                  .stored_bytes = TIFFGetStrileByteCount(grid->tiff->lib, index)};
    part.width = least(grid->page->width - part.x, grid->width);
    part.height = least(grid->page->height - part.y, grid->height);
    part.decoded_bytes = bytes_of_rows(grid, grid->tiled ? grid->height : part.height);
    /* Some writers count a whole last strip, though they store only the picture's rows. */
    if (grid->page->compression == COMPRESSION_NONE && part.stored_bytes > part.decoded_bytes)
        part.stored_bytes = part.decoded_bytes;
    return part;
}

/* GDAL may leave out a chunk that is all nodata, or all 0 where there is no such value. */
static bool is_left_out(const chunk_grid *grid, const chunk *part) {
    return grid->may_be_sparse && part->offset == 0 && part->stored_bytes == 0;
}

static void fill_left_out(const chunk_grid *grid, const chunk *part, uint8_t *decoded) {
    unsigned bits = grid->page->bits;
    uint8_t word[8];
    wpx_tiff_nearest_word((bits + 7) / 8 * 8, grid->page->sample_format, grid->nodata, word);
    uint64_t number =
        wpx_number_at((wpx_bytes){word, sizeof word}, 0, (bits + 7) / 8, WPX_HOST_IS_BIG_ENDIAN);
    for (uint64_t i = 0; i < grid->row_bytes; i++) {
        decoded[i] = bits % 8 ? 0 : word[i % (bits / 8)];
        for (uint64_t bit = 8 * i; bits % 8 && bit < 8 * i + 8; bit++)
            decoded[i] = (uint8_t)(decoded[i] << 1 | (number >> (bits - 1 - bit % bits) & 1));
    }
    for (uint64_t at = grid->row_bytes; at < part->decoded_bytes; at += grid->row_bytes)
        memcpy(decoded + at, decoded, grid->row_bytes);
}

static wpx_status refuse_chunk(const chunk_grid *grid, const chunk *part, const char *fault) {
    return WPX_FAIL(WPX_ERROR_FILE, "cannot decode TIFF: %s %u %s", grid->tiled ? "tile" : "strip",
                    part->index, fault);
}

/* The most bytes that one stored byte can stand for. */
static uint64_t best_ratio(const wpx_tiff_page *page) {
    switch (page->compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_LZW:
        return 4096;
    default:
        return is_deflated(page) ? WPX_MAX_DEFLATE_RATIO : UINT64_MAX;
    }
}

/* Sees that the file can hold all the pixels, before any memory is spent on them. */
static wpx_status check_chunks(const chunk_grid *grid) {
    size_t size = grid->tiff->file.size;
    uint64_t total = 0;
    for (uint32_t i = 0; i < grid->count; i++) {
        chunk part = find_chunk(grid, i);
        WPX_TRY(wpx_tiff_check(grid->tiff, true));
        if (is_left_out(grid, &part))
            continue;
        if (part.offset == 0 || part.stored_bytes == 0)
            return refuse_chunk(grid, &part, "is missing");
        total += grid->page->compression == COMPRESSION_NONE ? part.decoded_bytes : 0;
        if (part.offset > size || part.stored_bytes > size - part.offset || total > size)
            return WPX_FAIL(WPX_ERROR_FILE,
                            "cannot decode TIFF: " WPX_TRUNCATED
                            ": %zu bytes do not hold its %ux%u pixels",
                            size, grid->page->width, grid->page->height);
        if (part.decoded_bytes / best_ratio(grid->page) > part.stored_bytes)
            return refuse_chunk(grid, &part, "is too short for its pixels");
    }
    return WPX_OK;
}

/* libtiff stops inflating when it has enough bytes. So it misses the checksum of a stream that
 * damage has lengthened. */
static wpx_status check_deflated(const chunk_grid *grid, const chunk *part) {
    uint8_t discarded[1 << 15];
    uint8_t input[1 << 12];
    uint16_t fill_order = FILLORDER_MSB2LSB;
    TIFFGetField(grid->tiff->lib, TIFFTAG_FILLORDER, &fill_order);
    z_stream stream = {0};
    uint64_t most = bytes_of_rows(grid, grid->height);
    int result = inflateInit(&stream);
    while (result == Z_OK && stream.total_out <= most) {
        stream.avail_in = least(part->stored_bytes - stream.total_in, sizeof input);
        stream.next_in =
            memcpy(input, grid->tiff->file.data + part->offset + stream.total_in, stream.avail_in);
        if (fill_order == FILLORDER_LSB2MSB)
            TIFFReverseBits(input, stream.avail_in);
        stream.next_out = discarded;
        stream.avail_out = sizeof discarded;
        result = inflate(&stream, Z_NO_FLUSH);
    }
    uint64_t length = stream.total_out;
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for zlib");
    if (result != Z_STREAM_END || length > most)
        return refuse_chunk(grid, part, "is damaged");
    /* Asked for a part of a padded last strip, libdeflate leaves the end of that part unwritten. */
    if (length > part->decoded_bytes)
        TIFFSetField(grid->tiff->lib, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
    return WPX_OK;
}

static wpx_status decode_chunk(const chunk_grid *grid, const chunk *part, uint8_t *decoded) {
    if (is_left_out(grid, part)) {
        fill_left_out(grid, part, decoded);
        return WPX_OK;
    }
    if (is_deflated(grid->page))
        WPX_TRY(check_deflated(grid, part));
    tmsize_t size = (tmsize_t)part->decoded_bytes;
    tmsize_t got = (grid->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
        grid->tiff->lib, part->index, decoded, size);
    return wpx_tiff_check(grid->tiff, got == size);
}

static void keep_originals(const chunk_grid *grid, const uint8_t *src, size_t count, size_t first,
                           size_t step) {
    size_t size = grid->page->bits / 8;
    for (size_t i = 0; i < count; i++)
        memcpy(grid->originals + (first + i * step) * size, src + i * size, size);
}

/* Returns whether any sample was rounded. */
static bool place_chunk(const chunk_grid *grid, const chunk *part, const uint8_t *decoded,
                        const wpx_image *stored) {
    const wpx_tiff_page *page = grid->page;
    size_t first = (size_t)part->x * page->samples + part->plane;
    size_t step = page->planar ? page->samples : 1;
    size_t count = (size_t)part->width * page->samples / step;
    size_t sample_bytes = (size_t)wpx_format_pixel_bytes(wpx_format_make(page->type, 1));
    bool rounded = false;
    for (uint32_t y = 0; y < part->height; y++) {
        const uint8_t *src = decoded + y / page->block_height * grid->row_bytes;
        uint8_t *dst = wpx_file_row(stored, part->y + y) + first * sample_bytes;
        if (is_subsampled(page))
            wpx_tiff_unpack_blocks(page, src, y % page->block_height, part->width, dst);
        else
            rounded |= wpx_tiff_unpack(page, src, count, dst, step);
        if (grid->originals)
            keep_originals(grid, src, count,
                           (size_t)(part->y + y) * page->width * page->samples + first, step);
    }
    return rounded;
}

/* Without a `buffer`, the chunks are decoded straight into their rows. */
static wpx_status decode_chunks(const chunk_grid *grid, uint8_t *buffer, const wpx_image *stored,
                                wpx_source *source) {
    grid->tiff->in_pixels = true;
    for (uint32_t i = 0; i < grid->count; i++) {
        chunk part = find_chunk(grid, i);
        WPX_TRY(decode_chunk(grid, &part, buffer ? buffer : wpx_file_row(stored, part.y)));
        if (buffer)
            source->is_rounded |= place_chunk(grid, &part, buffer, stored);
    }
    return WPX_OK;
}

/* The exact numbers stay in the items only if any was rounded. */
static wpx_status decode_and_unpack(chunk_grid *grid, uint8_t *buffer, const wpx_image *stored,
                                    wpx_decoding *decoding) {
    const wpx_tiff_page *page = grid->page;
    size_t size_before = decoding->items.size;
    if (decoding->wants_info && page->bits >= 32 && !wpx_tiff_is_native(page))
        grid->originals =
            wpx_reserve_item(&decoding->items, WPX_ITEM_SAMPLES, 0, 0,
                             (size_t)page->width * page->height * page->samples * page->bits / 8);
    WPX_TRY(wpx_check_buffer(&decoding->items));
    WPX_TRY(decode_chunks(grid, buffer, stored, &decoding->source));
    if (decoding->source.is_rounded)
        wpx_add_notice("%u-bit samples were rounded to the nearest 32-bit float, and stay exact "
                       "only in a plain copy to TIFF",
                       page->bits);
    else
        decoding->items.size = size_before;
    return WPX_OK;
}

/* Without a nodata value, a sparse file looks the same as one whose writing was interrupted. */
static void note_left_out(const chunk_grid *grid) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < grid->count; i++) {
        chunk part = find_chunk(grid, i);
        count += is_left_out(grid, &part);
    }
    if (count)
        wpx_add_notice("the file leaves out %u of its %u %s, which were read as 0", count,
                       grid->count, grid->tiled ? "tiles" : "strips");
}

wpx_status wpx_tiff_read_chunks(wpx_tiff *tiff, const wpx_tiff_page *page, wpx_image *stored,
                                wpx_decoding *decoding) {
    chunk_grid grid;
    WPX_TRY(measure_grid(tiff, page, &grid));
    WPX_TRY(check_chunks(&grid));
    if (!wpx_tiff_nodata(decoding, &grid.nodata))
        note_left_out(&grid);
    int32_t channels = page->samples <= 4 ? page->samples : 1;
    WPX_TRY(wpx_image_alloc(NULL, stored, (int64_t)page->width * page->samples / channels,
                            page->height, wpx_format_make(page->type, channels), WPX_MEMORY_HOST));
    if (!grid.tiled && !page->planar && !is_subsampled(page) && wpx_tiff_is_native(page))
        return decode_chunks(&grid, NULL, stored, &decoding->source);
    uint64_t size = find_chunk(&grid, 0).decoded_bytes;
    uint8_t *buffer = calloc(size, 1);
    if (!buffer)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY,
                        "out of memory for a strip or tile of %" PRIu64 " bytes", size);
    wpx_status status = decode_and_unpack(&grid, buffer, stored, decoding);
    free(buffer);
    return status;
}
