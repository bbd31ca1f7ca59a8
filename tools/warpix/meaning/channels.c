/* How alpha and nodata follow the channels through a reorder, a split, a merge and a fill. */
#include <ctype.h>

#include "common/failure.h"
#include "meaning/steps.h"

const char *meaning_letters(wpx_format format) {
    static const char *const letters[] = {"y", "ya", "rgb", "rgba"};
    return letters[wpx_format_channels(format) - 1];
}

/* Whether a letter of a reorder names one of the source's channels, other than alpha. */
static bool names_band(meant_image source, char letter) {
    return memchr(meaning_letters(source.image->format), letter, (size_t)bands_of(source)) != NULL;
}

void follow_letters(const meaning_call *call, const wpx_step *step, char to[5]) {
    meant_image source = *call->src;
    meaning *stated = &call->dst->meaning;
    wpx_any_params params = *(const wpx_any_params *)step->params;
    const char *const *text = field_named(step->operation, &params, "to");
    int count = wpx_format_channels(call->dst->image->format);
    memset(to, 0, 5);
    for (int c = 0; c < count; c++)
        to[c] = (char)tolower((unsigned char)(*text)[c]);
    char last = to[count - 1];
    stated->has_alpha = count % 2 == 0 && last != '0' && !names_band(source, last);
    bool carries_band = false;
    const char *from = meaning_letters(source.image->format);
    for (int c = 0; c < count; c++) {
        const char *letter = strchr(from, to[c]);
        stated->bands[c] = letter ? source.meaning.bands[letter - from] : (wpx_band_source){0};
        carries_band |= names_band(source, to[c]);
    }
    stated->has_nodata &= carries_band;
}

/* Marks just what was missing, though a constant or a blend with the background may equal the mark,
 * and a missing sample may have been blended. */
static wpx_status mend_marks(const meaning_call *call, scratch *spare, const char *to) {
    meant_image source = *call->src;
    const meant_image *result = call->dst;
    bool may_miss =
        result->meaning.has_nodata || wpx_format_type(source.image->format) == WPX_TYPE_F32;
    bool may_blend = may_miss && weighs_alpha(call, NULL);
    bool has_new_band = false;
    for (int c = 0; result->meaning.has_nodata && c < bands_of(*result); c++)
        has_new_band |= !names_band(source, to[c]);
    if (!may_blend && !has_new_band)
        return WPX_OK;
    mirror src;
    mirror dst;
    WPX_TRY(fetch_image(spare, source.image, &src));
    WPX_TRY(fetch_image(spare, result->image, &dst));
    const char *from = meaning_letters(source.image->format);
    mark missing = mark_of(result->meaning);
    for (int c = 0; c < bands_of(*result); c++) {
        keep_off_mark(dst.grid, c, missing);
        if (names_band(source, to[c]))
            copy_missing(src.grid, (int)(strchr(from, to[c]) - from), dst.grid, c, missing);
    }
    return send_image(spare, &dst);
}

wpx_status run_shuffle(meaning_call *call, const wpx_step *step) {
    WPX_TRY(run_step(call, step, weighs_alpha(call, NULL)));
    char to[5];
    follow_letters(call, step, to);
    scratch spare = start_scratch(call);
    return finish_scratch(&spare, mend_marks(call, &spare, to));
}

wpx_status meaning_split(meaning_call *call) {
    meaning stated = call->src->meaning;
    int count = wpx_format_channels(call->src->image->format);
    wpx_image planes[4];
    for (int c = 0; c < count; c++) {
        planes[c] = *call->dst[c].image;
        call->dst[c].meaning =
            (meaning){.has_nodata = stated.has_nodata && c < bands_of(*call->src),
                      .nodata = stated.nodata,
                      .bands = {stated.bands[c]}};
    }
    return note_kernel(call, wpx_split(call->context, call->src->image, planes, count));
}

/* A plane of a map or with a mark holds data, and so do floats beyond 0 to 1, such as a flow
 * field's. */
static wpx_status could_be_alpha(scratch *spare, meant_image plane, bool *could) {
    *could = !plane.meaning.has_nodata && !plane.meaning.is_map;
    if (!*could || plane.image->format != WPX_F32C1)
        return WPX_OK;
    mirror floats;
    WPX_TRY(fetch_image(spare, plane.image, &floats));
    for (int32_t y = 0; y < floats.grid.height && *could; y++)
        for (int32_t x = 0; x < floats.grid.width; x++) {
            double sample = sample_at(floats.grid, x, y, 0);
            *could &= sample >= 0 && sample <= 1;
        }
    return WPX_OK;
}

static wpx_status merge(meaning_call *call, scratch *spare, bool may_be_alpha) {
    int count = wpx_format_channels(call->dst->image->format);
    meaning *stated = &call->dst->meaning;
    wpx_image planes[4];
    *stated = (meaning){0};
    for (int c = 0; c < count; c++) {
        planes[c] = *call->src[c].image;
        stated->bands[c] = call->src[c].meaning.bands[0];
        if (!stated->has_nodata) {
            stated->has_nodata = call->src[c].meaning.has_nodata;
            stated->nodata = call->src[c].meaning.nodata;
        }
    }
    if (may_be_alpha && count % 2 == 0)
        WPX_TRY(could_be_alpha(spare, call->src[count - 1], &stated->has_alpha));
    WPX_TRY(note_kernel(call, wpx_merge(call->context, planes, count, call->dst->image)));
    if (!stated->has_nodata)
        return WPX_OK;
    mirror dst;
    WPX_TRY(fetch_image(spare, call->dst->image, &dst));
    for (int c = 0; c < bands_of(*call->dst); c++) {
        mirror plane;
        WPX_TRY(fetch_image(spare, &planes[c], &plane));
        carry_mark(plane.grid, 0, mark_of(call->src[c].meaning), dst.grid, c, mark_of(*stated));
    }
    return send_image(spare, &dst);
}

wpx_status meaning_merge(meaning_call *call, bool may_be_alpha) {
    scratch spare = start_scratch(call);
    return finish_scratch(&spare, merge(call, &spare, may_be_alpha));
}

wpx_status meaning_fill(meaning_call *call, const wpx_image *part, meaning_pixel paint) {
    int channels = wpx_format_channels(part->format);
    double values[4];
    call->dst->meaning = call->src->meaning;
    WPX_TRY(spell_pixel(*call->dst, paint, meaning_white(wpx_format_type(part->format)), values));
    return note_kernel(call, wpx_fill(call->context, part, values, channels));
}
