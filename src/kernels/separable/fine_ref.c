/* The definition of a separable filter with fine taps, one sample at a time. */
#include "kernels/separable/separable.h"

/* Makes results [begin, end) of one column. `sums` holds the latest row sums, one for each tap of
 * y, as a ring. */
static void filter_column(const wpx_task *task, int32_t column, int32_t begin, int32_t end) {
    const wpx_separable *filter = (const wpx_separable *)task->stage;
    const wpx_frame *src = task->src;
    const wpx_axis *y = &filter->y;
    uint32_t sums[WPX_MOST_FINE_TAPS];
    for (int32_t i = 0; i < end - begin + y->count - 1; i++) {
        sums[i % y->count] = wpx_fine_row_sum(src, &filter->edge, &filter->x, filter->row_shift,
                                              column, begin + i - y->anchor);
        int32_t first = i + 1 - y->count;
        if (first < 0)
            continue;
        uint32_t total = 0;
        for (int32_t k = 0; k < y->count; k++)
            total += y->taps[k].fixed * sums[(first + k) % y->count];
        wpx_store_sample(
            wpx_row(task->dst, begin + first), column, WPX_TYPE_U8,
            wpx_finish_fixed(&filter->finish, total, wpx_row(src, begin + first)[column]));
    }
}

static void filter_rows(const wpx_task *task) {
    for (int32_t column = 0; column < wpx_row_samples(task->src); column++)
        filter_column(task, column, task->begin, task->end);
}

void wpx_separable_use_fine_reference(wpx_separable *filter, const wpx_request *request) {
    (void)request;
    filter->stage.cpu = filter_rows;
    filter->stage.warm_up_rows = filter->stage.band_rows = filter->y.count - 1;
}
