/* The definition of the stage, one pixel at a time. The SIMD kernel mends its rows here too. */
#include "cpu/memory.h"
#include "kernels/filter/padding.h"
#include "kernels/straight/straight.h"

enum {
    LONGEST_RUN = 512 /* pixels, whose sums and line stay in the cache */
};

/* Neighbouring pixels of a row, which share their lines. */
typedef struct run {
    int32_t begin;
    int32_t end;
    double *sums;
    double *line;
    uint8_t *padded; /* a source row with its borders */
} run;

static size_t line_samples(const wpx_mix *mix) {
    return (size_t)(LONGEST_RUN + mix->width) * WPX_MAX_CHANNELS;
}

size_t wpx_straight_scratch_bytes(const wpx_mix *mix, int32_t width) {
    return (size_t)wpx_round_up(width, WPX_CACHE_LINE) +
           line_samples(mix) * (2 * sizeof(double) + sizeof(uint16_t));
}

static void load_pixel(const wpx_frame *frame, int32_t x, int32_t y, float *pixel) {
    for (int32_t c = 0; c < frame->channels; c++)
        pixel[c] = wpx_load_sample(wpx_row(frame, y), x * frame->channels + c, frame->type);
}

static void store_pixel(const wpx_frame *frame, int32_t x, int32_t y, const float *pixel) {
    for (int32_t c = 0; c < frame->channels; c++)
        wpx_store_sample(wpx_row(frame, y), x * frame->channels + c, frame->type, pixel[c]);
}

void wpx_finish_pixels(const wpx_task *task, int32_t y, int32_t begin, int32_t end) {
    uint8_t *is_doubtful = task->scratch;
    for (int32_t x = begin; x < end; x++) {
        float own[WPX_MAX_CHANNELS] = {0};
        float pixel[WPX_MAX_CHANNELS] = {0};
        load_pixel(&task->src[0], x, y, own);
        load_pixel(&task->src[1], x, y, pixel);
        is_doubtful[x] =
            wpx_finish_sums(wpx_straight_filter_of(task), pixel, own, task->dst->channels,
                            task->src->type, task->dst->type) != 0;
        store_pixel(task->dst, x, y, pixel);
    }
}

static inline void add_pixels(wpx_mix_kind kind, double weight, const uint8_t *restrict pixels,
                              wpx_type type, int channels, ptrdiff_t count, double *restrict line) {
    for (ptrdiff_t x = 0; x < count; x++)
        wpx_add_seen(kind, weight, pixels + x * channels * wpx_sample_bytes(type), type, channels,
                     line + x * channels);
}

/* Adds source row `y` to the line. Constant types and channels make that several times as fast. */
static void add_row(const wpx_task *task, const run *part, int32_t y, double weight) {
    const wpx_straight_filter *filter = wpx_straight_filter_of(task);
    const wpx_frame *src = task->src;
    int32_t left = part->begin - filter->mix.anchor_x;
    int32_t count = part->end - part->begin + filter->mix.width - 1;
    wpx_copy_padded(src, &filter->edge, wpx_border_row(src, y, filter->edge.border), left,
                    left + count, part->padded);
#define ADD(its_type, its_channels)                                                                \
    if (src->type == (its_type) && src->channels == (its_channels))                                \
    add_pixels(filter->mix.kind, weight, part->padded, its_type, its_channels, count, part->line)
    ADD(WPX_TYPE_U8, 2);
    ADD(WPX_TYPE_U8, 4);
    ADD(WPX_TYPE_U16, 2);
    ADD(WPX_TYPE_U16, 4);
#undef ADD
}

static void add_products(double weight, const double *restrict values, ptrdiff_t count,
                         double *restrict sums) {
    for (ptrdiff_t i = 0; i < count; i++)
        sums[i] += weight * values[i];
}

static void sum_run(const wpx_task *task, const run *part, int32_t y) {
    const wpx_mix *mix = &wpx_straight_filter_of(task)->mix;
    ptrdiff_t channels = task->src->channels;
    ptrdiff_t samples = (part->end - part->begin) * channels;
    memset(part->sums, 0, samples * sizeof(double));
    for (int32_t j = 0; j < (mix->separable ? 1 : mix->height); j++) {
        memset(part->line, 0, (samples + (mix->width - 1) * channels) * sizeof(double));
        for (int32_t k = 0; k < (mix->separable ? mix->height : 1); k++)
            add_row(task, part, y - mix->anchor_y + j + k,
                    mix->separable ? mix->weights[mix->width + k] : 1);
        for (int32_t i = 0; i < mix->width; i++)
            add_products(mix->weights[j * mix->width + i], part->line + i * channels, samples,
                         part->sums);
    }
}

void wpx_mend_row(const wpx_task *task, int32_t y) {
    const wpx_mix *mix = &wpx_straight_filter_of(task)->mix;
    const wpx_frame *dst = task->dst;
    uint8_t *is_doubtful = task->scratch;
    run part = {.sums = (double *)(is_doubtful + wpx_round_up(dst->width, WPX_CACHE_LINE))};
    part.line = part.sums + line_samples(mix);
    part.padded = (uint8_t *)(part.line + line_samples(mix));
    for (const uint8_t *next; (next = memchr(is_doubtful + part.end, 1, dst->width - part.end));) {
        part.begin = part.end = (int32_t)(next - is_doubtful);
        int32_t limit = WPX_MIN(part.begin + LONGEST_RUN, dst->width);
        for (int32_t x = part.begin; x < limit && x - part.end < mix->width; x++)
            part.end = is_doubtful[x] ? x + 1 : part.end;
        sum_run(task, &part, y);
        for (int32_t x = part.begin; x < part.end; x++) {
            if (!is_doubtful[x])
                continue;
            float own[WPX_MAX_CHANNELS] = {0};
            float pixel[WPX_MAX_CHANNELS] = {0};
            load_pixel(task->src, x, y, own);
            wpx_finish_doubles(mix, part.sums + (ptrdiff_t)(x - part.begin) * dst->channels, own,
                               dst->type, dst->channels, pixel);
            store_pixel(dst, x, y, pixel);
        }
    }
}

void wpx_straight_reference(const wpx_task *task) {
    for (int32_t y = task->begin; y < task->end; y++) {
        if (wpx_straight_filter_of(task)->has_sums)
            wpx_finish_pixels(task, y, 0, task->dst->width);
        else
            wpx_note_all(task, true);
        wpx_mend_row(task, y);
    }
}
