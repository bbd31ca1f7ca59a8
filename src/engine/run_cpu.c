/* The engine owns the threads. Each takes a run of rows, and pulls it band by band through all the
 * nodes of a pass. */
#include "cpu/features.h"
#include "cpu/parallel.h"
#include "cpu/pool.h"
#include "engine/run.h"

enum {
    /* A smaller result is made sooner too, but its reader loses more than that gains. */
    STREAMED_BYTES = 3 << 19,
    IMAGES_PER_THREAD = 4 /* even out images of unequal size */
};

typedef struct pass_job {
    const wpx_run *run;
    const wpx_item *item;
    int64_t image;
    int32_t first; /* nodes */
    int32_t last;
    wpx_rows rows; /* or the pieces of a kernel that makes the whole image */
    bool is_in_pieces;
    int32_t row_multiple;
    int32_t shares;
    bool streams;
    uint8_t *whole;
    uint8_t *threads;
    size_t thread_bytes;
} pass_job;

static void run_node(const pass_job *job, int32_t index, uint8_t *own, wpx_rows rows,
                     bool continues) {
    const wpx_node *node = &job->item->schedule->nodes[index];
    const wpx_stage *stage = node->stage;
    wpx_between between = {job->whole, .images = 1};
    between.thread = own;
    for (int32_t plane = 0; plane < wpx_plane_runs(node); plane++) {
        wpx_task task = {.begin = rows.begin,
                         .end = rows.end,
                         .continues = continues,
                         .scratch = own + node->scratch_offset + plane * wpx_scratch_stride(stage)};
        wpx_fill_task(job->run, job->item, index, job->image, plane, &between, &task);
        task.streams = job->streams && index == job->last && task.dst->data != task.src->data;
        (job->is_in_pieces ? stage->cpu_whole : stage->cpu)(&task);
    }
}

static void run_bands(const pass_job *job, uint8_t *own, wpx_rows rows) {
    const wpx_schedule *schedule = job->item->schedule;
    int32_t band_rows = schedule->nodes[job->last].band_rows;
    wpx_progress *progress = (wpx_progress *)own;
    for (int32_t i = 0; i <= job->last - job->first; i++)
        progress[i].made = -1;
    for (int32_t y = rows.begin; y < rows.end; y += band_rows) {
        wpx_find_needed_rows(schedule, job->last, (wpx_rows){y, WPX_MIN(y + band_rows, rows.end)},
                             progress);
        for (int32_t i = 0; i <= job->last - job->first; i++) {
            wpx_progress *node = &progress[i];
            wpx_rows missing = {WPX_MAX(node->made, node->needed.begin), node->needed.end};
            if (missing.begin >= missing.end)
                continue;
            run_node(job, job->first + i, own, missing, missing.begin == node->made);
            node->made = missing.end;
        }
    }
}

static int32_t start_of_share(const pass_job *job, int64_t share) {
    int64_t units = wpx_divide_up(job->rows.end - job->rows.begin, job->row_multiple);
    return (int32_t)WPX_MIN(job->rows.begin + units * share / job->shares * job->row_multiple,
                            job->rows.end);
}

static void run_share(const void *argument, int64_t share, int32_t worker) {
    const pass_job *job = argument;
    uint8_t *own = job->threads + worker * job->thread_bytes;
    wpx_rows rows = {start_of_share(job, share), start_of_share(job, share + 1)};
    if (job->first == job->last)
        run_node(job, job->last, own, rows, false);
    else
        run_bands(job, own, rows);
}

static void run_pass(pass_job job, int32_t threads) {
    const wpx_node *nodes = job.item->schedule->nodes;
    const wpx_node *last = &nodes[job.last];
    int32_t rows = job.rows.end - job.rows.begin;
    int64_t cost = 0;
    for (int32_t i = job.first; i <= job.last; i++)
        cost += nodes[i].stage->row_cost * wpx_plane_runs(&nodes[i]) *
                ((int64_t)rows * nodes[i].height / last->height);
    job.streams &=
        (int64_t)last->width * rows * wpx_format_pixel_bytes(last->format) >= STREAMED_BYTES &&
        wpx_cpu_gains_by_streaming();
    job.is_in_pieces = job.first == job.last && last->stage->cpu_whole && rows == last->height;
    if (job.is_in_pieces)
        job.rows.end = last->stage->whole_pieces;
    job.row_multiple = job.is_in_pieces ? 1 : 2;
    int32_t units = (int32_t)wpx_divide_up(job.rows.end - job.rows.begin, job.row_multiple);
    threads = wpx_threads_worth(WPX_MIN(threads, units), cost);
    job.shares =
        wpx_count_bands(threads, units, job.is_in_pieces ? 0 : (last->warm_up_rows + 1) / 2);
    wpx_run_pieces(threads, job.shares, run_share, &job);
}

