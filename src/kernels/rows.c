#include "kernels/rows.h"

#include "cpu/features.h"
#include "cpu/parallel.h"

enum {
    /* A smaller result is made sooner too, but its reader loses more than that gains. */
    STREAMED_BYTES = 3 << 19,
    /* A row's unaligned ends go through the cache, and a shorter row does not repay them. */
    STREAMED_ROW_BYTES = 1024
};

typedef struct row_job {
    const wpx_task *task;
    wpx_row_kernel kernel;
    bool takes_bands;
} row_job;

/* An unused frame, which is all zeros, passes. */
static bool can_join(const wpx_frame *frame) {
    return frame->pitch == wpx_row_bytes(frame) &&
           frame->pitch * frame->height <= WPX_MAX_ROW_BYTES;
}

static void join(wpx_frame *frame) {
    frame->width *= frame->height;
    frame->pitch *= frame->height;
    frame->height = 1;
}

void wpx_join_rows(wpx_task *task) {
    for (int i = 0; i < WPX_MAX_OPERANDS; i++)
        if (!can_join(&task->src[i]) || !can_join(&task->dst[i]))
            return;
    for (int i = 0; i < WPX_MAX_OPERANDS; i++) {
        join(&task->src[i]);
        join(&task->dst[i]);
    }
}

static void select_rows(wpx_frame *part, const wpx_frame *whole, int32_t first, int32_t count) {
    for (int i = 0; i < WPX_MAX_OPERANDS && whole[i].data; i++) {
        part[i].data = wpx_row(&whole[i], first);
        part[i].height = count;
    }
}

void wpx_run_rows(const wpx_task *band, wpx_row_kernel kernel) {
    wpx_task row = *band;
    for (int32_t y = 0; y < band->dst[0].height; y++) {
        select_rows(row.src, band->src, y, 1);
        select_rows(row.dst, band->dst, y, 1);
        kernel(&row);
    }
}

static void run_band(const void *argument, int32_t begin, int32_t end, void *scratch) {
    (void)scratch;
    const row_job *job = argument;
    wpx_task band = *job->task;
    select_rows(band.src, job->task->src, begin, end - begin);
    select_rows(band.dst, job->task->dst, begin, end - begin);
    wpx_join_rows(&band);
    if (job->takes_bands)
        job->kernel(&band);
    else
        wpx_run_rows(&band, job->kernel);
}

static wpx_status share_out(const row_job *job) {
    const wpx_task *task = job->task;
    wpx_row_work work = {task->plan->operation,
                         run_band,
                         job,
                         task->dst[0].height,
                         WPX_MAX(wpx_row_bytes(&task->src[0]), wpx_row_bytes(&task->dst[0])),
                         0};
    return wpx_parallel_rows(task->context->threads, &work);
}

wpx_status wpx_for_each_row(const wpx_task *task, wpx_row_kernel kernel) {
    return share_out(&(row_job){task, kernel, false});
}

wpx_status wpx_for_each_band(const wpx_task *task, wpx_row_kernel kernel) {
    return share_out(&(row_job){task, kernel, true});
}

bool wpx_suits_streaming(const wpx_task *task) {
    int64_t bytes = 0;
    for (int i = 0; i < WPX_MAX_OPERANDS; i++)
        bytes += (int64_t)wpx_row_bytes(&task->dst[i]) * task->dst[i].height;
    if (task->dst->data == task->src->data || bytes < STREAMED_BYTES)
        return false;
    wpx_task joined = *task;
    wpx_join_rows(&joined);
    return wpx_row_bytes(joined.dst) >= STREAMED_ROW_BYTES && wpx_cpu_gains_by_streaming();
}
