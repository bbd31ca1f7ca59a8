/* Drives the SIMD passes over an image.
 *
 * Fine taps, and short filters of byte taps, go along the rows first, into a ring. That takes the
 * fewest instructions, but each thread must first filter the rows above its own.
 *
 * The rest go down the columns first, which needs no ring of filtered rows: a row of sums is made
 * straight from the source, given its borders, and filtered along. A few rows are made together, a
 * slice at a time, so that the source rows they share are still in the first-level cache. A wide
 * image is taken in strips, so that they are still in the second for the next few. */
#include "cpu/memory.h"
#include "cpu/vector.h"
#include "kernels/filter/ring.h"
#include "kernels/separable/separable.h"

enum {
    BLOCK_ROWS = 4,
    BAND_PER_TAP = 4, /* each band reads a strip's first rows from beyond the cache */
    STRIP_CACHE_BYTES = 512 * 1024,
    NARROWEST_STRIP = 256,
    STRIP_PER_TAP = 8, /* neighbouring strips both make the sums that they share */
    SLICE_CACHE_BYTES = 16 * 1024,
    SLICE_MULTIPLE = 512,                            /* the longest step */
    MOST_RING_TAPS = WPX_MOST_FIXED_SHARPENING_TAPS, /* of bytes: only the ring can sharpen them */
    SPLIT_TERMS = 2, /* the most that splitting large taps adds to an axis */
    MOST_RING_TERMS = WPX_MOST_FINE_TAPS / 2 + 1 + SPLIT_TERMS
};

typedef struct pass_pair {
    wpx_pass_function *down;
    wpx_pass_function *along;
    int32_t sum_bytes; /* of one sum between them */
} pass_pair;

typedef struct simd_job {
    const wpx_task *task;
    const wpx_separable *filter;
    pass_pair passes;
    wpx_pass down;
    wpx_pass along;
    int32_t strips;
    size_t slice_samples;
    size_t sum_pixel_bytes;
    size_t left_bytes; /* from the start of a row of sums to its pixel 0 */
    size_t sums_pitch;
    uint8_t *sums;
    const uint8_t **rows;         /* room for any pass's input */
    const int32_t *border_pixels; /* for each pixel left of the row, then right of it */
    const uint8_t *constant_row;
    uint8_t constant_sums[WPX_MAX_PIXEL_BYTES + WPX_PASS_SLACK];
} simd_job;

/* The rows that are made together. */
typedef struct block {
    int32_t y;
    int32_t count;
    uint8_t *sums;        /* at pixel 0 of the first row */
    const uint8_t **rows; /* a pass's input */
} block;

static pass_pair choose_passes(const wpx_passes *passes, const wpx_separable *filter, wpx_type src,
                               wpx_type dst) {
    if (filter->kind == WPX_TAPS_BYTES)
        return (pass_pair){passes->down_u8, passes->along_u8, 2};
    if (filter->kind == WPX_TAPS_WORDS)
        return (pass_pair){passes->down_u16, passes->along_u16, 4};
    return (pass_pair){passes->filter_from[src], passes->filter_to[dst], 4};
}

/* Skips zero taps, and splits those that the multiply cannot take. The centre tap pairs with
 * itself, as two halves. */
static int32_t make_terms(const wpx_axis *axis, int32_t step, bool in_bytes, wpx_term *terms) {
    uint32_t most = in_bytes ? VEC_MAX_WEIGHT_U8 : VEC_MAX_WEIGHT_S16;
    int32_t count = 0;
    for (int32_t near = 0, far = axis->count - 1; near <= far; near++, far--) {
        uint32_t left = axis->taps[near].fixed << (near < far);
        while (left) {
            uint32_t both = WPX_MIN(left, 2 * most);
            uint32_t pair = both / 2 | (both - both / 2) << (in_bytes ? 8 : 16);
            terms[count++] = (wpx_term){near * step, far * step, in_bytes ? pair * 0x10001 : pair};
            left -= both;
        }
    }
    return count;
}

/* The terms of fill_fine_sums. The centre sample is added to itself, so every other tap is doubled
 * to match, and the sums are twice as large. */
