#include "ops/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "core/validate.h"

enum {
    GPU_ALIGNMENT = 256,
    MOST_GRID_ROWS = 65535
};

/* A call's operands once they have passed every check. Unused ones have a count of 0. */
typedef struct view_lists {
    wpx_view src[WPX_MAX_OPERANDS];
    wpx_view dst[WPX_MAX_OPERANDS];
} view_lists;

wpx_status wpx_plan_alloc(const char *operation, size_t bytes, wpx_plan **plan) {
    *plan = calloc(1, bytes);
    if (!*plan)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for a plan of %zu bytes",
                        operation, bytes);
    (*plan)->operation = operation;
    return WPX_OK;
}

void wpx_plan_choose(wpx_plan *plan, wpx_kernel kernel, const char *variant, wpx_path path) {
    plan->kernel = kernel;
    snprintf(plan->kernel_name, sizeof plan->kernel_name, "%s_%s_%s", plan->operation, variant,
             wpx_path_name(path));
}

/* A plan's GPU memory is its table, then its scratch. */
static size_t scratch_offset(const wpx_plan *plan) {
    return (size_t)wpx_round_up((int64_t)plan->table_bytes, GPU_ALIGNMENT);
}

static size_t gpu_bytes(const wpx_plan *plan) {
    return scratch_offset(plan) + plan->gpu_scratch_bytes;
}

static wpx_status upload_table(const wpx_context *context, const wpx_plan *plan, void *memory) {
    return wpx_gpu_upload(plan->operation, &context->gpu, plan->table, memory, plan->table_bytes);
}

static wpx_status prepare(const wpx_operation *operation, const wpx_context *context,
                          const wpx_call *call, wpx_plan **plan) {
    femode_t callers = wpx_use_default_float_mode();
    wpx_status status = operation->prepare(context, call, plan);
    fesetmode(&callers);
    return status;
}

static int length_of(const wpx_operand *list) {
    int length = 0;
    while (length < WPX_MAX_OPERANDS && list[length].name)
        length++;
    return length;
}

static wpx_status resolve_list(const char *operation, const wpx_context *context,
                               const wpx_operand *list, wpx_view *views) {
    for (int i = 0; i < length_of(list); i++)
        WPX_TRY(wpx_resolve_view(operation, list[i].name, context, list[i].image, WPX_ACCESS_KERNEL,
                                 &views[i]));
    return WPX_OK;
}

static wpx_status check_source(const wpx_operation *operation, const wpx_view *src, bool is_first,
                               const wpx_view *dst) {
    if (!(operation->resamples && is_first))
        WPX_TRY(wpx_check_same_size(operation->name, src, dst));
    if (!(operation->resamples && !is_first && src->count == 1))
        WPX_TRY(wpx_check_same_count(operation->name, src, dst));
    if (operation->works_in_place && wpx_same_pixels(src, dst))
        return WPX_OK;
    return wpx_check_disjoint(operation->name, src, dst);
}

static wpx_status resolve(const wpx_operation *operation, const wpx_context *context,
                          const wpx_call *call, view_lists *views) {
    const char *name = operation->name;
    *views = (view_lists){0};
    WPX_TRY(resolve_list(name, context, call->src, views->src));
    WPX_TRY(resolve_list(name, context, call->dst, views->dst));
    for (int d = 0; d < length_of(call->dst); d++) {
        const wpx_view *dst = &views->dst[d];
        for (int s = 0; s < length_of(call->src); s++)
            WPX_TRY(check_source(operation, &views->src[s], s == 0, dst));
        for (int other = 0; other < d; other++)
            WPX_TRY(wpx_check_disjoint(name, &views->dst[other], dst));
    }
    return WPX_OK;
}

