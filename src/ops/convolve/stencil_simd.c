/* Drives the SIMD passes for a 2-D filter.
 *
 * Each source row is widened once, with its borders, into a ring of as many rows as the kernel has.
 * Every weight then reads the ring at its own offset. An image too wide for the ring to stay in the
 * cache is taken in strips. */
#include "cpu/parallel.h"
#include "ops/convolve/stencil.h"
#include "ops/filter/passes.h"

enum {
    RING_BYTES = 384 * 1024,
    NARROWEST_STRIP = 256
};

typedef struct simd_job {
    const wpx_task *task;
    const wpx_stencil *stencil;
    wpx_pass_function *widen;
    wpx_pass_function *filter;
    int32_t strip_pixels;
    int32_t value_bytes; /* in the ring */
    int32_t ring_pitch;
} simd_job;

/* Pixels [begin, end) of `row`, which may be NULL for the constant, one sample at a time. */
static void widen_border(const simd_job *job, const uint8_t *row, int32_t begin, int32_t end,
                         uint8_t *to) {
    const wpx_frame *src = job->task->src;
    const wpx_edge *edge = &job->stencil->edge;
    wpx_type type = job->stencil->shape.fixed ? WPX_TYPE_U16 : WPX_TYPE_F32;
    for (int32_t x = begin; x < end; x++) {
        int32_t from = wpx_border_index(x, src->width, edge->border);
        for (int32_t c = 0; c < src->channels; c++) {
            wpx_tap value = wpx_tap_value(edge, from == WPX_OUTSIDE ? NULL : row,
                                          from * src->channels + c, c, src->type, false);
            wpx_store_sample(to, (x - begin) * src->channels + c, type, value.real);
        }
    }
}

/* Pixels [begin, end) of row `y`. At least one of them is inside the image. */
static void widen_row(const simd_job *job, int32_t y, int32_t begin, int32_t end, uint8_t *to) {
    const wpx_frame *src = job->task->src;
    const uint8_t *row = wpx_border_row(src, y, job->stencil->edge.border);
    if (!row) {
        widen_border(job, NULL, begin, end, to);
        return;
    }
    int32_t first = WPX_MAX(begin, 0);
    int32_t last = WPX_MIN(end, src->width);
    int32_t pixel_bytes = job->value_bytes * src->channels;
    const uint8_t *from = row + first * wpx_pixel_bytes(src);
    wpx_pass pass = {.rows = &from, .out = to + (first - begin) * pixel_bytes};
    job->widen(&pass, 0, (size_t)(last - first) * src->channels);
    widen_border(job, row, begin, first, to);
    widen_border(job, row, last, end, to + (last - begin) * pixel_bytes);
}

/* Points the pass at each weight's values, when the kernel's top row is in ring row `top`. Fixed
 * weights go in pairs, and without the zeros. */
static void aim(const simd_job *job, int32_t top, void *table, wpx_pass *pass) {
    const wpx_stencil_shape *shape = &job->stencil->shape;
    const wpx_tap *weight = job->stencil->weights;
    const uint8_t **rows = table;
    wpx_term *terms = table;
    int32_t count = 0;
    for (int32_t i = 0; i < shape->width; i++) {
        for (int32_t j = 0, row = top; j < shape->height; j++, weight++) {
            int32_t offset =
                row * job->ring_pitch + i * job->task->src->channels * job->value_bytes;
            row = row + 1 < shape->height ? row + 1 : 0;
            if (!shape->fixed) {
                rows[count++] = pass->sums + offset;
            } else if (weight->fixed && count % 2 == 0) {
                terms[count++ / 2] = (wpx_term){offset, offset, weight->fixed & 0xffff};
            } else if (weight->fixed) {
                terms[count / 2].far = offset;
                terms[count++ / 2].weight |= weight->fixed << 16;
            }
        }
    }
    pass->rows = rows;
    pass->terms = terms;
    pass->count = shape->fixed ? (count + 1) / 2 : count;
}

static void filter_strip(const simd_job *job, int32_t x, int32_t begin, int32_t end,
                         uint8_t *ring) {
    const wpx_stencil_shape *shape = &job->stencil->shape;
    const wpx_frame *src = job->task->src;
    const wpx_frame *dst = job->task->dst;
    int32_t pixels = WPX_MIN(job->strip_pixels, src->width - x);
    int32_t left = x - shape->anchor_x;
    wpx_pass pass = {.taps = job->stencil->weights,
                     .group = shape->group_columns * shape->height,
                     .sums = ring,
                     .finish = shape->finish,
                     .start = shape->start,
                     .scale = shape->scale};
    for (int32_t step = 0; step < end - begin + shape->height - 1; step++) {
        int32_t newest = begin - shape->anchor_y + step;
        widen_row(job, newest, left, left + pixels + shape->width - 1,
                  ring + step % shape->height * job->ring_pitch);
        int32_t y = begin + step - (shape->height - 1);
        if (y < begin)
            continue;
        int32_t last = src->height - 1;
        aim(job, (step + 1) % shape->height, ring + shape->height * job->ring_pitch, &pass);
        pass.out = wpx_row(dst, y) + x * wpx_pixel_bytes(dst);
        pass.next_out = wpx_row(dst, WPX_MIN(y + 1, last)) + x * wpx_pixel_bytes(dst);
        pass.next_source = wpx_row(src, WPX_MIN(newest + 1, last)) + x * wpx_pixel_bytes(src);
        job->filter(&pass, 0, (size_t)pixels * src->channels);
    }
}

static void filter_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    const simd_job *job = argument;
    for (int32_t x = 0; x < job->task->src->width; x += job->strip_pixels)
        filter_strip(job, x, begin, end, scratch);
}

wpx_status wpx_stencil_simd(const wpx_task *task) {
    const wpx_stencil *stencil = (const wpx_stencil *)task->plan;
    const wpx_stencil_shape *shape = &stencil->shape;
    const wpx_frame *src = task->src;
    const wpx_passes *passes = wpx_passes_for(task->context);
    simd_job job = {task, stencil, passes->widen_u8, passes->signed_u8, .value_bytes = 2};
    if (!shape->fixed)
        job = (simd_job){task, stencil, passes->floats_from[src->type - WPX_TYPE_U8],
                         passes->filter_to[task->dst->type - WPX_TYPE_U8], .value_bytes = 4};
    int32_t pixel_bytes = job.value_bytes * src->channels;
    int32_t widest = WPX_MAX(RING_BYTES / shape->height / pixel_bytes, NARROWEST_STRIP);
    job.strip_pixels = (int32_t)wpx_divide_up(src->width, wpx_divide_up(src->width, widest));
    job.ring_pitch = (int32_t)wpx_round_up(
        (job.strip_pixels + shape->width - 1) * pixel_bytes + WPX_PASS_SLACK, WPX_CACHE_LINE);

    int32_t weights = shape->width * shape->height;
    wpx_row_work work = {
        .operation = task->plan->operation,
        .run = filter_rows,
        .job = &job,
        .rows = src->height,
        .row_cost = (int64_t)wpx_row_bytes(src) * weights,
        .scratch_bytes = (size_t)shape->height * job.ring_pitch + weights * sizeof(wpx_term),
    };
    return wpx_parallel_rows(task->context->threads, &work);
}
