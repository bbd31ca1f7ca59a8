#include "engine/plan.h"

#include <stdlib.h>

#include "engine/shapes.h"
#include "engine/views.h"

enum {
    SHAPES_COMPARED = 16 /* the latest, for one to share a schedule with */
};

wpx_status wpx_start_plan(const char *operation, wpx_plan **plan) {
    if (!plan)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: plan is NULL: pass the address of a wpx_plan *",
                        operation);
    *plan = NULL;
    return WPX_OK;
}

wpx_status wpx_check_has_operation(const char *function, const wpx_step *step) {
    if (!step || !step->operation)
        return WPX_FAIL(
            WPX_ERROR_ARGUMENT,
            "%s: %s is NULL: pass a wpx_step, and check what wpx_operation_named returns", function,
            step ? "the step's operation" : "step");
    return WPX_OK;
}

/* Returns `status`, and if that is a failure in a list, says of which image. */
static wpx_status of_image(wpx_status status, int32_t index, int32_t count) {
    if (status != WPX_OK && count > 1)
        wpx_blame_image(index);
    return status;
}

wpx_status wpx_check_shapes(const char *operation, const wpx_image *src, const wpx_image *dst,
                            int32_t count) {
    if (count < 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: count is %d: give 1 or more images", operation,
                        count);
    for (int32_t i = 0; i < count; i++) {
        WPX_TRY(of_image(wpx_check_described(operation, "src", src ? &src[i] : NULL), i, count));
        WPX_TRY(of_image(wpx_check_described(operation, "dst", dst ? &dst[i] : NULL), i, count));
    }
    return WPX_OK;
}

static wpx_status add_item(wpx_plan *plan, const wpx_recipe *recipe, const wpx_context *context,
                           const wpx_image *src, const wpx_image *dst, int32_t index,
                           size_t *table_bytes) {
    wpx_item *item = &plan->items[index];
    wpx_view *views = &plan->views[2 * (size_t)index];
    *item = (wpx_item){NULL, &views[0], &views[1], 1, 1, *table_bytes};
    for (int32_t i = index - 1; i >= WPX_MAX(index - SHAPES_COMPARED, 0) && !item->schedule; i--) {
        if (wpx_same_shape(&src[i], &src[index]) && wpx_same_shape(&dst[i], &dst[index])) {
            item->schedule = plan->items[i].schedule;
            item->table_offset = plan->items[i].table_offset;
        }
    }
    if (!item->schedule) {
        wpx_schedule *made = &plan->schedules[plan->schedule_count];
        WPX_TRY(wpx_schedule_make(recipe, context, &src[index], dst ? &dst[index] : NULL,
                                  plan->purpose, made));
        plan->schedule_count++;
        item->schedule = made;
        *table_bytes += made->table_bytes;
    }
    /* Until a run, the views say how large a batch to prepare for. */
    views[0] = views[1] = wpx_describe_view("src", &src[index]);
    return WPX_OK;
}

static bool mean_the_same(const wpx_image *one, const wpx_image *other) {
    return one->format == other->format && one->order == other->order && one->alpha == other->alpha;
}

/* Whether the two differ only in their sizes. A crop that keeps all of one image changes its nodes.
 */
static bool are_alike(const wpx_schedule *one, const wpx_schedule *other) {
    bool alike = one->count == other->count && mean_the_same(&one->src, &other->src) &&
                 mean_the_same(&one->result, &other->result);
    for (int32_t i = 0; alike && i < one->count; i++)
        alike = one->nodes[i].last_step == other->nodes[i].last_step &&
                !strcmp(one->nodes[i].stage->kernel_name, other->nodes[i].stage->kernel_name);
    return alike;
}

/* Whether some stage takes a list, and any image's then serves them all. */
static bool shares_launches(const wpx_plan *plan) {
    const wpx_schedule *first = plan->schedules;
    bool shares = false;
    for (int32_t i = 0; plan->count > 1 && i < first->count; i++)
        shares |= first->nodes[i].stage->count_blocks != NULL;
    for (int32_t i = 1; shares && i < plan->schedule_count; i++)
        shares = are_alike(first, &plan->schedules[i]);
    return shares;
}

static wpx_status refuse_memory(const char *operation) {
    return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for a plan", operation);
}

static wpx_status fill_plan(wpx_plan *plan, const wpx_recipe *recipe, const wpx_context *context,
                            const wpx_image *src, const wpx_image *dst) {
    size_t count = (size_t)plan->count;
    plan->items = calloc(count, sizeof *plan->items);
    plan->schedules = calloc(count, sizeof *plan->schedules);
    plan->views = calloc(2 * count, sizeof *plan->views);
    plan->sorted = calloc(2 * count, sizeof(const wpx_view *));
    if (!plan->items || !plan->schedules || !plan->views || !plan->sorted)
        return refuse_memory(plan->name);
    size_t table_bytes = 0;
    for (int32_t i = 0; i < plan->count; i++)
        WPX_TRY(
            of_image(add_item(plan, recipe, context, src, dst, i, &table_bytes), i, plan->count));
    if (shares_launches(plan) && !(plan->list = calloc(count * WPX_MAX_FRAMES, sizeof *plan->list)))
        return refuse_memory(plan->name);
    plan->description = wpx_schedule_describe(plan->schedules, recipe, plan->list);
    return plan->description ? WPX_OK : refuse_memory(plan->name);
}

