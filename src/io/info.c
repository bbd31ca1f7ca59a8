#include "io/info.h"

#include <stdlib.h>
#include <tiff.h>

#include "base/error.h"
#include "io/common/signatures.h"
#include "io/metadata/metadata.h"

static bool has_integers_as_floats(const wpx_source *source) {
    return wpx_format_type(source->pixel_format) == WPX_TYPE_F32 &&
           (source->sample_format == SAMPLEFORMAT_INT ||
            source->sample_format == SAMPLEFORMAT_UINT);
}

/* One block, so that one free releases it: the info, the source, and the items. */
wpx_status wpx_make_info(const wpx_source *source, wpx_buffer *items, wpx_file_info **info) {
    size_t size = items->size;
    size_t start = sizeof **info + sizeof *source;
    wpx_extend(items, start);
    WPX_TRY(wpx_check_buffer(items));
    uint8_t *block = items->data;
    *items = (wpx_buffer){0};
    memmove(block + start, block, size);
    uint8_t *record = memcpy(block + sizeof **info, source, sizeof *source);
    memcpy(record, WPX_RECORD_SIGNATURE, sizeof WPX_RECORD_SIGNATURE);
    wpx_bytes list = {block + start, size};
    wpx_bytes profile = wpx_find_item(list, WPX_ITEM_PROFILE, 0).bytes;
    *info = (wpx_file_info *)block;
    **info = (wpx_file_info){.format = wpx_format_named(source->format),
                             .profile = profile.data,
                             .profile_bytes = profile.size,
                             .page_count = source->page_count,
                             .has_unread_pictures = source->has_unread_pictures != 0,
                             .has_alpha = source->has_alpha != 0,
                             .has_nodata = source->has_nodata != 0,
                             .nodata = source->nodata,
                             .maxval = (int32_t)source->maxval,
                             .has_colour_space = source->has_colour_space != 0,
                             .record = record,
                             .record_bytes = sizeof *source + size,
                             .has_palette = source->has_palette != 0,
                             .is_georeferenced = source->has_map_sidecar || wpx_has_geo_tags(list),
                             .alpha_divisor =
                                 source->has_alpha && source->opaque > 1 ? source->opaque : 0,
                             .has_lut = source->has_palette && wpx_is_imagej(list),
                             .has_integers_as_floats = has_integers_as_floats(source)};
    return WPX_OK;
}

wpx_status wpx_file_info_from_record(const void *record, uint64_t bytes, wpx_file_info **info) {
    if (!info)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "info is NULL");
    *info = NULL;
    wpx_source source;
    wpx_bytes items;
    WPX_TRY(wpx_open_record(&(wpx_file_info){.record = record, .record_bytes = bytes}, &source,
                            &items));
    wpx_buffer copy = {0};
    wpx_append(&copy, items.data, items.size);
    wpx_status status = wpx_make_info(&source, &copy, info);
    free(copy.data);
    return status;
}
