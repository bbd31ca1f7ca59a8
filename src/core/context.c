#include "core/context.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/params.h"
#include "cpu/pool.h"

static wpx_status check_params(const wpx_context_params *params) {
    if ((uint32_t)params->device > WPX_DEVICE_CUDA)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "context_create: device is %d: use WPX_DEVICE_CPU or WPX_DEVICE_CUDA",
                        params->device);
    if (params->threads < 0 || params->threads > WPX_MAX_THREADS)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "context_create: threads is %d: use 1 to %d, or 0 for every core",
                        params->threads, WPX_MAX_THREADS);
    if (params->gpu < 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "context_create: gpu is %d: GPUs are numbered from 0",
                        params->gpu);
    if (params->device != WPX_DEVICE_CUDA && (params->gpu || params->stream))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "context_create: gpu is %d and stream is %p, but the device is the CPU: "
                        "set device to WPX_DEVICE_CUDA, or leave both 0",
                        params->gpu, params->stream);
    return WPX_OK;
}

static wpx_status open_context(wpx_context *context, const wpx_context_params *params) {
    context->device = params->device ? params->device : WPX_DEVICE_CPU;
    context->threads = params->threads ? params->threads : wpx_default_threads();
    WPX_TRY(wpx_best_path(context->device, &context->path));
    if (wpx_on_gpu(context))
        return wpx_gpu_open(&context->gpu, params->gpu, params->stream, context->description,
                            sizeof context->description);
    snprintf(context->description, sizeof context->description, "CPU, %s, %d thread%s",
             wpx_path_name(context->path), context->threads, context->threads == 1 ? "" : "s");
    return WPX_OK;
}

wpx_status wpx_context_create(wpx_context **context, const wpx_context_params *params) {
    if (!context)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "context_create: context is NULL: pass the address of a wpx_context *");
    *context = NULL;
    wpx_context_params known = {WPX_PARAMS_INIT(context)};
    if (params)
        WPX_TRY(WPX_READ_PARAMS("context_create", context, stream, params, &known));
    WPX_TRY(check_params(&known));

    wpx_context *created = calloc(1, sizeof *created);
    if (!created)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "context_create: out of host memory");
    wpx_status status = open_context(created, &known);
    if (status == WPX_OK)
        *context = created;
    else
        free(created);
    return status;
}

void wpx_context_destroy(wpx_context *context) {
    if (context && context->workspace)
        context->free_workspace(context->workspace);
    if (context && wpx_on_gpu(context))
        wpx_gpu_close(&context->gpu);
    free(context);
}

static wpx_status check_context(const char *operation, const wpx_context *context) {
    if (!context)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: context is NULL: make one with wpx_context_create, and check its "
                        "status",
                        operation);
    return WPX_OK;
}

wpx_status wpx_context_enter(const char *operation, wpx_context *context, wpx_gpu_scope *scope) {
    WPX_TRY(check_context(operation, context));
    return wpx_on_gpu(context) ? wpx_gpu_begin_call(operation, &context->gpu, scope) : WPX_OK;
}

wpx_status wpx_context_leave(const char *operation, wpx_context *context, wpx_gpu_scope *scope,
                             wpx_status status) {
    return wpx_on_gpu(context) ? wpx_gpu_end_call(operation, &context->gpu, scope, status) : status;
}

wpx_status wpx_refuse_in_capture(const char *operation, const wpx_context *context,
                                 const char *reason_and_cure) {
    bool capturing = false;
    if (wpx_on_gpu(context))
        WPX_TRY(wpx_gpu_is_capturing(operation, &context->gpu, &capturing));
    if (capturing)
        return WPX_FAIL(WPX_ERROR_CAPTURE, "%s: the stream is capturing a CUDA graph, and %s",
                        operation, reason_and_cure);
    return WPX_OK;
}

wpx_status wpx_context_set_stream(wpx_context *context, void *stream) {
    WPX_TRY(check_context("context_set_stream", context));
    if (!wpx_on_gpu(context))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "context_set_stream: context runs on the CPU, which "
                                            "has no streams: create it with WPX_DEVICE_CUDA");
    wpx_gpu_set_stream(&context->gpu, stream);
    return WPX_OK;
}

void *wpx_context_stream(const wpx_context *context) {
    return context && wpx_on_gpu(context) ? wpx_gpu_stream_for_caller(&context->gpu) : NULL;
}

wpx_status wpx_context_synchronize(wpx_context *context) {
    const char *operation = "context_synchronize";
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(operation, context, &scope));
    if (!wpx_on_gpu(context))
        return WPX_OK;
    wpx_status status =
        wpx_refuse_in_capture(operation, context, "a graph cannot wait: end the capture first");
    if (status == WPX_OK)
        status = wpx_gpu_wait_for_calls(operation, &context->gpu);
    return wpx_context_leave(operation, context, &scope, status);
}

wpx_status wpx_context_is_capturing(wpx_context *context, int32_t *capturing) {
    const char *operation = "context_is_capturing";
    if (!capturing)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: capturing is NULL: pass an int32_t's address",
                        operation);
    bool found = false;
    wpx_gpu_scope scope;
    *capturing = 0;
    WPX_TRY(wpx_context_enter(operation, context, &scope));
    wpx_status status =
        wpx_on_gpu(context) ? wpx_gpu_is_capturing(operation, &context->gpu, &found) : WPX_OK;
    *capturing = found;
    return wpx_context_leave(operation, context, &scope, status);
}

wpx_status wpx_context_release_with_graph(wpx_context *context, void (*release)(void *),
                                          void *argument) {
    const char *operation = "context_release_with_graph";
    WPX_TRY(check_context(operation, context));
    if (!release || !wpx_on_gpu(context))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s", operation,
                        release ? "context runs on the CPU, which has no graphs: create it with "
                                  "WPX_DEVICE_CUDA"
                                : "release is NULL: pass a function");
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(operation, context, &scope));
    return wpx_context_leave(
        operation, context, &scope,
        wpx_gpu_release_with_graph(operation, &context->gpu, release, argument));
}

int32_t wpx_cpu_threads(int32_t threads) {
    return wpx_usable_threads(threads ? threads : wpx_default_threads());
}

const char *wpx_context_description(const wpx_context *context) {
    return context ? context->description : "";
}

const char *wpx_context_last_kernel(const wpx_context *context) {
    return context ? context->last_kernel : "";
}