static wpx_status run_batch(wpx_context *context, const wpx_plan *plan, const view_lists *views,
                            uint8_t *gpu_memory) {
    WPX_TRY(wpx_await_caller(plan->operation, context));
    wpx_task task = {.plan = plan, .context = context, .gpu_table = gpu_memory};
    if (gpu_memory)
        task.gpu_scratch = gpu_memory + scratch_offset(plan);
    int64_t at_once = wpx_on_gpu(context) && !plan->gpu_scratch_bytes ? MOST_GRID_ROWS : 1;
    for (int64_t image = 0; image < views->dst[0].count; image += at_once) {
        task.images = (int32_t)WPX_MIN(at_once, views->dst[0].count - image);
        for (int i = 0; i < WPX_MAX_OPERANDS; i++) {
            task.src[i] = wpx_view_frame(&views->src[i], image);
            task.dst[i] = wpx_view_frame(&views->dst[i], image);
        }
        WPX_TRY(plan->kernel(&task));
    }
    memcpy(context->last_kernel, plan->kernel_name, sizeof context->last_kernel);
    return WPX_OK;
}

static wpx_status run_with_borrowed_memory(wpx_context *context, const wpx_plan *plan,
                                           const view_lists *views) {
    WPX_TRY(wpx_refuse_in_capture(plan->operation, context,
                                  "a kernel this large needs GPU memory that outlives the call: "
                                  "make a plan beforehand, and capture wpx_plan_run"));
    void *memory;
    WPX_TRY(wpx_await_caller(plan->operation, context));
    WPX_TRY(wpx_gpu_borrow(plan->operation, &context->gpu, gpu_bytes(plan), &memory));
    wpx_status status = upload_table(context, plan, memory);
    if (status == WPX_OK)
        status = run_batch(context, plan, views, memory);
    wpx_status given_back = wpx_gpu_give_back(plan->operation, &context->gpu, memory);
    return given_back == WPX_OK ? status : given_back;
}

static wpx_status run_once(const wpx_operation *operation, wpx_context *context,
                           const wpx_call *call) {
    view_lists views;
    wpx_plan *plan;
    WPX_TRY(resolve(operation, context, call, &views));
    WPX_TRY(prepare(operation, context, call, &plan));
    wpx_status status = gpu_bytes(plan) ? run_with_borrowed_memory(context, plan, &views)
                                        : run_batch(context, plan, &views, NULL);
    free(plan);
    return status;
}

wpx_status wpx_run_once(const wpx_operation *operation, wpx_context *context,
                        const wpx_call *call) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(operation->name, context, &scope));
    wpx_status status = run_once(operation, context, call);
    return wpx_context_leave(operation->name, context, &scope, status);
}

static wpx_status give_own_memory(const wpx_context *context, wpx_plan *plan) {
    const char *operation = plan->operation;
    WPX_TRY(wpx_refuse_in_capture(operation, context,
                                  "making this plan uploads a table: make it before the capture"));
    WPX_TRY(wpx_gpu_alloc(operation, WPX_MEMORY_DEVICE, gpu_bytes(plan), &plan->gpu_memory));
    WPX_TRY(wpx_gpu_fence_create(operation, &plan->fence));
    WPX_TRY(upload_table(context, plan, plan->gpu_memory));
    /* The plan may run next on any stream. */
    return wpx_gpu_wait(operation, &context->gpu);
}

static wpx_status create(const wpx_operation *operation, const wpx_context *context,
                         const wpx_call *call, wpx_plan **created) {
    const wpx_image *src = call->src[0].image;
    const wpx_image *dst = call->dst[0].image;
    wpx_plan *plan;
    WPX_TRY(wpx_check_described(operation->name, "src", src));
    WPX_TRY(wpx_check_described(operation->name, "dst", dst));
    wpx_view from = wpx_describe_view("src", src);
    wpx_view to = wpx_describe_view("dst", dst);
    WPX_TRY(wpx_check_same_size(operation->name, &from, &to));
    WPX_TRY(prepare(operation, context, call, &plan));
    plan->device = context->device;
    plan->gpu = context->gpu.ordinal;
    plan->owner = context->gpu.working;
    plan->width = src->width;
    plan->height = src->height;
    plan->src_format = src->format;
    plan->dst_format = dst->format;
    wpx_status status = gpu_bytes(plan) ? give_own_memory(context, plan) : WPX_OK;
    if (status == WPX_OK)
        *created = plan;
    else
        wpx_plan_destroy(plan);
    return status;
}

