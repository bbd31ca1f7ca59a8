/* How ImageJ displays a stack: a LUT for all of it, or a LUT and a range for each channel. */
#include "io/metadata/metadata.h"
#include "io/metadata/parts.h"

#define RANGES 0x72616e67 /* "rang" */
#define LUTS 0x6c757473   /* "luts" */

bool wpx_is_imagej(wpx_bytes items) {
    wpx_item description = wpx_find_item(items, WPX_ITEM_TAG, TIFFTAG_IMAGEDESCRIPTION);
    return wpx_after(wpx_tag_text(description), "ImageJ=", strlen("ImageJ=")).data;
}

/* One tag holds blocks, and another their sizes. The first block is a signature, and then a type
 * and a count for each run of the others. All are in the file's byte order. */
typedef struct blocks {
    wpx_buffer header;
    wpx_buffer sizes; /* of those after the header */
    wpx_buffer data;
} blocks;

static size_t size_at(wpx_bytes sizes, size_t index) {
    return wpx_number_at(sizes, 4 * index, 4, WPX_HOST_IS_BIG_ENDIAN);
}

static void copy_block(wpx_bytes block, uint64_t type, bool big_endian, blocks *kept) {
    unsigned size = type == RANGES ? sizeof(double) : 1;
    wpx_append_number(&kept->sizes, block.size / size * size, 4, WPX_HOST_IS_BIG_ENDIAN);
    for (size_t at = 0; at + size <= block.size; at += size)
        wpx_append_number(&kept->data, wpx_number_at(block, at, size, big_endian), size, false);
}

/* Leaves out labels, notes, selections and overlays. The output is little-endian. */
static void pick_blocks(wpx_encoding *encoding, bool has_same_channels, blocks *kept) {
    wpx_bytes sizes = wpx_source_tag(encoding, WPX_TAG_IMAGEJ_SIZES).bytes;
    wpx_bytes data = wpx_source_tag(encoding, WPX_TAG_IMAGEJ_BLOCKS).bytes;
    bool big_endian = encoding->source.is_big_endian;
    wpx_bytes header = wpx_slice(data, 0, size_at(sizes, 0));
    size_t offset = header.size;
    size_t index = 1;
    for (size_t at = 4; at + 8 <= header.size; at += 8) {
        uint64_t type = wpx_number_at(header, at, 4, big_endian);
        uint64_t count = wpx_number_at(header, at + 4, 4, big_endian);
        bool is_kept = has_same_channels &&
                       (type == LUTS || (type == RANGES && !wpx_numbers_change(encoding)));
        if (count > sizes.size / 4 - index)
            return;
        encoding->losses |= !is_kept && (type == LUTS || type == RANGES) ? WPX_LOSS_DISPLAY : 0;
        if (is_kept)
            wpx_append_number(&kept->header, count << 32 | type, 8, false);
        for (; count > 0; count--, offset += size_at(sizes, index++))
            if (is_kept)
                copy_block(wpx_slice(data, offset, size_at(sizes, index)), type, big_endian, kept);
    }
}

static void add_blocks(wpx_buffer *items, const blocks *kept) {
    wpx_buffer tag = {0};
    wpx_append_number(&tag, 4 + kept->header.size, 4, WPX_HOST_IS_BIG_ENDIAN);
    wpx_append(&tag, kept->sizes.data, kept->sizes.size);
    wpx_add_tag(items, WPX_TAG_IMAGEJ_SIZES, TIFF_LONG, tag.data, tag.size);
    tag.size = 0;
    wpx_append_text(&tag, "JIJI");
    wpx_append(&tag, kept->header.data, kept->header.size);
    wpx_append(&tag, kept->data.data, kept->data.size);
    wpx_add_tag(items, WPX_TAG_IMAGEJ_BLOCKS, TIFF_BYTE, tag.data, tag.size);
    wpx_release_part(&tag, items);
}

void wpx_keep_imagej_display(wpx_encoding *encoding, bool has_all_pages) {
    bool is_tiff = wpx_output_holds(encoding, WPX_HOLDS_TAGS);
    wpx_item lut = wpx_source_tag(encoding, TIFFTAG_COLORMAP);
    if (lut.bytes.data && !encoding->source.has_palette) {
        if (is_tiff && wpx_format_channels(encoding->image.format) == 1)
            wpx_add_item(&encoding->kept, lut);
        else
            encoding->losses |= WPX_LOSS_DISPLAY;
    }
    /* With all the metadata, the two tags pass as they are. */
    if (wpx_keeps_all(encoding))
        return;
    blocks kept = {0};
    pick_blocks(encoding, is_tiff && has_all_pages, &kept);
    if (kept.header.size)
        add_blocks(&encoding->kept, &kept);
    wpx_release_part(&kept.header, &encoding->kept);
    wpx_release_part(&kept.sizes, &encoding->kept);
    wpx_release_part(&kept.data, &encoding->kept);
}
