/* An image too wide for the ring to stay in the cache is taken in strips. */
#include "kernels/filter/ring.h"

#include "cpu/memory.h"
#include "cpu/vector.h"
#include "kernels/filter/padding.h"
#include "kernels/pointwise/epilogue.h"

enum {
    RING_BYTES = 384 * 1024,
    NARROWEST_STRIP = 256,
    BAND_PER_WARM_UP = 8,
    SHORTEST_DIRECT_BYTES = 2048 /* a shorter row is quicker to copy than to take in three parts */
};

typedef struct ring_job {
    const wpx_task *task;
    const wpx_ring_filter *filter;
    int32_t strip_pixels;
    int32_t ring_rows; /* even */
    size_t ring_pitch;
    size_t padded_pitch;
    bool can_continue; /* from one band to the next, without filling the ring again */
} ring_job;

/* A run of the values that a fill makes, and the strip's pixels that they depend on. */
typedef struct piece {
    int32_t begin;
    int32_t end;
    int32_t first_pixel;
    int32_t last_pixel;
} piece;

/* One thread's scratch, and the strip that it is working on. */
typedef struct strip {
    uint8_t *const *ring; /* its rows twice over, so that they can be read in order from any */
    uint8_t *padded;
    wpx_pair_term *terms;
    wpx_ring_pass pass;
    int32_t x;
    int32_t width;
    int32_t left; /* the first pixel that it reads */
    piece whole;
    piece head, middle, tail; /* the middle needs no borders, and may be empty */
} strip;

static uint32_t weight_pair(const wpx_tap *column, int32_t height, int32_t j) {
    uint32_t upper = j >= 0 && j < height ? column[j].fixed : 0;
    uint32_t lower = j + 1 < height ? column[j + 1].fixed : 0;
    return (upper & 0xffff) | lower << 16;
}

/* Turns fixed-point weights into terms over the ring as it now lies, leaving out the zeros. */
static int32_t aim(const wpx_ring_pass *pass, wpx_pair_term *terms) {
    int32_t count = 0;
    for (int32_t j = 0; j <= pass->height; j += 2) {
        const wpx_tap *column = pass->weights;
        for (ptrdiff_t i = 0; i < pass->width; i++, column += pass->height) {
            terms[count] = (wpx_pair_term){
                pass->ring[j] + i * pass->channels * WPX_PAIR_BYTES,
                {weight_pair(column, pass->height, j), weight_pair(column, pass->height, j - 1)}};
            count += terms[count].weights[0] || terms[count].weights[1];
        }
    }
    return count;
}

/* `sources` start at the piece's first value. `newest` are the ring rows to fill. */
static void fill_from(const ring_job *job, strip *part, const piece *run,
                      const uint8_t *const *sources, uint8_t *const *newest) {
    /* Pairs take the room of both rows. */
    ptrdiff_t size = job->filter->floats ? sizeof(float) : WPX_PAIR_BYTES;
    for (int i = 0; i < 2; i++) {
        part->pass.source[i] = sources[i];
        part->pass.out[i] = newest[i] + run->begin * size;
    }
    job->filter->fill(&part->pass, (size_t)wpx_round_up(run->end - run->begin, WPX_FILL_MULTIPLE));
}

/* The same from copies of `rows` that have their borders. */
static void fill_padded(const ring_job *job, strip *part, const piece *run,
                        const uint8_t *const *rows, uint8_t *const *newest) {
    const wpx_frame *src = job->task->src;
    const uint8_t *sources[2];
    if (run->begin == run->end)
        return;
    for (int i = 0; i < 2; i++) {
        uint8_t *padded = part->padded + i * job->padded_pitch;
        wpx_copy_padded(src, job->filter->edge, rows[i], part->left + run->first_pixel,
                        part->left + run->last_pixel,
                        padded + run->first_pixel * wpx_pixel_bytes(src));
        sources[i] = padded + (ptrdiff_t)run->begin * wpx_sample_bytes(src->type);
    }
    fill_from(job, part, run, sources, newest);
}

