/* The definition of a 2-D filter, one sample at a time. */
#include "kernels/stencil/stencil.h"

/* `rows` has a source row, or NULL for the constant, for each row of the kernel. */
static float filter_sample(const wpx_stencil *stencil, const wpx_frame *src,
                           const uint8_t *const *rows, int32_t x, int32_t channel) {
    const wpx_stencil_shape *shape = &stencil->shape;
    const wpx_tap *weight = stencil->weights;
    wpx_sum sum = WPX_EMPTY_SUM;
    for (int32_t i = 0; i < shape->width; i++) {
        int32_t from = wpx_border_index(x + i - shape->anchor_x, src->width, stencil->edge.border);
        bool ends_group = wpx_stencil_ends_group(shape, i);
        for (int32_t j = 0; j < shape->height; j++) {
            wpx_tap value =
                wpx_tap_value(&stencil->edge, from == WPX_OUTSIDE ? NULL : rows[j],
                              from * src->channels + channel, channel, src->type, shape->fixed);
            wpx_sum_add(&sum, shape->fixed, *weight++, value, ends_group && j + 1 == shape->height);
        }
    }
    return shape->fixed ? wpx_stencil_fixed_result(shape, sum.fixed)
                        : wpx_finish_real(&shape->finish, sum.total, 0);
}

static void filter_rows(const wpx_task *task) {
    const wpx_stencil *stencil = (const wpx_stencil *)task->stage;
    const wpx_frame *src = task->src;
    const uint8_t **rows = task->scratch;
    for (int32_t y = task->begin; y < task->end; y++) {
        for (int32_t j = 0; j < stencil->shape.height; j++)
            rows[j] = wpx_border_row(src, y + j - stencil->shape.anchor_y, stencil->edge.border);
        for (int32_t i = 0; i < wpx_row_samples(src); i++)
            wpx_store_sample(
                wpx_row(task->dst, y), i, task->dst->type,
                filter_sample(stencil, src, rows, i / src->channels, i % src->channels));
    }
}

wpx_status wpx_stencil_use_reference(wpx_stencil *stencil, const wpx_request *request) {
    (void)request;
    stencil->stage.cpu = filter_rows;
    stencil->stage.scratch_bytes = stencil->shape.height * sizeof(uint8_t *);
    return WPX_OK;
}
