/* The definition of the filter in doubles, one sample at a time. */
#include "kernels/doubles/doubles.h"

/* The sample in `column` of row `y`, where either may lie outside the image. */
static double sample_at(const wpx_frame *src, const wpx_edge *edge, int32_t column, int32_t y) {
    int32_t channel;
    int32_t from = wpx_border_column(column, src->channels, src->width, edge->border, &channel);
    const uint8_t *row = from == WPX_OUTSIDE ? NULL : wpx_border_row(src, y, edge->border);
    return wpx_tap_value(edge, row, from, channel, src->type, false).real;
}

static double sum_column(const wpx_doubles *filter, const wpx_frame *src, int32_t column,
                         int32_t top) {
    const double *weights = filter->weights + filter->shape.width;
    double sum = 0;
    for (int32_t j = 0; j < filter->shape.height; j++)
        sum = fma(weights[j], sample_at(src, &filter->edge, column, top + j), sum);
    return sum;
}

static int32_t line_samples(const wpx_doubles_shape *shape, const wpx_frame *src) {
    return (src->width + shape->width - 1) * src->channels;
}

/* A line is what one row of weights is laid over: a source row, or the sums of the columns. */
static void sum_row(const wpx_doubles *filter, const wpx_frame *src, int32_t y, double *line,
                    double *sums) {
    const wpx_doubles_shape *shape = &filter->shape;
    int32_t left = -shape->anchor_x * src->channels;
    int32_t top = y - shape->anchor_y;
    for (int32_t i = 0; i < wpx_row_samples(src); i++)
        sums[i] = shape->bias;
    for (int32_t j = 0; j < (shape->separable ? 1 : shape->height); j++) {
        const double *weights = filter->weights + (ptrdiff_t)j * shape->width;
        for (int32_t i = 0; i < line_samples(shape, src); i++)
            line[i] = shape->separable ? sum_column(filter, src, left + i, top)
                                       : sample_at(src, &filter->edge, left + i, top + j);
        for (int32_t i = 0; i < wpx_row_samples(src); i++)
            for (int32_t k = 0; k < shape->width; k++)
                sums[i] = fma(weights[k], line[i + k * src->channels], sums[i]);
    }
}

static void filter_rows(const wpx_task *task) {
    const wpx_doubles *filter = (const wpx_doubles *)task->stage;
    const wpx_frame *src = task->src;
    double *sums = task->scratch;
    for (int32_t y = task->begin; y < task->end; y++) {
        sum_row(filter, src, y, sums + wpx_row_samples(src), sums);
        for (int32_t i = 0; i < wpx_row_samples(src); i++)
            wpx_store_sample(wpx_row(task->dst, y), i, src->type,
                             wpx_doubles_result(&filter->shape, sums[i],
                                                wpx_load_sample(wpx_row(src, y), i, src->type)));
    }
}

void wpx_doubles_use_reference(wpx_doubles *filter, const wpx_frame *src) {
    filter->stage.cpu = filter_rows;
    filter->stage.scratch_bytes = 2 * sizeof(double) * line_samples(&filter->shape, src);
}