/* `rows` are those of the last pass. */
static void run_image(pass_job job, int32_t threads, wpx_rows rows) {
    const wpx_schedule *schedule = job.item->schedule;
    for (job.last = 0; job.last < schedule->count; job.last++) {
        const wpx_node *node = &schedule->nodes[job.last];
        if (!node->ends_pass)
            continue;
        job.rows = job.last + 1 == schedule->count ? rows : (wpx_rows){0, node->height};
        run_pass(job, threads);
        job.first = job.last + 1;
    }
}

static wpx_rows all_rows(const wpx_item *item) {
    return (wpx_rows){0, item->schedule->result.height};
}

static pass_job start_job(const wpx_run *run, const wpx_cpu_share *share, uint8_t *memory) {
    return (pass_job){run,
                      run->items,
                      .streams = share->may_stream,
                      .whole = memory,
                      .threads = memory + share->whole_bytes,
                      .thread_bytes = share->thread_bytes};
}

static void run_batch(pass_job job, int32_t threads) {
    for (job.image = 0; job.image < job.item->dst->count; job.image++)
        run_image(job, threads, all_rows(job.item));
}

typedef struct images_job {
    const wpx_run *run;
    const wpx_cpu_share *share;
    uint8_t *memory;
} images_job;

/* A piece is an image of a list, or else of the one batch. */
static int64_t count_pieces(const wpx_run *run) {
    return run->count > 1 ? run->count : run->items->dst->count;
}

static void run_alone(const void *argument, int64_t piece, int32_t worker) {
    const images_job *images = argument;
    const wpx_cpu_share *share = images->share;
    pass_job job = start_job(images->run, share,
                             images->memory + worker * (share->whole_bytes + share->thread_bytes));
    if (images->run->count > 1) {
        job.item += piece;
        run_batch(job, 1);
    } else {
        job.image = piece;
        run_image(job, 1, all_rows(job.item));
    }
}

wpx_cpu_share wpx_share_cpu(const wpx_run *run) {
    wpx_cpu_share share = {.may_stream = true};
    double total = 0;
    int64_t largest = 0;
    for (const wpx_item *item = run->items; item < run->items + run->count; item++) {
        total += (double)item->schedule->cost * (double)item->dst->count;
        largest = WPX_MAX(largest, item->schedule->cost);
        share.thread_bytes = WPX_MAX(share.thread_bytes, item->schedule->thread_bytes);
        share.whole_bytes = WPX_MAX(share.whole_bytes, item->schedule->whole_bytes);
    }
    share.threads = wpx_usable_threads(
        wpx_threads_worth(run->context->threads, (int64_t)WPX_MIN(total, 0x1p62)));
    int32_t for_one = wpx_threads_worth(share.threads, largest);
    int64_t pieces = count_pieces(run);
    share.by_images =
        share.threads > 1 && pieces > for_one &&
        (for_one < share.threads ||
         (pieces >= (int64_t)IMAGES_PER_THREAD * share.threads && !share.whole_bytes));
    size_t each = share.thread_bytes + (share.by_images ? share.whole_bytes : 0);
    if (__builtin_mul_overflow(each, (size_t)share.threads, &share.bytes) ||
        __builtin_add_overflow(share.bytes, share.by_images ? 0 : share.whole_bytes, &share.bytes))
        share.bytes = SIZE_MAX;
    return share;
}

void wpx_run_on_cpu(const wpx_run *run, const wpx_cpu_share *share, uint8_t *memory) {
    if (share->by_images) {
        wpx_run_pieces(share->threads, count_pieces(run), run_alone,
                       &(images_job){run, share, memory});
        return;
    }
    pass_job job = start_job(run, share, memory);
    for (; job.item < run->items + run->count; job.item++)
        run_batch(job, share->threads);
}

void wpx_run_rows_on_cpu(const wpx_run *run, const wpx_cpu_share *share, uint8_t *memory,
                         wpx_rows rows) {
    run_image(start_job(run, share, memory), share->threads, rows);
}
