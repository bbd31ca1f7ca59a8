#include "engine/chain.h"

#include <stdlib.h>

#include "engine/parameters.h"
#include "engine/shapes.h"

#define NAME "chain"
#define SECONDS_PER_COST 0.06e-9

enum {
    MOST_STEPS = 1024
};

static wpx_status refuse_memory(void) {
    return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, NAME ": out of host memory");
}

wpx_status wpx_chain_create(wpx_chain **chain) {
    if (!chain)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "chain_create: chain is NULL: pass the address of a wpx_chain *");
    *chain = calloc(1, sizeof **chain);
    return *chain ? WPX_OK : refuse_memory();
}

static void forget_plan(wpx_chain *chain, struct wpx_kept_plan *kept) {
    if (chain->workspace.tables == kept->plan)
        chain->workspace.tables = NULL;
    wpx_plan_destroy(kept->plan);
    free(kept->dst);
    free((void *)kept->lead.params);
    *kept = (struct wpx_kept_plan){0};
}

static void forget_plans(wpx_chain *chain) {
    for (int i = 0; i < WPX_KEPT_PLANS; i++)
        forget_plan(chain, &chain->kept[i]);
}

void wpx_chain_destroy(wpx_chain *chain) {
    if (!chain)
        return;
    forget_plans(chain);
    wpx_workspace_free(&chain->workspace);
    for (int32_t i = 0; i < chain->count; i++)
        free((void *)chain->steps[i].params);
    free(chain->steps);
    free(chain);
}

wpx_status wpx_chain_recipe(const wpx_chain *chain, wpx_recipe *recipe) {
    if (!chain)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, NAME
                        ": chain is NULL: make one with wpx_chain_create, and check its status");
    if (chain->refusal != WPX_OK) {
        wpx_repeat_failure(&chain->failure);
        return chain->refusal;
    }
    *recipe = (wpx_recipe){NAME, true, chain->steps, chain->count, &chain->operands, false};
    return WPX_OK;
}

static wpx_status append(wpx_chain *chain, const wpx_step *step) {
    WPX_TRY(wpx_check_has_operation("chain_add", step));
    if (chain->count == MOST_STEPS)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "a chain can have at most %d steps: split it",
                        MOST_STEPS);
    wpx_any_params params;
    wpx_checked_step checked;
    WPX_TRY(wpx_check_step(step, &params, &chain->operands, &checked));
    wpx_checked_step *steps = realloc(chain->steps, (chain->count + 1) * sizeof *steps);
    if (!steps)
        return refuse_memory();
    chain->steps = steps;
    checked.params = wpx_keep_parameters(checked.operation, &params);
    if (!checked.params)
        return refuse_memory();
    steps[chain->count++] = checked;
    return WPX_OK;
}

wpx_status wpx_chain_add(wpx_chain *chain, const wpx_step *step) {
    wpx_recipe recipe;
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    forget_plans(chain);
    chain->refusal = append(chain, step);
    if (chain->refusal != WPX_OK) {
        wpx_blame_step(chain->count + 1);
        wpx_keep_failure(&chain->failure);
    }
    return chain->refusal;
}

/* What a run asks of a chain. */
typedef struct request {
    const wpx_context *context;
    const wpx_image *src;
    const wpx_image *dst;
    int32_t count;
    wpx_checked_step lead;
    const wpx_operands *operands; /* the chain's, and then the lead's */
} request;

static bool serves(const struct wpx_kept_plan *kept, const request *run) {
    const wpx_plan *plan = kept->plan;
    const wpx_descriptor *lead = run->lead.operation;
    bool does = plan && plan->path == run->context->path &&
                plan->gpu == run->context->gpu.ordinal && plan->count == run->count &&
                !run->dst == !kept->dst && kept->lead.operation == lead &&
                (!lead || !memcmp(kept->lead.params, run->lead.params, lead->params_bytes));
    for (int32_t i = 0; does && i < run->count; i++)
        does = wpx_same_shape(&plan->items[i].schedule->src, &run->src[i]) &&
               (!run->dst || wpx_same_shape(&kept->dst[i], &run->dst[i]));
    return does;
}

static wpx_status make_plan(const wpx_chain *chain, const request *run, wpx_plan **plan) {
    wpx_recipe recipe;
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    wpx_checked_step *steps = NULL;
    if (run->lead.operation) {
        steps = malloc((chain->count + 1) * sizeof *steps);
        if (!steps)
            return refuse_memory();
        for (int32_t i = 0; i <= chain->count; i++)
            steps[i] = i ? chain->steps[i - 1] : run->lead;
        recipe = (wpx_recipe){NAME, true, steps, chain->count + 1, run->operands, true};
    }
    wpx_status status = wpx_plan_make(&recipe, run->context, run->src, run->dst, run->count, plan);
    free(steps);
    return status;
}

/* After a failure, the caller forgets what it holds. */
static wpx_status make_kept(const wpx_chain *chain, const request *run,
                            struct wpx_kept_plan *kept) {
    WPX_TRY(make_plan(chain, run, &kept->plan));
    if (run->lead.operation) {
        kept->lead = run->lead;
        kept->lead.params = wpx_keep_parameters(run->lead.operation, run->lead.params);
        if (!kept->lead.params)
            return refuse_memory();
    }
    if (!run->dst)
        return WPX_OK;
    kept->dst = calloc((size_t)run->count, sizeof *run->dst);
    if (!kept->dst)
        return refuse_memory();
    memcpy(kept->dst, run->dst, run->count * sizeof *run->dst);
    return WPX_OK;
}