static int32_t make_fine_terms(const wpx_axis *axis, int32_t step, wpx_term *terms) {
    int32_t count = (int32_t)wpx_round_up(axis->anchor + 1, 2);
    memset(terms, 0, count * sizeof *terms);
    for (int32_t near = 0, far = axis->count - 1; near <= far; near++, far--) {
        terms[near].near = near * step;
        terms[near].far = far * step;
        terms[near - near % 2].weight |= axis->taps[near].fixed << (near < far) << near % 2 * 16;
    }
    return count;
}

static void add_borders(const simd_job *job, uint8_t *sums) {
    const wpx_axis *x = &job->filter->x;
    ptrdiff_t size = (ptrdiff_t)job->sum_pixel_bytes;
    for (int32_t i = 0; i < x->count - 1; i++) {
        int32_t to = i < x->anchor ? i - x->anchor : i - x->anchor + job->task->src[0].width;
        int32_t from = job->border_pixels[i];
        memcpy(sums + to * size, from == WPX_OUTSIDE ? job->constant_sums : sums + from * size,
               size);
    }
}

/* The first sample past `begin` at which `row` starts a cache line, or `end`. A wide load or store
 * that straddles two lines takes twice as long. */
static size_t aligned_after(const uint8_t *row, wpx_type type, size_t begin, size_t end) {
    size_t size = (size_t)wpx_sample_bytes(type);
    size_t head = 2 * WPX_CACHE_LINE - (uintptr_t)(row + begin * size) % WPX_CACHE_LINE;
    return WPX_MIN(begin + head / size, end);
}

/* Makes the block's sums for pixels [first, last), less any outside the image. */
static void go_down(const simd_job *job, const block *part, int32_t first, int32_t last) {
    const wpx_frame *src = job->task->src;
    size_t begin = (size_t)WPX_MAX(first, 0) * src->channels;
    size_t samples = (size_t)WPX_MIN(last, src->width) * src->channels;
    size_t end = aligned_after(part->rows[0], src->type, begin, samples);
    wpx_pass pass = job->down;
    for (; begin < samples; begin = end, end = WPX_MIN(samples, end + job->slice_samples)) {
        for (int32_t i = 0; i < part->count; i++) {
            pass.rows = part->rows + i;
            pass.out = part->sums + i * job->sums_pitch;
            pass.next = wpx_row(job->task->dst, part->y + i);
            job->passes.down(&pass, begin, end);
        }
    }
}

static void go_along(const simd_job *job, const block *part, int32_t first, int32_t last) {
    const wpx_frame *src = job->task->src;
    const wpx_separable *filter = job->filter;
    int32_t next_y = part->y + part->count + filter->stage.reach.down;
    size_t begin = (size_t)first * src->channels;
    size_t end = (size_t)last * src->channels;
    wpx_pass pass = job->along;
    pass.rows = part->rows;
    for (int32_t i = 0; i < part->count; i++) {
        uint8_t *sums = part->sums + i * job->sums_pitch;
        if (first == 0 || last == src->width)
            add_borders(job, sums);
        pass.sums = sums - filter->x.anchor * job->sum_pixel_bytes;
        for (int32_t k = 0; filter->kind == WPX_TAPS_FLOAT && k < filter->x.count; k++)
            part->rows[k] = pass.sums + k * job->sum_pixel_bytes;
        pass.centre = wpx_row(src, part->y + i);
        pass.out = wpx_row(job->task->dst, part->y + i);
        pass.next = wpx_row(src, WPX_MIN(next_y + i, src->height - 1));
        size_t middle = aligned_after(pass.out, job->task->dst->type, begin, end);
        job->passes.along(&pass, begin, middle);
        job->passes.along(&pass, middle, end);
    }
}

static void filter_block(const simd_job *job, const block *part, int32_t first, int32_t last) {
    const wpx_frame *src = job->task->src;
    const wpx_separable *filter = job->filter;
    const wpx_reach *reach = &filter->stage.reach;
    for (int32_t i = 0; i < part->count + filter->y.count - 1; i++) {
        const uint8_t *row = wpx_border_row(src, part->y + i - reach->up, filter->edge.border);
        part->rows[i] = row ? row : job->constant_row;
    }
    go_down(job, part, first - reach->left, last + reach->right);
    /* Every other border takes its pixels from within the strip. */
    if (filter->edge.border == WPX_BORDER_WRAP && job->strips > 1) {
        if (first == 0)
            go_down(job, part, src->width - reach->left, src->width);
        if (last == src->width)
            go_down(job, part, 0, reach->right);
    }
    go_along(job, part, first, last);
}