/* From rows `y` and `y + 1`. */
static void fill(const ring_job *job, strip *part, int32_t y, uint8_t *const *newest) {
    const wpx_frame *src = job->task->src;
    wpx_border border = job->filter->edge->border;
    /* Rows come in pairs, but one that no result needs may not have been made yet. */
    int32_t last = job->task->end - 1 + job->task->stage->reach.down;
    const uint8_t *rows[] = {wpx_border_row(src, WPX_MIN(y, last), border),
                             wpx_border_row(src, WPX_MIN(y + 1, last), border)};
    if (!rows[0] || !rows[1] || part->middle.begin == part->middle.end) {
        fill_padded(job, part, &part->whole, rows, newest);
        return;
    }
    int64_t offset =
        ((int64_t)part->left * src->channels + part->middle.begin) * wpx_sample_bytes(src->type);
    fill_padded(job, part, &part->head, rows, newest);
    fill_from(job, part, &part->middle, (const uint8_t *[]){rows[0] + offset, rows[1] + offset},
              newest);
    fill_padded(job, part, &part->tail, rows, newest);
}

/* Each value depends on `halo` further samples. */
static piece make_piece(int32_t begin, int32_t end, int32_t halo, int32_t channels) {
    return (piece){begin, end, begin / channels, (int32_t)wpx_divide_up(end + halo, channels)};
}

static void place_strip(const ring_job *job, int32_t x, strip *part) {
    const wpx_frame *src = job->task->src;
    const wpx_reach *reach = &job->task->stage->reach;
    int32_t channels = src->channels;
    part->x = x;
    part->width = WPX_MIN(job->strip_pixels, src->width - x);
    part->left = x - reach->left;
    int32_t pixels = reach->left + part->width + reach->right;
    int32_t halo = job->filter->fill_goes_along ? (pixels - part->width) * channels : 0;
    int32_t values = pixels * channels - halo;
    int32_t before = WPX_MAX(-part->left, 0) * channels;
    int32_t inside = WPX_MIN(pixels - reach->left, src->width - x) + reach->left;
    int32_t begin = (int32_t)wpx_round_up(before, WPX_FILL_MULTIPLE);
    int32_t end = (inside * channels - halo) / WPX_FILL_MULTIPLE * WPX_FILL_MULTIPLE;
    if ((end - begin) * wpx_sample_bytes(src->type) < SHORTEST_DIRECT_BYTES)
        begin = end = 0;
    part->whole = make_piece(0, values, halo, channels);
    part->head = make_piece(0, begin, halo, channels);
    part->middle = make_piece(begin, end, halo, channels);
    part->tail = make_piece(end, values, halo, channels);
}

/* Pixel `x` of row `y`, or of the nearest row. */
static uint8_t *pixel_near(const wpx_frame *frame, int32_t x, int32_t y) {
    return wpx_row(frame, WPX_MAX(WPX_MIN(y, frame->height - 1), 0)) + x * wpx_pixel_bytes(frame);
}

/* Makes rows `y` and `below`, which may be the same. */
static void drain(const ring_job *job, strip *part, int32_t y, int32_t below,
                  uint8_t *const *ring) {
    wpx_ring_pass *pass = &part->pass;
    pass->ring = ring;
    pass->down_count = job->filter->floats ? 0 : aim(pass, part->terms);
    for (int i = 0; i < 2; i++) {
        pass->source[i] = pixel_near(job->task->src, part->x, i ? below : y);
        pass->out[i] = pixel_near(job->task->dst, part->x, i ? below : y);
    }
    pass->streams = job->task->streams &&
                    ((uintptr_t)pass->out[0] | (uintptr_t)pass->out[1]) % WPX_CACHE_LINE == 0;
    job->filter->drain(pass, (size_t)part->width * pass->channels);
}

/* What a band leaves for the next, at the start of the scratch. */
typedef struct ring_state {
    int32_t oldest; /* the ring's row */
    bool is_warm;   /* the ring holds every row that the next band needs from above */
} ring_state;

