#include "io/common/palette.h"

static bool has_alpha(wpx_item palette) {
    return palette.type == 4 || palette.type == 8;
}

int32_t wpx_find_clear_index(wpx_item palette) {
    unsigned size = palette.type / 4;
    for (size_t i = 0; has_alpha(palette) && i < palette.bytes.size / palette.type; i++)
        if (wpx_number_at(palette.bytes, (4 * i + 3) * size, size, false) == 0)
            return (int32_t)i;
    return -1;
}

int32_t wpx_transparent_index(const wpx_file_info *info) {
    wpx_source source;
    wpx_bytes items;
    if (!info || wpx_open_record(info, &source, &items) != WPX_OK)
        return 0;
    int32_t index = wpx_find_clear_index(wpx_find_item(items, WPX_ITEM_PALETTE, 0));
    return index < 0 ? 0 : index;
}

/* A TIFF's palette has no alpha. Only GDAL takes a nodata index for that, so none is made up. */
bool wpx_holds_palette(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    wpx_item palette = wpx_find_item(encoding->source_items, WPX_ITEM_PALETTE, 0);
    if (!source->has_palette || (source->losses & WPX_LOSS_PALETTE) || palette.type < 3 ||
        source->bits == 0 || source->bits > 16)
        return false;
    if (encoding->writer->holds & WPX_HOLDS_CHUNKS)
        return source->bits <= 8 && palette.type <= 4;
    return (encoding->writer->holds & WPX_HOLDS_TAGS) &&
           (!has_alpha(palette) || source->has_clear_index);
}
