/* Looks at what a picture holds, and chooses how a mixer runs on it. */
#include <stdlib.h>

#include "base/error.h"
#include "meaning/exact.h"

/* Of the picture and of what lies outside it. */
typedef struct findings {
    double least_opacity;
    bool has_missing;
} findings;

static wpx_status survey(mixing *self, findings *found) {
    const meant_image *src = self->call->src;
    bool may_miss = src->meaning.has_nodata || wpx_format_type(src->image->format) == WPX_TYPE_F32;
    *found = (findings){.least_opacity = 1};
    if (!may_miss && !self->weighs)
        return WPX_OK;
    WPX_TRY(fetch_image(&self->scratch, src->image, &self->src));
    if (self->weighs)
        found->least_opacity = least_opacity(self->src.grid);
    found->has_missing = may_miss && has_missing_sample(self->src.grid, self->bands, self->missing);
    return WPX_OK;
}

static wpx_status choose_outside(mixing *self, meaning_pixel given, findings *found) {
    const meant_image *src = self->call->src;
    double opaque = meaning_white(wpx_format_type(src->image->format));
    bool marks = src->meaning.has_nodata || found->has_missing;
    self->border = self->mixer->border;
    if (marks && self->mixer->kind == MIXER_WARP && self->border == WPX_BORDER_DEFAULT)
        self->border = WPX_BORDER_CONSTANT;
    if (!uses_outside(self->mixer, self->border))
        return WPX_OK;
    for (int c = 0; c < self->bands; c++)
        self->outside[c] = marks ? self->missing.value : src->meaning.blank;
    if (given.count > 0)
        WPX_TRY(spell_pixel(*src, given, self->weighs || given.count > 1 ? opaque : given.values[0],
                            self->outside));
    for (int c = 0; c < self->bands; c++)
        found->has_missing |= is_missing(self->missing, self->outside[c]);
    if (!self->weighs)
        return WPX_OK;
    if (given.count == 0 && found->least_opacity == 1)
        self->outside[self->bands] = opaque;
    found->least_opacity =
        fmin(found->least_opacity, opacity_of(self->outside[self->bands], opaque));
    return WPX_OK;
}

/* Sharpening in floats, or by way of a blur, would let some bad parameters pass. */
static wpx_status check_sharpen(const mixing *self) {
    const meaning_call *call = self->call;
    wpx_plan *plan = NULL;
    wpx_status status = wpx_sharpen_plan(call->context, call->src->image, call->dst->image,
                                         &self->mixer->whole.sharpen, &plan);
    wpx_plan_destroy(plan);
    return status;
}

wpx_status run_plainly(mixing *self) {
    meaning_call *call = self->call;
    /* A filter takes no NaN for its border. What the outside reaches is marked afterwards. */
    double outside[4];
    for (int c = 0; c < 4; c++)
        outside[c] = isnan(self->outside[c]) ? 0 : self->outside[c];
    return note_kernel(call, run_pass(call->context, self->mixer->whole, call->src->image,
                                      call->dst->image, self->border, outside));
}

/* Alpha that was filtered as a plain channel into floats still has its old type's range. */
static wpx_status rescale_alpha(mixing *self) {
    mirror dst;
    WPX_TRY(fetch_image(&self->scratch, self->call->dst->image, &dst));
    sample_grid grid = dst.grid;
    double opaque = meaning_white(wpx_format_type(self->call->src->image->format));
    for (int32_t y = 0; y < grid.height; y++)
        for (int32_t x = 0; x < grid.width; x++)
            set_sample(grid, x, y, self->bands, sample_at(grid, x, y, self->bands) / opaque);
    return send_image(&self->scratch, &dst);
}

static wpx_status make_opaque(const meaning_call *call) {
    const wpx_image *dst = call->dst->image;
    const char *letters = meaning_letters(dst->format);
    return wpx_reorder(call->context, dst, dst, letters, letters[0] == 'y' ? "y1" : "rgb1");
}

/* What remains to be done on the host, once the colours are computed. */
static wpx_status finish(mixing *self, bool keeps_alpha, bool spreads_mark) {
    const meant_image *result = self->call->dst;
    if (!keeps_alpha && !spreads_mark && !result->meaning.has_nodata)
        return WPX_OK;
    mirror dst;
    WPX_TRY(fetch_image(&self->scratch, result->image, &dst));
    if (keeps_alpha)
        carry_alpha(self->src.grid, dst.grid);
    for (int c = 0; result->meaning.has_nodata && c < self->bands; c++)
        keep_off_mark(dst.grid, c, self->missing);
    if (spreads_mark)
        WPX_TRY(spread_mark(self, dst.grid));
    return send_image(&self->scratch, &dst);
}

static wpx_status choose_and_run(mixing *self, meaning_pixel outside) {
    const meaning_call *call = self->call;
    findings found;
    WPX_TRY(survey(self, &found));
    WPX_TRY(choose_outside(self, outside, &found));
    bool is_opaque = found.least_opacity == 1;
    bool is_difference = self->mixer->kind == MIXER_DIFFERENCE;
    if (self->mixer->kind == MIXER_SHARPEN && (found.has_missing || !is_opaque))
        WPX_TRY(check_sharpen(self));
    if (is_difference ? found.least_opacity == 0 : found.has_missing || !is_opaque)
        WPX_TRY(prepare_exact(self));
    if (is_difference) {
        WPX_TRY(found.least_opacity > 0 ? run_plainly(self) : differ_without_hidden(self));
    } else if (found.has_missing) {
        return leave_out_missing(self);
    } else {
        WPX_TRY(is_opaque ? run_plainly(self) : weigh_by_alpha(self));
    }
    if (self->weighs && is_opaque)
        WPX_TRY(make_opaque(call));
    if (call->src->meaning.has_alpha && !self->weighs &&
        call->src->image->format != call->dst->image->format)
        WPX_TRY(rescale_alpha(self));
    return finish(self, is_difference && !is_opaque, found.has_missing);
}

wpx_status mix(meaning_call *call, const mixer *chosen, meaning_pixel outside) {
    meaning stated = call->dst->meaning = call->src->meaning;
    mixing self = {call,
                   chosen,
                   start_scratch(call),
                   .bands = bands_of(*call->src),
                   .weighs = stated.has_alpha && !call->channels_alone,
                   .missing = mark_of(stated)};
    wpx_status status = choose_and_run(&self, outside);
    free(self.exact);
    return finish_scratch(&self.scratch, status);
}
