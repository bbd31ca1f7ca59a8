/* Checks a caller's run against what its plan was made for. */
#include <stdio.h>

#include "engine/plan.h"

static wpx_status check_device(const wpx_context *context, const wpx_plan *plan) {
    if (context->device == plan->device && context->gpu.ordinal == plan->gpu)
        return WPX_OK;
    char made_for[32] = "the CPU";
    if (plan->device == WPX_DEVICE_CUDA)
        snprintf(made_for, sizeof made_for, "GPU %d", plan->gpu);
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: plan was made for %s, but context is %s: make a plan with this context",
                    plan->name, made_for, context->description);
}

static wpx_status check_fits(const wpx_plan *plan, const char *name, const wpx_image *image,
                             const wpx_image *shape) {
    if (image->width == shape->width && image->height == shape->height &&
        image->format == shape->format)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: %s is %dx%d %s, but the plan was made for %dx%d %s: make another plan",
                    plan->name, name, image->width, image->height, wpx_format_name(image->format),
                    shape->width, shape->height, wpx_format_name(shape->format));
}

static wpx_status check_image(const wpx_plan *plan, const wpx_schedule *schedule,
                              const wpx_image *src, const wpx_image *dst) {
    WPX_TRY(check_fits(plan, "src", src, &schedule->src));
    WPX_TRY(check_fits(plan, "dst", dst, &schedule->result));
    bool has_other_order = schedule->moves_channels && src->order != schedule->src.order;
    if (has_other_order || src->alpha != schedule->src.alpha)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: src's %s is not the one that the plan was made for: make another plan",
                        plan->name, has_other_order ? "order" : "alpha");
    wpx_image result = {.order = schedule->moves_channels ? schedule->result.order : src->order,
                        .alpha = schedule->result.alpha};
    return wpx_check_same_meaning(plan->name, &result, dst);
}

static wpx_status check_and_run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                                const wpx_image *dst, int32_t count, const wpx_operands *operands) {
    WPX_TRY(check_device(context, plan));
    if (count != plan->count)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: there are %d images, but the plan was made for %d: make another plan",
                        plan->name, count, plan->count);
    WPX_TRY(wpx_check_shapes(plan->name, src, dst, count));
    for (int32_t i = 0; i < count; i++) {
        wpx_status status = check_image(plan, plan->items[i].schedule, &src[i], &dst[i]);
        if (status != WPX_OK && count > 1)
            wpx_blame_image(i);
        WPX_TRY(status);
    }
    return wpx_plan_execute(context, plan, src, dst, operands, NULL);
}

static wpx_status check_plan(const wpx_plan *plan) {
    if (!plan)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "plan_run: plan is NULL: make one, as with "
                                            "wpx_blur_plan, and check its status");
    return WPX_OK;
}

static wpx_status run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                      const wpx_image *dst, int32_t count, const wpx_operands *operands) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(plan->name, context, &scope));
    wpx_status status = check_and_run(context, plan, src, dst, count, operands);
    return wpx_context_leave(plan->name, context, &scope, status);
}

wpx_status wpx_plan_run_list(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                             const wpx_image *dst, int32_t count) {
    WPX_TRY(check_plan(plan));
    return run(context, plan, src, dst, count, &plan->operands);
}

wpx_status wpx_plan_run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                        const wpx_image *dst) {
    return wpx_plan_run_list(context, plan, src, dst, 1);
}

wpx_status wpx_plan_run_with(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                             const wpx_image *dst, const wpx_image *operands,
                             int32_t operand_count) {
    WPX_TRY(check_plan(plan));
    wpx_operands given = plan->operands;
    if (operand_count != given.count)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: operand_count is %d, but the plan has %d: give them all", plan->name,
                        operand_count, given.count);
    for (int32_t i = 0; i < given.count; i++) {
        WPX_TRY(wpx_check_described(plan->name, given.names[i], operands ? &operands[i] : NULL));
        WPX_TRY(check_fits(plan, given.names[i], &operands[i], &given.images[i]));
        given.images[i] = operands[i];
    }
    return run(context, plan, src, dst, 1, &given);
}