static wpx_status find_plan(wpx_chain *chain, const request *run, const wpx_plan **plan) {
    int place = 0;
    while (place < WPX_KEPT_PLANS && !serves(&chain->kept[place], run))
        place++;
    struct wpx_kept_plan found = {0};
    if (place < WPX_KEPT_PLANS) {
        found = chain->kept[place];
    } else {
        wpx_status status = make_kept(chain, run, &found);
        forget_plan(chain, status == WPX_OK ? &chain->kept[--place] : &found);
        WPX_TRY(status);
    }
    memmove(chain->kept + 1, chain->kept, place * sizeof found);
    chain->kept[0] = found;
    *plan = found.plan;
    return WPX_OK;
}

wpx_status wpx_chain_find_plan(wpx_chain *chain, const wpx_context *context, const wpx_image *src,
                               const wpx_image *dst, int32_t count, const wpx_plan **plan) {
    return find_plan(chain, &(request){context, src, dst, count, .operands = &chain->operands},
                     plan);
}

static wpx_status run_after(wpx_context *context, wpx_chain *chain, const wpx_step *lead,
                            const wpx_image *src, const wpx_image *dst) {
    wpx_recipe recipe;
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    WPX_TRY(wpx_check_shapes(NAME, src, dst, 1));
    wpx_any_params params;
    wpx_operands operands = chain->operands;
    request run = {context, src, dst, 1, .operands = &operands};
    const wpx_plan *plan;
    WPX_TRY(wpx_check_step(lead, &params, &operands, &run.lead));
    WPX_TRY(find_plan(chain, &run, &plan));
    return wpx_plan_execute(context, plan, src, dst, &operands, &chain->workspace);
}

wpx_status wpx_chain_run_after(wpx_context *context, wpx_chain *chain, const wpx_step *lead,
                               const wpx_image *src, const wpx_image *dst) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(NAME, context, &scope));
    return wpx_context_leave(NAME, context, &scope, run_after(context, chain, lead, src, dst));
}

static wpx_status run_list(wpx_context *context, wpx_chain *chain, const wpx_image *src,
                           const wpx_image *dst, int32_t count) {
    wpx_recipe recipe;
    const wpx_plan *plan;
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    WPX_TRY(wpx_check_shapes(NAME, src, dst, count));
    WPX_TRY(wpx_chain_find_plan(chain, context, src, dst, count, &plan));
    return wpx_plan_execute(context, plan, src, dst, &chain->operands, &chain->workspace);
}

wpx_status wpx_chain_run_list(wpx_context *context, wpx_chain *chain, const wpx_image *src,
                              const wpx_image *dst, int32_t count) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(NAME, context, &scope));
    return wpx_context_leave(NAME, context, &scope, run_list(context, chain, src, dst, count));
}

wpx_status wpx_chain_run(wpx_context *context, wpx_chain *chain, const wpx_image *src,
                         const wpx_image *dst) {
    return wpx_chain_run_list(context, chain, src, dst, 1);
}

wpx_status wpx_chain_plan(wpx_context *context, const wpx_chain *chain, const wpx_image *src,
                          const wpx_image *dst, int32_t count, wpx_plan **plan) {
    wpx_recipe recipe;
    WPX_TRY(wpx_start_plan(NAME, plan));
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    return wpx_plan_for_caller(&recipe, context, src, dst, count, plan);
}

const char *wpx_chain_describe(const wpx_chain *chain) {
    return wpx_plan_describe(chain ? chain->kept[0].plan : NULL);
}

/* Shapes, regions and costs are the same on every back end, and the reference's are the quickest to
 * find. */
static wpx_status try_out(const wpx_chain *chain, const wpx_image *src, const void *answer,
                          wpx_schedule *schedule) {
    static const wpx_context reference = {WPX_DEVICE_CPU, WPX_PATH_REFERENCE, .threads = 1};
    wpx_recipe recipe;
    WPX_TRY(wpx_chain_recipe(chain, &recipe));
    WPX_TRY(wpx_check_described(NAME, "src", src));
    if (!answer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        NAME ": the last argument is NULL: pass the address for the answer");
    return wpx_schedule_make(&recipe, &reference, src, NULL, WPX_FOR_AN_IMAGE, schedule);
}

wpx_status wpx_chain_result(const wpx_chain *chain, const wpx_image *src, wpx_image *result) {
    wpx_schedule schedule;
    WPX_TRY(try_out(chain, src, result, &schedule));
    *result = schedule.result;
    wpx_schedule_free(&schedule);
    return WPX_OK;
}

static bool lies_within(wpx_rectangle part, const wpx_image *image) {
    return part.x >= 0 && part.y >= 0 && part.width > 0 && part.height > 0 &&
           part.x <= image->width - part.width && part.y <= image->height - part.height;
}

wpx_status wpx_chain_source_region(const wpx_chain *chain, const wpx_image *src, wpx_rectangle part,
                                   wpx_rectangle *region) {
    wpx_schedule schedule;
    WPX_TRY(try_out(chain, src, region, &schedule));
    bool is_within = lies_within(part, &schedule.result);
    if (is_within)
        *region = wpx_source_region(&schedule, part);
    wpx_schedule_free(&schedule);
    if (!is_within)
        return WPX_FAIL(
            WPX_ERROR_BOUNDS,
            NAME ": part is %dx%d at x %d, y %d: keep it within the result, which is %dx%d",
            part.width, part.height, part.x, part.y, schedule.result.width, schedule.result.height);
    return WPX_OK;
}

wpx_status wpx_chain_cost(const wpx_chain *chain, const wpx_image *src, double *seconds) {
    wpx_schedule schedule;
    WPX_TRY(try_out(chain, src, seconds, &schedule));
    *seconds = (double)schedule.cost * SECONDS_PER_COST;
    wpx_schedule_free(&schedule);
    return WPX_OK;
}
