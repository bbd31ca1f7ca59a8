/* What the kinds of step share. */
#ifndef WPX_MEANING_STEPS_H
#define WPX_MEANING_STEPS_H

#include "meaning/scratch.h"

/* The field of the step's parameter that is a pixel, or NULL. */
double *pixel_among(const wpx_operation *operation, wpx_any_params *params);

/* The field of that name, or NULL. */
void *field_named(const wpx_operation *operation, wpx_any_params *params, const char *name);

static inline bool mixes_pixels(const wpx_operation *operation) {
    return operation->kind == WPX_OPERATION_FILTER || operation->kind == WPX_OPERATION_WARP;
}

/* Whether the call treats alpha as opacity. `mix` is NULL for a step that mixes no pixels. */
static inline bool weighs_alpha(const meaning_call *call, const wpx_mix *mix) {
    return call->src->meaning.has_alpha && !call->channels_alone && !(mix && mix->ignores_alpha);
}

/* Runs the step from the call's source to its destination, and notes the kernel. */
wpx_status run_step(meaning_call *call, const wpx_step *step, bool has_straight_alpha);

/* The parameters of these steps are a wpx_any_params from meaning_complete, and the destination's
 * meaning starts as the source's. */
wpx_status run_mixing(meaning_call *call, const wpx_step *step, meaning_findings found);
wpx_status run_pointwise(meaning_call *call, const wpx_step *step);
wpx_status run_shuffle(meaning_call *call, const wpx_step *step);

#endif
