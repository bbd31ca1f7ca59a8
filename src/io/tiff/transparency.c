/* GDAL's ways to say that pixels are missing, and what a float alpha calls opaque. */
#include <math.h>

#include "io/common/mask.h"
#include "io/metadata/metadata.h"
#include "io/metadata/tags.h"
#include "io/tiff/page.h"

#define KEY_ITEM "\"NODATA_VALUES\""
#define ROUNDING 1e-5
#define OVERSHOOT 2 /* what a filter may leave of an opaque 1.0 */

bool wpx_tiff_nodata(const wpx_decoding *decoding, double *nodata) {
    char *end = NULL;
    *nodata = wpx_parse_decimal(decoding->nodata, &end);
    return end != decoding->nodata;
}

/* Reads NODATA_VALUES, which GDAL heeds only if it has a number for each band. */
static bool read_key(const wpx_tiff *tiff, const wpx_tiff_page *page, double key[4]) {
    wpx_bytes xml = wpx_find_entry(&tiff->directory, WPX_TAG_GDAL_METADATA).values;
    char item[256];
    if (page->samples > 4 || !wpx_copy_text_after(xml, KEY_ITEM, item, sizeof item))
        return false;
    char *rest = strchr(item, '>');
    for (int c = 0; rest && c < page->samples; c++) {
        char *number = rest + 1;
        key[c] = wpx_parse_decimal(number, &rest);
        if (rest == number || !*rest || !wpx_fit_nodata(&key[c], page->type))
            return false;
    }
    return rest && rest[strspn(rest, " ")] == '<';
}

wpx_status wpx_tiff_mask_marks(const wpx_tiff *tiff, const wpx_tiff_page *page,
                               const wpx_image *stored, wpx_decoding *decoding) {
    wpx_source *source = &decoding->source;
    double key[4] = {0};
    if (read_key(tiff, page, key)) {
        source->has_colour_key = page->type != WPX_TYPE_F32 && page->colours == WPX_TIFF_PLAIN &&
                                 !page->extra && !decoding->mask.data;
        uint16_t numbers[3] = {0};
        for (int c = 0; c < 3 && source->has_colour_key; c++)
            numbers[c] = (uint16_t)key[c];
        wpx_add_bytes(&decoding->items, WPX_ITEM_COLOUR_KEY,
                      (wpx_bytes){(const uint8_t *)numbers, sizeof numbers});
        WPX_TRY(wpx_mask_key(decoding, stored, key, page->samples));
    }
    /* Where the colours are computed, no loaded sample can be the mark. */
    bool is_indexed = page->colours == WPX_TIFF_PALETTE && page->extra && !source->is_raw;
    if (!(is_indexed || page->colours == WPX_TIFF_CMYK || page->premultiplied) ||
        !wpx_tiff_nodata(decoding, key) || !wpx_fit_nodata(key, page->type))
        return WPX_OK;
    if (page->samples > 4)
        return WPX_FAIL(
            WPX_ERROR_FILE,
            "CMYK with both a fifth channel and nodata is not supported: convert it to RGB");
    key[1] = key[2] = key[3] = key[0];
    return wpx_mask_key(decoding, stored, key, page->samples - page->extra);
}

/* No tag says what is opaque. GDAL writes 32767 in 16-bit integers and otherwise 255, whatever the
 * type, and other programs write 1.0 or the type's largest number. */
static const double usual_opaques[] = {UINT8_MAX, INT16_MAX, UINT16_MAX};

#define USUAL_OPAQUES (sizeof usual_opaques / sizeof *usual_opaques)

static double opaque_of_integers(const wpx_tiff_page *page, float most) {
    double largest = (float)(ldexp(1, page->bits - (page->sample_format == SAMPLEFORMAT_INT)) - 1);
    if (page->premultiplied || (most <= 0 && largest <= INT16_MAX))
        return largest;
    for (size_t i = 0; i < USUAL_OPAQUES; i++)
        if (most <= usual_opaques[i])
            return most == 1 ? 1 : fmin(usual_opaques[i], largest);
    return largest;
}

/* Any array of floats may be saved with its last channel called alpha, and must load as it was.
 * So outside a map, only alpha that reaches one of those numbers is taken to be on its scale. */
static double opaque_of_floats(const wpx_tiff *tiff, float most) {
    bool is_map = wpx_find_entry(&tiff->directory, WPX_TAG_GEO_KEYS).tag ||
                  wpx_find_entry(&tiff->directory, WPX_TAG_TIE_POINTS).tag ||
                  wpx_find_entry(&tiff->directory, WPX_TAG_MATRIX).tag;
    for (size_t i = 0; i < USUAL_OPAQUES && (most > OVERSHOOT || most == 0); i++) {
        double excess = most / usual_opaques[i] - 1;
        if (excess < ROUNDING && (is_map || excess > -ROUNDING))
            return usual_opaques[i];
    }
    return 1;
}

double wpx_tiff_scale_alpha(const wpx_tiff *tiff, const wpx_tiff_page *page,
                            const wpx_image *stored) {
    bool is_float = page->sample_format == SAMPLEFORMAT_IEEEFP;
    float *samples = stored->data;
    size_t count = (size_t)page->width * page->height * page->samples;
    if (!page->alpha)
        return is_float ? 0 : opaque_of_integers(page, 0); /* for a mask */
    float most = 0;
    for (size_t i = page->samples - 1; i < count; i += page->samples)
        most = samples[i] > most && isfinite(samples[i]) ? samples[i] : most;
    double opaque = is_float ? opaque_of_floats(tiff, most) : opaque_of_integers(page, most);
    for (size_t i = page->samples - 1; i < count && opaque != 1; i += page->samples)
        samples[i] = (float)(samples[i] / opaque);
    return opaque;
}