wpx_status wpx_plan_make(const wpx_recipe *recipe, const wpx_context *context, const wpx_image *src,
                         const wpx_image *dst, int32_t count, wpx_plan **made) {
    wpx_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return refuse_memory(recipe->name);
    *plan = (wpx_plan){recipe->name,
                       .purpose = !dst        ? WPX_FOR_STRIPS
                                  : count > 1 ? WPX_FOR_A_LIST
                                              : WPX_FOR_AN_IMAGE,
                       .device = context->device,
                       .gpu = context->gpu.ordinal,
                       .path = context->path,
                       .operands = *recipe->operands,
                       .count = count};
    wpx_status status = fill_plan(plan, recipe, context, src, dst);
    if (status == WPX_OK)
        *made = plan;
    else
        wpx_plan_destroy(plan);
    return status;
}

static wpx_run run_of(const wpx_plan *plan, const wpx_context *context, const wpx_view *operands) {
    return (wpx_run){plan->name, context, plan->items, plan->count, operands, plan->list};
}

static wpx_status make_with_workspace(const wpx_recipe *recipe, const wpx_context *context,
                                      const wpx_image *src, const wpx_image *dst, int32_t count,
                                      wpx_plan **made) {
    wpx_plan *plan;
    WPX_TRY(wpx_check_shapes(recipe->name, src, dst, count));
    WPX_TRY(wpx_plan_make(recipe, context, src, dst, count, &plan));
    wpx_run run = run_of(plan, context, NULL);
    plan->workspace = calloc(1, sizeof *plan->workspace);
    wpx_status status =
        plan->workspace ? wpx_workspace_prepare(plan->workspace, &run) : refuse_memory(plan->name);
    if (status == WPX_OK)
        *made = plan;
    else
        wpx_plan_destroy(plan);
    return status;
}

wpx_status wpx_plan_for_caller(const wpx_recipe *recipe, wpx_context *context, const wpx_image *src,
                               const wpx_image *dst, int32_t count, wpx_plan **plan) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(recipe->name, context, &scope));
    wpx_status status = make_with_workspace(recipe, context, src, dst, count, plan);
    return wpx_context_leave(recipe->name, context, &scope, status);
}

static wpx_status resolve_item(const wpx_plan *plan, const wpx_context *context,
                               const wpx_image *src, const wpx_image *dst, int32_t index,
                               const wpx_view *operands) {
    wpx_view *views = &plan->views[2 * (size_t)index];
    WPX_TRY(
        wpx_resolve_view(plan->name, "src", context, &src[index], WPX_ACCESS_KERNEL, &views[0]));
    WPX_TRY(
        wpx_resolve_view(plan->name, "dst", context, &dst[index], WPX_ACCESS_KERNEL, &views[1]));
    return wpx_check_item(plan->name, &plan->items[index], operands, plan->operands.count);
}

wpx_status wpx_plan_execute(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                            const wpx_image *dst, const wpx_operands *operands,
                            wpx_workspace *of_chain) {
    wpx_view operand_views[WPX_MOST_OPERANDS];
    WPX_TRY(wpx_resolve_operands(plan->name, context, operands, operand_views));
    for (int32_t i = 0; i < plan->count; i++)
        WPX_TRY(of_image(resolve_item(plan, context, src, dst, i, operand_views), i, plan->count));
    if (plan->count > 1)
        WPX_TRY(wpx_check_list(plan->name, plan->views, plan->count, plan->sorted));
    wpx_run run = run_of(plan, context, operand_views);
    WPX_TRY(plan->workspace ? wpx_run_prepared(&run, plan->workspace)
                            : wpx_run_growing(&run, of_chain, plan));
    memcpy(context->last_kernel, plan->schedules->main_kernel, sizeof context->last_kernel);
    return WPX_OK;
}

const char *wpx_plan_describe(const wpx_plan *plan) {
    return plan ? plan->description : "";
}

wpx_reach wpx_plan_reach(const wpx_plan *plan) {
    wpx_reach total = {0};
    for (int32_t from = plan ? plan->schedules->count - 1 : -1; from >= 0;) {
        const wpx_node *node = &plan->schedules->nodes[from];
        const wpx_reach *own = &node->stage->reach;
        total = (wpx_reach){total.left + own->left, total.right + own->right, total.up + own->up,
                            total.down + own->down};
        from = node->inputs[0].from;
    }
    return total;
}

void wpx_plan_destroy(wpx_plan *plan) {
    if (!plan)
        return;
    if (plan->workspace)
        wpx_workspace_free(plan->workspace);
    for (int32_t i = 0; i < plan->schedule_count; i++)
        wpx_schedule_free(&plan->schedules[i]);
    free(plan->workspace);
    free(plan->description);
    free(plan->items);
    free(plan->schedules);
    free(plan->views);
    free(plan->sorted);
    free(plan->list);
    free(plan);
}