static void filter_strip(const ring_job *job, strip *part, ring_state *state) {
    int32_t begin = job->task->begin;
    int32_t end = job->task->end;
    bool is_warm = job->task->continues && state->is_warm;
    int32_t oldest = is_warm ? state->oldest : 0;
    for (int32_t y = is_warm ? begin : begin - (job->ring_rows - 2); y < end; y += 2) {
        int32_t newest = y - job->task->stage->reach.up + job->ring_rows - 2;
        for (int i = 0; i < 2; i++) {
            part->pass.next_source[i] = pixel_near(job->task->src, part->x, newest + 2 + i);
            /* An epilogue's floats would crowd the cache. */
            part->pass.next_out[i] = job->task->stage->epilogue
                                         ? part->pass.next_source[i]
                                         : pixel_near(job->task->dst, part->x, y + 2 + i);
        }
        fill(job, part, newest, part->ring + oldest);
        oldest = oldest + 2 < job->ring_rows ? oldest + 2 : 0;
        if (y >= begin)
            drain(job, part, y, WPX_MIN(y + 1, end - 1), part->ring + oldest);
    }
    *state = (ring_state){oldest, job->can_continue && (end - begin) % 2 == 0};
}

static ring_job lay_out(const wpx_stage *stage, const wpx_frame *src,
                        const wpx_ring_filter *filter) {
    int32_t width = stage->reach.left + 1 + stage->reach.right;
    ring_job job = {.filter = filter, .ring_rows = filter->pass.height / 2 * 2 + 2};
    int32_t value_bytes = filter->floats ? sizeof(float) : WPX_PAIR_BYTES / 2;
    int32_t widest =
        WPX_MAX(RING_BYTES / job.ring_rows / value_bytes / src->channels, NARROWEST_STRIP);
    job.strip_pixels = (int32_t)wpx_divide_up(src->width, wpx_divide_up(src->width, widest));
    job.can_continue = job.strip_pixels == src->width && filter->pass.height % 2;
    /* The passes run on to the end of a step. */
    int64_t samples = (int64_t)(job.strip_pixels + width - 1) * src->channels;
    samples = wpx_round_up(samples + WPX_FILL_MULTIPLE, WPX_CACHE_LINE);
    job.padded_pitch = (size_t)samples * wpx_sample_bytes(src->type);
    /* An odd number of lines spreads a column over the cache's sets. */
    job.ring_pitch = (size_t)samples * value_bytes + WPX_CACHE_LINE;
    return job;
}

/* The wide stores then overlap the filter's arithmetic. Other work gains nothing by joining. */
static bool accept_epilogue(wpx_stage *stage, const wpx_epilogue *epilogue) {
    (void)stage;
    return epilogue->only_scales && epilogue->type == WPX_TYPE_F32;
}

void wpx_fit_ring(wpx_stage *stage, const wpx_frame *src, const wpx_ring_filter *filter) {
    ring_job job = lay_out(stage, src, filter);
    stage->scratch_bytes = WPX_CACHE_LINE +
                           job.ring_rows * (job.ring_pitch + 2 * sizeof(uint8_t *)) +
                           2 * job.padded_pitch +
                           (size_t)filter->pass.width * (job.ring_rows / 2) * sizeof(wpx_pair_term);
    stage->accept_epilogue = filter->floats ? NULL : accept_epilogue;
    stage->warm_up_rows = filter->fill_goes_along ? filter->pass.height - 1 : 0;
    if (!job.can_continue)
        stage->band_rows = WPX_MAX(BAND_PER_WARM_UP * stage->warm_up_rows, 2 * job.ring_rows);
}

void wpx_run_ring(const wpx_task *task, const wpx_ring_filter *filter) {
    ring_job job = lay_out(task->stage, task->src, filter);
    job.task = task;
    uint8_t *rows = (uint8_t *)task->scratch + WPX_CACHE_LINE;
    uint8_t *padded = rows + job.ring_rows * job.ring_pitch;
    uint8_t **ring = (uint8_t **)(padded + 2 * job.padded_pitch);
    int32_t listed = 2 * job.ring_rows;
    for (int32_t i = 0; i < listed; i++)
        ring[i] = rows + i % job.ring_rows * job.ring_pitch;
    strip part = {ring, padded, (wpx_pair_term *)(ring + listed), .pass = filter->pass};
    part.pass.channels = task->src->channels;
    part.pass.down = part.terms;
    const wpx_epilogue *epilogue = task->stage->epilogue;
    if (epilogue) {
        part.pass.result_scale = epilogue->scale;
        part.pass.result_offset = epilogue->offset;
    }
    for (int32_t x = 0; x < task->src->width; x += part.width) {
        place_strip(&job, x, &part);
        filter_strip(&job, &part, task->scratch);
    }
    if (epilogue && task->streams)
        vec_finish_streaming();
}
