/* A plan is a schedule for each image of a list, which is mostly a list of one. */
#ifndef WPX_ENGINE_PLAN_H
#define WPX_ENGINE_PLAN_H

#include "engine/workspace.h"

struct wpx_plan {
    const char *name;
    char *description;
    wpx_purpose purpose;
    wpx_device device;
    int32_t gpu;
    wpx_path path;
    wpx_operands operands;

    int32_t count;
    wpx_item *items;
    wpx_schedule *schedules; /* images of one shape share one */
    int32_t schedule_count;

    /* What a run writes. */
    wpx_view *views; /* each image's source and destination */
    const wpx_view **sorted;
    wpx_listed_image *list;
    wpx_workspace *workspace; /* NULL for a chain's own plans */
};

/* Refuses a NULL `plan`, and sets *plan to NULL. */
wpx_status wpx_start_plan(const char *operation, wpx_plan **plan);

wpx_status wpx_check_has_operation(const char *function, const wpx_step *step);

/* That the lists are there, with a valid shape for each image. */
wpx_status wpx_check_shapes(const char *operation, const wpx_image *src, const wpx_image *dst,
                            int32_t count);

/* A plan without a workspace, for shapes that have been checked. `dst` is NULL for strips. */
wpx_status wpx_plan_make(const wpx_recipe *recipe, const wpx_context *context, const wpx_image *src,
                         const wpx_image *dst, int32_t count, wpx_plan **made);

/* Enters the context, checks the shapes, and makes a plan with a workspace of its own. */
wpx_status wpx_plan_for_caller(const wpx_recipe *recipe, wpx_context *context, const wpx_image *src,
                               const wpx_image *dst, int32_t count, wpx_plan **plan);

/* Checks the views, which have the plan's shapes, and runs it in a context that has been entered. A
 * plan without a workspace uses the chain's. */
wpx_status wpx_plan_execute(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                            const wpx_image *dst, const wpx_operands *operands,
                            wpx_workspace *of_chain);

#endif
