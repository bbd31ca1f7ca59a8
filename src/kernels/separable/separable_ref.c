/* The definition of a separable filter that takes the columns first, one sample at a time. */
#include "kernels/separable/separable.h"

static void add_tap(wpx_sum *sum, const wpx_separable *filter, const wpx_axis *axis, int32_t k,
                    wpx_tap value) {
    wpx_sum_add(sum, filter->kind != WPX_TAPS_FLOAT, axis->taps[k], value,
                wpx_ends_tap_group(k, axis->count));
}

wpx_tap wpx_separable_column(const wpx_separable *filter, wpx_type type, int32_t channels,
                             const uint8_t *const *rows, int32_t index) {
    wpx_sum sum = WPX_EMPTY_SUM;
    int32_t channel = index % channels;
    bool fixed = filter->kind != WPX_TAPS_FLOAT;
    for (int32_t k = 0; k < filter->y.count; k++)
        add_tap(&sum, filter, &filter->y, k,
                wpx_tap_value(&filter->edge, rows ? rows[k] : NULL, index, channel, type, fixed));
    return fixed ? (wpx_tap){.fixed = (uint32_t)sum.fixed} : (wpx_tap){.real = sum.total};
}

/* `columns` starts under the first tap, and the taps lie `channels` apart. */
static float filter_row(const wpx_separable *filter, const wpx_tap *columns, int64_t channels,
                        float centre) {
    wpx_sum sum = WPX_EMPTY_SUM;
    for (int32_t k = 0; k < filter->x.count; k++)
        add_tap(&sum, filter, &filter->x, k, columns[k * channels]);
    if (filter->kind == WPX_TAPS_FLOAT)
        return wpx_finish_real(&filter->finish, sum.total, centre);
    int64_t total = filter->kind == WPX_TAPS_WORDS ? sum.fixed >> 16 : sum.fixed;
    return wpx_finish_fixed(&filter->finish, (uint32_t)total, (uint32_t)centre);
}

static int32_t padded_samples(const wpx_separable *filter, const wpx_frame *src) {
    return (src->width + filter->x.count - 1) * src->channels;
}

static void filter_rows(const wpx_task *task) {
    const wpx_separable *filter = (const wpx_separable *)task->stage;
    const wpx_frame *src = task->src;
    wpx_border border = filter->edge.border;
    const uint8_t **rows = task->scratch;
    wpx_tap *padded = (wpx_tap *)(rows + filter->y.count);
    int32_t left = filter->x.anchor * src->channels;

    for (int32_t y = task->begin; y < task->end; y++) {
        for (int32_t k = 0; k < filter->y.count; k++)
            rows[k] = wpx_border_row(src, y + k - filter->y.anchor, border);
        for (int32_t i = 0; i < padded_samples(filter, src); i++) {
            int32_t channel;
            int32_t from = wpx_border_column(i - left, src->channels, src->width, border, &channel);
            padded[i] = from == WPX_OUTSIDE
                            ? wpx_separable_column(filter, src->type, src->channels, NULL, channel)
                            : wpx_separable_column(filter, src->type, src->channels, rows, from);
        }
        for (int32_t i = 0; i < wpx_row_samples(src); i++)
            wpx_store_sample(wpx_row(task->dst, y), i, task->dst[0].type,
                             filter_row(filter, padded + i, src->channels,
                                        wpx_load_sample(wpx_row(src, y), i, src->type)));
    }
}

void wpx_separable_use_reference(wpx_separable *filter, const wpx_request *request) {
    filter->stage.cpu = filter_rows;
    filter->stage.scratch_bytes = filter->y.count * sizeof(uint8_t *) +
                                  padded_samples(filter, &request->src) * sizeof(wpx_tap);
}
