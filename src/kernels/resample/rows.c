/* Takes a band's rows through the two passes, in the order that its geometry asks for. */
#include "cpu/memory.h"
#include "kernels/resample/resampler.h"

/* Row y lies in place y modulo `count`. */
typedef struct row_ring {
    size_t offset; /* in a layer's scratch */
    size_t pitch;
    int32_t count;
} row_ring;

/* A layer's scratch starts with its progress. */
typedef struct progress {
    int32_t next_row; /* of the source: those before it are in their ring, or are not needed */
} progress;

typedef struct scratch_layout {
    row_ring converted;
    row_ring between;
    row_ring results;
    size_t weights;
    size_t window_rows;
    size_t along;
    size_t bytes;
} scratch_layout;

typedef struct layer_job {
    const wpx_resample_band *band;
    const wpx_resampler *resampler;
    int32_t layer;
    uint8_t *scratch;
    scratch_layout at;
    progress *done;
    wpx_weight *weights;
    const uint8_t **window_rows;
} layer_job;

static bool goes_down_first(const wpx_resampler *resampler) {
    return resampler->geometry.y_goes_first || resampler->only_goes_down;
}

static size_t take(size_t *used, size_t bytes) {
    size_t offset = *used;
    *used += (size_t)wpx_round_up((int64_t)bytes, WPX_CACHE_LINE);
    return offset;
}

/* An odd number of lines spreads a column over the cache's sets. */
static row_ring take_ring(size_t *used, int32_t count, int64_t samples, wpx_type type) {
    int64_t lines = wpx_divide_up(samples * wpx_sample_bytes(type) + WPX_ROW_SLACK, WPX_CACHE_LINE);
    size_t pitch = (size_t)(lines | 1) * WPX_CACHE_LINE;
    return (row_ring){take(used, pitch * count), pitch, count};
}

static scratch_layout lay_out(const wpx_resampler *resampler) {
    const wpx_resample_passes *passes = resampler->passes;
    int32_t group = passes->group_rows;
    int32_t taps = resampler->most_taps[WPX_Y];
    int64_t read =
        (int64_t)(resampler->columns.end - resampler->columns.begin) * resampler->channels;
    int64_t shown = (int64_t)resampler->width * resampler->channels;
    bool down_first = goes_down_first(resampler);
    scratch_layout at = {.bytes = WPX_CACHE_LINE};
    at.converted = take_ring(&at.bytes, down_first ? taps : group, read, resampler->read_type);
    at.between = take_ring(&at.bytes, down_first ? group : taps + group - 1,
                           down_first ? read : shown, resampler->between_type);
    at.results = take_ring(&at.bytes, down_first ? group : 1, shown, resampler->row_type);
    at.weights = take(&at.bytes, (taps + 1) * sizeof(wpx_weight));
    at.window_rows = take(&at.bytes, (taps + 1) * sizeof(uint8_t *));
    at.along = take(&at.bytes, passes->scratch_bytes ? passes->scratch_bytes(resampler) : 0);
    return at;
}

size_t wpx_resampler_scratch_bytes(const wpx_resampler *resampler) {
    return lay_out(resampler).bytes * resampler->layers;
}

static uint8_t *row_in(const layer_job *job, const row_ring *ring, int32_t y) {
    return job->scratch + ring->offset + (size_t)(y % ring->count) * ring->pitch;
}

static void go_along(const layer_job *job, wpx_row_group *rows) {
    const wpx_resample_passes *passes = job->resampler->passes;
    for (int32_t i = rows->count; i < passes->group_rows; i++) {
        rows->in[i] = rows->in[i - 1];
        rows->out[i] = rows->out[i - 1];
    }
    passes->along(job->resampler, rows, job->scratch + job->at.along);
}

/* The window's rows and weights are in place. */
static void go_down(const layer_job *job, wpx_window window, uint8_t *out, int32_t pixels) {
    job->window_rows[window.count] = job->window_rows[window.count - 1];
    wpx_column_pass pass = {job->window_rows, job->weights,
                            wpx_weight_count(&job->resampler->geometry, window), NULL,
                            (size_t)pixels * job->resampler->channels};
    pass.out = out;
    job->resampler->passes->down(job->resampler, &pass);
}

