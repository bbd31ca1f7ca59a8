#include <stdio.h>
#include <string.h>
#include <warpix/copy.h>

#include "base/error.h"
#include "core/validate.h"
#include "cpu/parallel.h"
#include "kernels/shuffle/shuffle.h"

typedef struct copy_job {
    wpx_frame src;
    wpx_frame dst;
} copy_job;

static void copy_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    (void)scratch;
    const copy_job *job = argument;
    int64_t row_bytes = wpx_row_bytes(&job->src);
    if (job->src.pitch == row_bytes && job->dst.pitch == row_bytes) {
        memcpy(wpx_row(&job->dst, begin), wpx_row(&job->src, begin), row_bytes * (end - begin));
        return;
    }
    for (int32_t y = begin; y < end; y++)
        memcpy(wpx_row(&job->dst, y), wpx_row(&job->src, y), row_bytes);
}

static wpx_frame as_bytes(const wpx_frame *frame) {
    return (wpx_frame){
        frame->data, frame->pitch, wpx_row_bytes(frame), frame->height, 1, WPX_TYPE_U8, 0};
}

static wpx_status copy_on_cpu(const wpx_context *context, const copy_job *job) {
    wpx_shuffle bytes = {{.operation = "copy"}, wpx_straight_routes(1, 1, WPX_TYPE_U8)};
    wpx_task task = {
        &bytes.plan, context, {as_bytes(&job->src)}, {as_bytes(&job->dst)}, .images = 1};
    wpx_kernel streaming = WPX_CPU_KERNEL(context, NULL, wpx_shuffle_simd);
    if (streaming && wpx_suits_streaming(&task))
        return streaming(&task);
    wpx_row_work work = {"copy", copy_rows, job, job->src.height, wpx_row_bytes(&job->src), 0};
    return wpx_parallel_rows(context->threads, &work);
}

/* `overlaps` says that the caller does not wait for the copy. */
static wpx_status copy_batch(wpx_context *context, const wpx_view *src, const wpx_view *dst,
                             bool overlaps) {
    if (!wpx_on_gpu(context)) {
        for (int64_t i = 0; i < src->count; i++)
            WPX_TRY(
                copy_on_cpu(context, &(copy_job){wpx_view_frame(src, i), wpx_view_frame(dst, i)}));
        return WPX_OK;
    }
    wpx_frame from = wpx_view_frame(src, 0);
    wpx_frame to = wpx_view_frame(dst, 0);
    bool is_upload = dst->memory == WPX_MEMORY_DEVICE;
    /* Managed memory is left out, since the caller's kernels may well be writing it. */
    if (overlaps && (is_upload ? src : dst)->memory == WPX_MEMORY_PINNED)
        return wpx_gpu_transfer("copy", &context->gpu, &from, &to, src->count, is_upload);
    WPX_TRY(wpx_gpu_await_caller("copy", &context->gpu));
    return wpx_gpu_copy_frames("copy", &context->gpu, &from, &to, src->count);
}

static wpx_status copy_views(wpx_context *context, const wpx_view *src, const wpx_view *dst,
                             bool asynchronous) {
    bool pageable = src->memory == WPX_MEMORY_HOST || dst->memory == WPX_MEMORY_HOST;
    bool waits =
        wpx_on_gpu(context) && (pageable || (dst->memory != WPX_MEMORY_DEVICE && !asynchronous));
    if (wpx_on_gpu(context) && pageable)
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
    snprintf(context->last_kernel, sizeof context->last_kernel, "%s",
             wpx_on_gpu(context) ? "copy_cuda" : "copy_cpu");
    return WPX_OK;
}

static wpx_status plan_shuffle(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    return wpx_copy_plan("copy", context, call->src[0].image->format, plan);
}

/* Within a GPU, a kernel takes any pitch and a whole batch at the speed of a plain copy. */
static bool suits_kernel(const wpx_context *context, const wpx_view *src, const wpx_view *dst) {
    return wpx_on_gpu(context) && src->memory == WPX_MEMORY_DEVICE &&
           dst->memory == WPX_MEMORY_DEVICE && src->gpu == context->gpu.ordinal &&
           dst->gpu == context->gpu.ordinal && !wpx_same_pixels(src, dst);
}

static wpx_status check_and_copy(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                                 bool asynchronous) {
    wpx_view from;
    wpx_view to;
    WPX_TRY(wpx_resolve_view("copy", "src", context, src, WPX_ACCESS_COPY, &from));
    WPX_TRY(wpx_resolve_view("copy", "dst", context, dst, WPX_ACCESS_COPY, &to));
    WPX_TRY(wpx_check_same_size("copy", &from, &to));
    WPX_TRY(wpx_check_same_count("copy", &from, &to));
    WPX_TRY(wpx_check_same_format("copy", src, dst));
    static const wpx_operation as_shuffle = {.name = "copy", .prepare = plan_shuffle};
    if (suits_kernel(context, &from, &to))
        return wpx_run_once(&as_shuffle, context, WPX_ONE_TO_ONE(src, dst, NULL));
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
