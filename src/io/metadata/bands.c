/* GDAL's XML, with each band's name, scale, offset and other details. */
#include "io/metadata/parts.h"
#include "io/metadata/xml.h"

#define START "<GDALMetadata>"
#define END "</GDALMetadata>"

/* What a filter takes, if not one band. */
enum {
    NO_BAND = -1,
    ALL_BANDS = -2
};

typedef struct band_filter {
    wpx_xml_filter base;
    wpx_encoding *encoding;
    int32_t band;
    char channel[2]; /* the band's place in the output */
    bool has_other_numbers;
    bool has_item;
} band_filter;

static bool is_wanted(const band_filter *filter, const char *sample) {
    return filter->band == ALL_BANDS ||
           (*sample ? wpx_parse_decimal(sample, NULL) : NO_BAND) == filter->band;
}

static bool keeps_item(wpx_xml_filter *base, wpx_xml_name element, const char **attributes) {
    band_filter *filter = (band_filter *)base;
    wpx_encoding *encoding = filter->encoding;
    if (wpx_xml_is_listed("GDALMetadata ", element.local))
        return true;
    const char *sample = wpx_xml_attribute(attributes, "sample");
    wpx_bytes role = wpx_text_bytes(wpx_xml_attribute(attributes, "role"));
    wpx_bytes name = wpx_text_bytes(wpx_xml_attribute(attributes, "name"));
    bool is_scale = wpx_xml_is_listed("scale offset unittype ", role) ||
                    wpx_xml_is_listed("scale_factor add_offset units ", name);
    bool is_mark = wpx_xml_is_listed("_FillValue ", name);
    bool is_colour = wpx_xml_is_listed("colorinterp ", role);
    /* The key was loaded as alpha, and GDAL computes statistics again. */
    if (wpx_xml_is_listed("NODATA_VALUES ", name)) {
        bool is_keyed = encoding->storage == WPX_STORE_KEYED && filter->band < 0;
        filter->has_item |= is_keyed;
        encoding->losses |= encoding->storage == WPX_STORE_KEYED ? 0 : WPX_LOSS_MASKS;
        return is_keyed;
    }
    if (wpx_contains(name, "STATISTICS_") &&
        (encoding->params.changes || wpx_pixels_moved(encoding)))
        return false;
    if (!is_wanted(filter, sample) ||
        (!is_scale && !is_mark && !is_colour && !wpx_xml_is_listed("description ", role) &&
         !wpx_keeps_all(encoding)))
        return false;
    bool is_misplaced = (encoding->params.changes & WPX_CHANGE_REORDERED) &&
                        (is_colour || (filter->band == ALL_BANDS && (*sample || is_mark)));
    if (wpx_output_holds(encoding, WPX_HOLDS_TAGS) && !is_misplaced &&
        !((is_scale || is_mark) && filter->has_other_numbers)) {
        filter->has_item = true;
        return true;
    }
    encoding->losses |= is_scale  ? WPX_LOSS_SCALE
                        : is_mark ? WPX_LOSS_NODATA
                                  : WPX_LOSS_BAND_DETAILS;
    return false;
}

static const char *renumber(wpx_xml_filter *base, wpx_xml_name name, const char *value) {
    band_filter *filter = (band_filter *)base;
    return filter->band >= 0 && wpx_xml_is_listed("sample ", name.local) ? filter->channel : value;
}

/* Appends the items that the filter keeps, without the root. */
static void copy_items(band_filter *filter, wpx_item tag, wpx_buffer *items) {
    wpx_buffer text = {0};
    filter->base = (wpx_xml_filter){.keeps_element = keeps_item, .rewrite_attribute = renumber};
    if (tag.bytes.data && !wpx_filter_xml(wpx_tag_text(tag), &filter->base, &text))
        filter->encoding->losses |=
            wpx_contains(tag.bytes, "scale") ? WPX_LOSS_SCALE : WPX_LOSS_DAMAGED;
    else if (filter->has_item && wpx_after(wpx_bytes_of(&text), START, strlen(START)).data)
        wpx_append(items, text.data + strlen(START), text.size - strlen(START END));
    wpx_release_part(&text, items);
}

static uint32_t scaled_maxval(const wpx_source *source) {
    return source->is_raw || source->maxval == wpx_white_of(source->pixel_format) ? 0
                                                                                  : source->maxval;
}

static void copy_band(wpx_encoding *encoding, int32_t channel, wpx_buffer *items) {
    wpx_band_source band = encoding->params.bands[channel];
    wpx_source source;
    wpx_bytes own;
    if (!band.info || wpx_open_record(band.info, &source, &own) != WPX_OK)
        return;
    band_filter filter = {.encoding = encoding,
                          .band = band.channel,
                          .channel = {(char)('0' + channel)},
                          .has_other_numbers =
                              wpx_numbers_change(encoding) ||
                              scaled_maxval(&source) != scaled_maxval(&encoding->source)};
    copy_items(&filter, wpx_find_item(own, WPX_ITEM_TAG, WPX_TAG_GDAL_METADATA), items);
}

void wpx_keep_band_metadata(wpx_encoding *encoding) {
    wpx_item tag = wpx_source_tag(encoding, WPX_TAG_GDAL_METADATA);
    bool has_bands = encoding->params.bands;
    if (!tag.bytes.data && !has_bands)
        return;
    band_filter filter = {.encoding = encoding,
                          .band = has_bands ? NO_BAND : ALL_BANDS,
                          .has_other_numbers = wpx_numbers_change(encoding)};
    wpx_buffer text = {0};
    wpx_append_text(&text, START);
    copy_items(&filter, tag, &text);
    for (int32_t c = 0; has_bands && c < wpx_format_channels(encoding->image.format); c++)
        copy_band(encoding, c, &text);
    wpx_append_text(&text, END);
    if (!has_bands && filter.has_item && !filter.base.has_changed && !wpx_contains(tag.bytes, "<!"))
        wpx_add_item(&encoding->kept, tag);
    else if (text.size > strlen(START END))
        wpx_add_text_tag(&encoding->kept, WPX_TAG_GDAL_METADATA, wpx_bytes_of(&text));
    wpx_release_part(&text, &encoding->kept);
}
