/* GDAL's tag for the nodata value. */
#include <math.h>

#include "io/common/codec.h"
#include "io/metadata/metadata.h"
#include "io/metadata/parts.h"

bool wpx_fit_nodata(double *nodata, wpx_type type) {
    if (type == WPX_TYPE_F32) {
        *nodata = (float)*nodata;
        return true;
    }
    return *nodata >= 0 && *nodata <= wpx_white_of(wpx_format_make(type, 1)) &&
           *nodata == floor(*nodata);
}

void wpx_read_nodata(wpx_decoding *decoding) {
    wpx_source *source = &decoding->source;
    const char *text = decoding->nodata;
    char *end = NULL;
    double nodata = wpx_parse_decimal(text, &end);
    bool are_colours_computed = (source->has_palette && !source->is_raw) ||
                                (source->losses & (WPX_LOSS_CMYK | WPX_LOSS_PREMULTIPLIED));
    if (end == text || are_colours_computed ||
        !wpx_fit_nodata(&nodata, wpx_format_type(decoding->image.format)) ||
        (source->maxval && nodata > source->maxval))
        return;
    if (source->is_min_white)
        nodata = source->maxval - nodata;
    if (source->maxval && !source->is_raw)
        nodata =
            wpx_rescale((uint32_t)nodata, source->maxval, wpx_white_of(decoding->image.format));
    source->has_nodata = true;
    source->nodata = nodata;
}

static void keep_number(wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    double nodata = encoding->nodata;
    if (encoding->storage == WPX_STORE_MAXVAL) {
        nodata = wpx_stored_number(source, (uint32_t)nodata);
        nodata = source->is_min_white ? source->maxval - nodata : nodata;
    }
    wpx_buffer text = {0};
    wpx_append_format(&text, "%.17g", isnan(nodata) ? fabs(nodata) : nodata);
    wpx_add_text_tag(&encoding->kept, WPX_TAG_GDAL_NODATA, wpx_bytes_of(&text));
    wpx_release_part(&text, &encoding->kept);
}

/* The source's own text is exact also where its number was rounded, or is a palette's index. */
void wpx_keep_nodata(wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    wpx_item own = wpx_source_tag(encoding, WPX_TAG_GDAL_NODATA);
    bool is_tiff = wpx_output_holds(encoding, WPX_HOLDS_TAGS);
    bool was_rounded = source->is_rounded && encoding->storage != WPX_STORE_WORDS;
    bool is_own = encoding->has_nodata
                      ? source->has_nodata && (encoding->nodata == source->nodata ||
                                               (isnan(encoding->nodata) && isnan(source->nodata)))
                      : !(encoding->params.changes & WPX_CHANGE_UNMARKED);
    bool is_computed = source->losses & (WPX_LOSS_CMYK | WPX_LOSS_PREMULTIPLIED);
    /* Such a mark was loaded as alpha, which a TIFF's palette gives back as its index. */
    if (source->has_clear_index && encoding->storage == WPX_STORE_INDICES && !is_tiff)
        return;
    if (!encoding->has_nodata && (is_computed || (source->has_palette && !source->is_raw)))
        return;
    if (is_tiff && own.bytes.data && is_own && !was_rounded && !is_computed &&
        !wpx_numbers_change(encoding))
        wpx_add_item(&encoding->kept, own);
    else if (is_tiff && encoding->has_nodata)
        keep_number(encoding);
    else if (encoding->has_nodata || (own.bytes.data && is_own))
        encoding->losses |= WPX_LOSS_NODATA;
}
