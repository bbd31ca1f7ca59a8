/* How alpha and nodata follow the channels through a reorder, a split, a merge, a copy and a fill.
 */
#include <ctype.h>

#include "base/error.h"
#include "meaning/scratch.h"

const char *meaning_letters(wpx_format format) {
    static const char *const letters[] = {"y", "ya", "rgb", "rgba"};
    return letters[wpx_format_channels(format) - 1];
}

/* Lays the colours over the background, as a save without alpha does. Alpha keeps its value. */
static void flatten(const meaning_call *call, sample_grid src, sample_grid flat) {
    const double *rgb = call->background;
    double luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    double white = meaning_white(src.type);
    double half = src.type == WPX_TYPE_F32 ? 0 : 0.5;
    mark missing = mark_of(call->src->meaning);
    int last = src.channels - 1;
    for (int32_t y = 0; y < src.height; y++)
        for (int32_t x = 0; x < src.width; x++) {
            double alpha = sample_at(src, x, y, last);
            double opacity = opacity_of(alpha, white);
            set_sample(flat, x, y, last, alpha);
            for (int c = 0; c < last; c++) {
                double sample = sample_at(src, x, y, c);
                double behind = (last == 1 ? luma : rgb[c]) * white;
                double seen = opacity > 0 ? sample * opacity + behind * (1 - opacity) : behind;
                if (is_missing(missing, sample))
                    set_sample(flat, x, y, c, sample);
                else
                    set_valid(flat, x, y, c, half > 0 ? floor(seen + half) : seen, missing);
            }
        }
}

/* Whether a letter of a reorder names one of the source's channels, other than alpha. */
static bool names_band(meant_image source, char letter) {
    return memchr(meaning_letters(source.image->format), letter, (size_t)bands_of(source)) != NULL;
}

/* Alpha that has only changed its place, as in "argb", is still there for whoever reads it. */
static bool uncovers_colour(meant_image source, const char *to) {
    const char *from = meaning_letters(source.image->format);
    size_t count = strlen(to);
    bool keeps_all = count == strlen(from) && strspn(from, to) == count;
    bool ends_in_alpha = count % 2 == 0 && to[count - 1] == 'a';
    return source.meaning.has_alpha && !keeps_all && !ends_in_alpha && strpbrk(to, "rgby");
}

static wpx_status reorder(meaning_call *call, scratch *spare, const char *to) {
    meant_image source = *call->src;
    const wpx_image *image = source.image;
    mirror src;
    mirror flat;
    if (!call->channels_alone && uncovers_colour(source, to)) {
        WPX_TRY(fetch_image(spare, image, &src));
        if (least_opacity(src.grid) < 1) {
            WPX_TRY(mirror_new_image(spare, image, src.grid.type, &flat));
            flatten(call, src.grid, flat.grid);
            WPX_TRY(send_image(spare, &flat));
            image = &flat.device;
        }
    }
    WPX_TRY(note_kernel(call, wpx_reorder(call->context, image, call->dst->image,
                                          meaning_letters(image->format), to)));

    meaning *stated = &call->dst->meaning;
    int count = (int)strlen(to);
    char last = to[count - 1];
    *stated = source.meaning;
    stated->has_alpha = count % 2 == 0 && last != '0' && !names_band(source, last);
    int carried = 0;
    const char *from = meaning_letters(image->format);
    for (int c = 0; c < count; c++) {
        const char *letter = strchr(from, to[c]);
        stated->bands[c] = letter ? source.meaning.bands[letter - from] : (wpx_band_source){0};
        carried += names_band(source, to[c]);
    }
    stated->has_nodata &= carried > 0;
    if (!stated->has_nodata || carried == bands_of(*call->dst))
        return WPX_OK;
    mirror dst;
    WPX_TRY(fetch_image(spare, call->dst->image, &dst));
    for (int c = 0; c < bands_of(*call->dst); c++)
        if (!names_band(source, to[c]))
            keep_off_mark(dst.grid, c, mark_of(*stated));
    return send_image(spare, &dst);
}

wpx_status meaning_reorder(meaning_call *call, const char *to) {
    char lower[5] = {0};
    for (size_t i = 0; to[i] && i < sizeof lower - 1; i++)
        lower[i] = (char)tolower((unsigned char)to[i]);
    scratch spare = start_scratch(call);
    return finish_scratch(&spare, reorder(call, &spare, lower));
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

wpx_status meaning_copy(meaning_call *call, const wpx_image *part) {
    call->dst->meaning = call->src->meaning;
    return note_kernel(call, wpx_copy(call->context, part, call->dst->image));
}

wpx_status meaning_fill(meaning_call *call, const wpx_image *part, meaning_pixel paint) {
    int channels = wpx_format_channels(part->format);
    double values[4];
    call->dst->meaning = call->src->meaning;
    WPX_TRY(spell_pixel(*call->dst, paint, meaning_white(wpx_format_type(part->format)), values));
    return note_kernel(call, wpx_fill(call->context, part, values, channels));
}