static void choose_geometry(simd_job *job, const wpx_frame *src) {
    const wpx_axis *x = &job->filter->x;
    int64_t pixel = (int64_t)job->passes.sum_bytes * src->channels;
    int64_t left = wpx_round_up(x->anchor * pixel, WPX_CACHE_LINE);
    int64_t rest = (src->width + x->count - 1 - x->anchor) * pixel + WPX_PASS_SLACK;
    int64_t pitch = left + wpx_round_up(rest, WPX_CACHE_LINE);
    job->sum_pixel_bytes = (size_t)pixel;
    job->left_bytes = (size_t)left;
    job->sums_pitch = (size_t)pitch;

    /* Source, sums and destination. */
    int64_t column_bytes =
        (job->filter->y.count + BLOCK_ROWS) * wpx_pixel_bytes(src) + 2 * pixel * BLOCK_ROWS;
    int64_t wanted = wpx_divide_up(src->width * column_bytes, STRIP_CACHE_BYTES);
    int32_t most = src->width / WPX_MAX(STRIP_PER_TAP * x->count, NARROWEST_STRIP);
    job->strips = (int32_t)WPX_MAX(WPX_MIN(wanted, most), 1);

    int64_t slice_bytes = wpx_round_up(SLICE_CACHE_BYTES / job->filter->y.count, SLICE_MULTIPLE);
    job->slice_samples = (size_t)(slice_bytes / wpx_sample_bytes(src->type));
}

/* `rows` has room for a pointer to each tap of y, and `row` for a source row. */
static void prepare_constant(simd_job *job, const uint8_t **rows, uint8_t *row) {
    const wpx_frame *src = job->task->src;
    int64_t size = wpx_pixel_bytes(src);
    for (int32_t x = 0; x < src->width; x++)
        memcpy(row + x * size, job->filter->edge.pixel, size);
    job->constant_row = row;

    for (int32_t k = 0; k < job->filter->y.count; k++)
        rows[k] = row;
    wpx_pass pass = job->down;
    pass.rows = rows;
    pass.out = job->constant_sums;
    pass.next = row;
    job->passes.down(&pass, 0, (size_t)src->channels);
}

/* `along` has room for MOST_RING_TERMS. */
static wpx_ring_filter describe_ring(const wpx_separable *filter, const wpx_context *context,
                                     int32_t channels, wpx_type result, wpx_term *along) {
    const wpx_passes *passes = wpx_passes_for(context);
    bool shifts = filter->row_shift > 0;
    uint32_t start = filter->finish.sharpens ? 0 : (uint32_t)filter->finish.unit / 2;
    /* The ring holds each sum less 32768, since the 16-bit multiply is signed. */
    for (int32_t k = 0; k < filter->y.count; k++)
        start += 32768 * filter->y.taps[k].fixed;
    return (wpx_ring_filter){
        .edge = &filter->edge,
        .fill = shifts ? passes->fill_fine_sums : passes->fill_sums,
        .drain = (filter->finish.sharpens ? passes->drain_sharpening : passes->drain_sums)[result],
        .pass = {.weights = filter->y.taps,
                 .width = 1,
                 .height = filter->y.count,
                 .finish = filter->finish,
                 .along = along,
                 .along_count = shifts ? make_fine_terms(&filter->x, channels, along)
                                       : make_terms(&filter->x, channels, true, along),
                 .along_shift = filter->row_shift + 1,
                 .start = (int32_t)start,
                 .scale = wpx_sharpening_gain(&filter->finish)},
        .fill_goes_along = true,
    };
}

static void run_rows_first(const wpx_task *task) {
    wpx_term along[MOST_RING_TERMS];
    wpx_ring_filter ring = describe_ring((const wpx_separable *)task->stage, task->context,
                                         task->src->channels, task->dst->type, along);
    wpx_run_ring(task, &ring);
}

static simd_job describe_job(const wpx_separable *filter, const wpx_context *context,
                             const wpx_frame *src, wpx_type result) {
    const wpx_axis *x = &filter->x;
    const wpx_axis *y = &filter->y;
    simd_job job = {
        .filter = filter,
        .passes = choose_passes(wpx_passes_for(context), filter, src->type, result),
        .down = {y->taps, WPX_TAP_GROUP, .count = y->count, .finish = {.bias = WPX_NO_BIAS}},
        .along = {x->taps, WPX_TAP_GROUP, .count = x->count, .finish = filter->finish}};
    choose_geometry(&job, src);
    return job;
}