static void make_result_row(const layer_job *job, wpx_window window, int32_t y) {
    uint8_t *in_place = wpx_row_in_place(job->band, job->layer, y);
    uint8_t *row = in_place ? in_place : row_in(job, &job->at.results, 0);
    go_down(job, window, row, job->resampler->width);
    if (!in_place)
        wpx_write_result_row(job->band, job->layer, y, row);
}

/* Makes whole groups, as far as `limit` lets it. */
static void fill_between(const layer_job *job, wpx_window window, int32_t limit) {
    int32_t y = WPX_MAX(job->done->next_row, window.first);
    while (y < window.first + window.count) {
        wpx_row_group rows = {.count = WPX_MIN(job->resampler->passes->group_rows, limit - y)};
        for (int32_t i = 0; i < rows.count; i++, y++) {
            rows.in[i] =
                wpx_read_source_row(job->band, job->layer, y, row_in(job, &job->at.converted, i));
            rows.out[i] = row_in(job, &job->at.between, y);
        }
        go_along(job, &rows);
    }
    job->done->next_row = y;
}

static void run_along_first(const layer_job *job, wpx_range shown) {
    const wpx_resampler *resampler = job->resampler;
    int32_t end = wpx_source_range(resampler->how, &resampler->geometry, WPX_Y, shown).end;
    bool skips_rows =
        resampler->geometry.sum == WPX_LINEAR_SUM && resampler->geometry.axes[WPX_Y].shrink > 2;
    for (int32_t y = shown.begin; y < shown.end; y++) {
        wpx_window window = wpx_make_weights(resampler, WPX_Y, y, job->weights);
        fill_between(job, window, skips_rows ? window.first + window.count : end);
        for (int32_t k = 0; k < window.count; k++)
            job->window_rows[k] = row_in(job, &job->at.between, window.first + k);
        make_result_row(job, window, y);
    }
}

static wpx_window find_source_rows(const layer_job *job, int32_t y) {
    wpx_window window = wpx_make_weights(job->resampler, WPX_Y, y, job->weights);
    bool converts = !wpx_reads_in_place(job->band);
    for (int32_t k = 0; k < window.count; k++) {
        int32_t row = window.first + k;
        uint8_t *room = converts ? row_in(job, &job->at.converted, row) : NULL;
        job->window_rows[k] = converts && row < job->done->next_row
                                  ? room
                                  : wpx_read_source_row(job->band, job->layer, row, room);
    }
    job->done->next_row = window.first + window.count;
    return window;
}

static void run_down_first(const layer_job *job, wpx_range shown) {
    const wpx_resampler *resampler = job->resampler;
    for (int32_t y = shown.begin; y < shown.end;) {
        wpx_row_group rows = {.count = WPX_MIN(resampler->passes->group_rows, shown.end - y)};
        for (int32_t i = 0; i < rows.count; i++) {
            uint8_t *between = row_in(job, &job->at.between, i);
            go_down(job, find_source_rows(job, y + i), between,
                    resampler->columns.end - resampler->columns.begin);
            rows.in[i] = between;
            rows.out[i] = row_in(job, &job->at.results, i);
        }
        go_along(job, &rows);
        for (int32_t i = 0; i < rows.count; i++, y++)
            wpx_write_result_row(job->band, job->layer, y, rows.out[i]);
    }
}

static void run_layer(const layer_job *job, wpx_range shown) {
    if (job->resampler->only_goes_down)
        for (int32_t y = shown.begin; y < shown.end; y++)
            make_result_row(job, find_source_rows(job, y), y);
    else if (goes_down_first(job->resampler))
        run_down_first(job, shown);
    else
        run_along_first(job, shown);
}

void wpx_resample_rows(const wpx_resample_band *band) {
    const wpx_resampler *resampler = band->resampler;
    wpx_range shown = wpx_shown_among(&resampler->geometry.axes[WPX_Y], band->rows.begin,
                                      band->rows.end - band->rows.begin);
    layer_job job = {band, resampler, .at = lay_out(resampler)};
    for (; job.layer < resampler->layers; job.layer++) {
        job.scratch = band->scratch + job.layer * job.at.bytes;
        job.done = (progress *)job.scratch;
        job.weights = (wpx_weight *)(job.scratch + job.at.weights);
        job.window_rows = (const uint8_t **)(job.scratch + job.at.window_rows);
        if (!band->continues)
            job.done->next_row = 0;
        if (shown.begin < shown.end)
            run_layer(&job, shown);
    }
    for (int32_t y = band->rows.begin; y < band->rows.end; y++)
        wpx_write_padding(band, y);
}