wpx_status wpx_plan_create(const wpx_operation *operation, wpx_context *context,
                           const wpx_call *call, wpx_plan **plan) {
    if (!plan)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: plan is NULL: pass the address of a wpx_plan *",
                        operation->name);
    *plan = NULL;
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(operation->name, context, &scope));
    wpx_status status = create(operation, context, call, plan);
    return wpx_context_leave(operation->name, context, &scope, status);
}

static wpx_status check_device(const wpx_context *context, const wpx_plan *plan) {
    if (context->device == plan->device && context->gpu.ordinal == plan->gpu)
        return WPX_OK;
    char made_for[32] = "the CPU";
    if (plan->device == WPX_DEVICE_CUDA)
        snprintf(made_for, sizeof made_for, "GPU %d", plan->gpu);
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: plan was made for %s, but context is %s: make a plan with this context",
                    plan->operation, made_for, context->description);
}

static wpx_status check_fits(const wpx_plan *plan, const char *name, const wpx_image *image,
                             wpx_format format) {
    if (image->width == plan->width && image->height == plan->height && image->format == format)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: %s is %dx%d %s, but the plan was made for %dx%d %s: make another plan",
                    plan->operation, name, image->width, image->height,
                    wpx_format_name(image->format), plan->width, plan->height,
                    wpx_format_name(format));
}

static wpx_status run_plan(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                           const wpx_image *dst) {
    const char *operation = plan->operation;
    view_lists views;
    WPX_TRY(check_device(context, plan));
    WPX_TRY(resolve(&(wpx_operation){.name = operation}, context, WPX_ONE_TO_ONE(src, dst, NULL),
                    &views));
    WPX_TRY(check_fits(plan, "src", src, plan->src_format));
    WPX_TRY(check_fits(plan, "dst", dst, plan->dst_format));
    WPX_TRY(wpx_check_same_order(operation, src, dst));

    /* A graph cannot wait for a fence from outside itself. */
    bool capturing = false;
    if (plan->gpu_scratch_bytes)
        WPX_TRY(wpx_gpu_is_capturing(operation, &context->gpu, &capturing));
    if (!plan->gpu_scratch_bytes || capturing)
        return run_batch(context, plan, &views, plan->gpu_memory);
    WPX_TRY(wpx_gpu_fence_await(operation, &context->gpu, plan->fence));
    WPX_TRY(run_batch(context, plan, &views, plan->gpu_memory));
    return wpx_gpu_fence_signal(operation, &context->gpu, plan->fence);
}

wpx_status wpx_plan_run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                        const wpx_image *dst) {
    if (!plan)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "plan_run: plan is NULL: make one, as with "
                                            "wpx_blur_plan, and check its status");
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(plan->operation, context, &scope));
    wpx_status status = run_plan(context, plan, src, dst);
    return wpx_context_leave(plan->operation, context, &scope, status);
}

wpx_reach wpx_plan_reach(const wpx_plan *plan) {
    return plan ? plan->reach : (wpx_reach){0};
}

void wpx_plan_destroy(wpx_plan *plan) {
    wpx_gpu_scope scope;
    if (plan && plan->gpu_memory && wpx_gpu_enter("plan_destroy", plan->owner, &scope) == WPX_OK) {
        (void)wpx_gpu_free("plan_destroy", WPX_MEMORY_DEVICE, plan->gpu_memory);
        if (plan->fence)
            (void)wpx_gpu_fence_destroy("plan_destroy", plan->fence);
        wpx_gpu_leave(&scope);
    }
    free(plan);
}