/* Where each part of a thread's scratch starts. The job itself comes first. */
typedef struct scratch_layout {
    size_t sums, rows, terms, border_pixels, constant_row, end;
} scratch_layout;

static scratch_layout lay_out(const simd_job *job, const wpx_frame *src) {
    int32_t across = job->filter->x.count;
    int32_t down = job->filter->y.count;
    scratch_layout at = {.sums = (size_t)wpx_round_up(sizeof *job, WPX_CACHE_LINE)};
    at.rows = at.sums + BLOCK_ROWS * job->sums_pitch;
    at.terms = at.rows + WPX_MAX(BLOCK_ROWS + down, across) * sizeof(uint8_t *);
    at.border_pixels = at.terms + ((across + down) / 2 + 2 * (1 + SPLIT_TERMS)) * sizeof(wpx_term);
    at.constant_row = at.border_pixels + across * sizeof(int32_t);
    at.end = at.constant_row +
             (job->filter->edge.border == WPX_BORDER_CONSTANT ? wpx_row_bytes(src) : 0);
    return at;
}

static void start_job(const wpx_task *task, simd_job *job) {
    const wpx_separable *filter = (const wpx_separable *)task->stage;
    const wpx_frame *src = task->src;
    const wpx_axis *x = &filter->x;
    uint8_t *scratch = task->scratch;
    *job = describe_job(filter, task->context, src, task->dst->type);
    scratch_layout at = lay_out(job, src);
    job->task = task;
    job->sums = scratch + at.sums;
    job->rows = (const uint8_t **)(scratch + at.rows);
    if (filter->kind != WPX_TAPS_FLOAT) {
        wpx_term *terms = (wpx_term *)(scratch + at.terms);
        job->down.terms = terms;
        job->down.count = make_terms(&filter->y, 1, filter->kind == WPX_TAPS_BYTES, terms);
        terms += job->down.count;
        job->along.terms = terms;
        job->along.count = make_terms(x, (int32_t)job->sum_pixel_bytes, false, terms);
    }
    int32_t *border_pixels = (int32_t *)(scratch + at.border_pixels);
    for (int32_t i = 0; i < x->count - 1; i++)
        border_pixels[i] = wpx_border_index(i - x->anchor + (i < x->anchor ? 0 : src->width),
                                            src->width, filter->edge.border);
    job->border_pixels = border_pixels;
    if (filter->edge.border == WPX_BORDER_CONSTANT)
        prepare_constant(job, job->rows, scratch + at.constant_row);
}

static void run_columns_first(const wpx_task *task) {
    simd_job *job = task->scratch;
    if (!task->continues)
        start_job(task, job);
    job->task = task;
    int64_t width = task->src->width;
    block part = {.sums = job->sums + job->left_bytes, .rows = job->rows};
    for (int32_t strip = 0; strip < job->strips; strip++)
        for (part.y = task->begin; part.y < task->end; part.y += BLOCK_ROWS) {
            part.count = WPX_MIN(BLOCK_ROWS, task->end - part.y);
            filter_block(job, &part, (int32_t)(width * strip / job->strips),
                         (int32_t)(width * (strip + 1) / job->strips));
        }
}

void wpx_separable_use_simd(wpx_separable *filter, const wpx_request *request) {
    wpx_stage *stage = &filter->stage;
    if (wpx_are_fine(filter->kind) ||
        (filter->kind == WPX_TAPS_BYTES &&
         WPX_MAX(filter->x.count, filter->y.count) <= MOST_RING_TAPS)) {
        wpx_term along[MOST_RING_TERMS];
        wpx_ring_filter ring =
            describe_ring(filter, request->context, request->src.channels, WPX_TYPE_U8, along);
        wpx_fit_ring(stage, &request->src, &ring);
        stage->cpu = run_rows_first;
        return;
    }
    simd_job job = describe_job(filter, request->context, &request->src, request->dst.type);
    stage->cpu = run_columns_first;
    stage->scratch_bytes = lay_out(&job, &request->src).end;
    stage->band_rows = job.strips > 1 ? BAND_PER_TAP * filter->y.count : BLOCK_ROWS;
}
