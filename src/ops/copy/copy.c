/* Within a device, a copy is a program without instructions. Between them, it is CUDA's. */
#include <stdio.h>
#include <warpix/copy.h>

#include "core/validate.h"
#include "engine/descriptor.h"

static void compile(const wpx_arguments *step, wpx_program *program) {
    (void)step, (void)program;
}

static const wpx_descriptor copy_by_kernel = {
    {"copy", .kind = WPX_OPERATION_COPY, .types = WPX_EVERY_TYPE}, .compile = compile};

/* `overlaps` says that the caller does not wait for the copy. */
static wpx_status copy_batch(wpx_context *context, const wpx_view *src, const wpx_view *dst,
                             bool overlaps) {
    bool is_upload = dst->memory == WPX_MEMORY_DEVICE;
    /* Managed memory is left out, since the caller's kernels may well be writing it. */
    bool transfers =
        overlaps && (is_upload ? src : dst)->memory == WPX_MEMORY_PINNED && src->planes == 1;
    wpx_frame from = wpx_view_frame(src, 0, 0);
    wpx_frame to = wpx_view_frame(dst, 0, 0);
    if (transfers)
        return wpx_gpu_transfer("copy", &context->gpu, &from, &to, src->count, is_upload);
    WPX_TRY(wpx_gpu_await_caller("copy", &context->gpu));
    for (int32_t plane = 0; plane < src->planes; plane++) {
        from = wpx_view_frame(src, 0, plane);
        to = wpx_view_frame(dst, 0, plane);
        WPX_TRY(wpx_gpu_copy_frames("copy", &context->gpu, &from, &to, src->count));
    }
    return WPX_OK;
}

static wpx_status copy_views(wpx_context *context, const wpx_view *src, const wpx_view *dst,
                             bool asynchronous) {
    bool pageable = src->memory == WPX_MEMORY_HOST || dst->memory == WPX_MEMORY_HOST;
    bool waits = pageable || (dst->memory != WPX_MEMORY_DEVICE && !asynchronous);
    if (pageable)
        WPX_TRY(wpx_refuse_in_capture("copy", context,
                                      "a graph cannot copy pageable host memory: use "
                                      "WPX_MEMORY_PINNED and wpx_copy_async"));
    else if (waits)
        WPX_TRY(wpx_refuse_in_capture("copy", context,
                                      "wpx_copy would wait for dst: use wpx_copy_async"));

    if (!wpx_same_pixels(src, dst)) {
        WPX_TRY(wpx_check_disjoint("copy", src, dst));
        WPX_TRY(copy_batch(context, src, dst, asynchronous && !waits));
    }
    if (waits) {
        /* A view that is copied onto itself has queued nothing, and still waits for earlier work.
         */
        WPX_TRY(wpx_await_caller("copy", context));
        WPX_TRY(wpx_gpu_wait("copy", &context->gpu));
    }
    snprintf(context->last_kernel, sizeof context->last_kernel, "copy_cuda");
    return WPX_OK;
}

/* Within a GPU, a kernel takes any pitch and a whole batch at the speed of a plain copy. */
static bool suits_kernel(const wpx_context *context, const wpx_view *src, const wpx_view *dst) {
    return src->memory == WPX_MEMORY_DEVICE && dst->memory == WPX_MEMORY_DEVICE &&
           src->gpu == context->gpu.ordinal && dst->gpu == context->gpu.ordinal &&
           !wpx_same_pixels(src, dst);
}

static wpx_status check_and_copy(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                                 bool asynchronous) {
    /* The commonest call needs its views checked only once. */
    if (!wpx_on_gpu(context) && src && dst && src->format == dst->format)
        return wpx_run_operation(&copy_by_kernel, context, src, dst, NULL);
    wpx_view from;
    wpx_view to;
    WPX_TRY(wpx_resolve_view("copy", "src", context, src, WPX_ACCESS_COPY, &from));
    WPX_TRY(wpx_resolve_view("copy", "dst", context, dst, WPX_ACCESS_COPY, &to));
    WPX_TRY(wpx_check_same_size("copy", &from, &to));
    WPX_TRY(wpx_check_same_count("copy", &from, &to));
    if (src->format != dst->format) /* NOLINT(clang-analyzer-core.NullDereference): they resolved */
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "copy: src is %s but dst is %s: make dst %s, or use wpx_convert",
                        wpx_format_name(src->format), wpx_format_name(dst->format),
                        wpx_format_name(src->format));
    WPX_TRY(wpx_check_same_meaning("copy", src, dst));
    if (suits_kernel(context, &from, &to))
        return wpx_run_operation(&copy_by_kernel, context, src, dst, NULL);
    return copy_views(context, &from, &to, asynchronous);
}

static wpx_status copy(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       bool asynchronous) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter("copy", context, &scope));
    wpx_status status = check_and_copy(context, src, dst, asynchronous);
    return wpx_context_leave("copy", context, &scope, status);
}

wpx_status wpx_copy(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return copy(context, src, dst, false);
}

wpx_status wpx_copy_async(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return copy(context, src, dst, true);
}
