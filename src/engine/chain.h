#ifndef WPX_ENGINE_CHAIN_H
#define WPX_ENGINE_CHAIN_H

#include "engine/plan.h"

enum {
    WPX_KEPT_PLANS = 8
};

struct wpx_chain {
    wpx_checked_step *steps; /* which own their parameters */
    int32_t count;
    wpx_operands operands;
    wpx_status refusal;  /* of a step when it was added; otherwise WPX_OK */
    wpx_failure failure; /* which says why */

    struct wpx_kept_plan {
        wpx_plan *plan;
        wpx_image *dst;        /* the shapes that it was asked for; NULL for strips */
        wpx_checked_step lead; /* owns its parameters; all zeros unless the plan starts with one */
    } kept[WPX_KEPT_PLANS];    /* the latest first */
    wpx_workspace workspace;
};

/* Refuses a chain that is missing or that lacks a step. */
wpx_status wpx_chain_recipe(const wpx_chain *chain, wpx_recipe *recipe);

/* Finds or makes its plan for shapes that have been checked. `dst` is NULL for strips. */
wpx_status wpx_chain_find_plan(wpx_chain *chain, const wpx_context *context, const wpx_image *src,
                               const wpx_image *dst, int32_t count, const wpx_plan **plan);

/* wpx_chain_run, after a step of the library's own, whose parameters hold no pointers. */
wpx_status wpx_chain_run_after(wpx_context *context, wpx_chain *chain, const wpx_step *lead,
                               const wpx_image *src, const wpx_image *dst);

#endif
