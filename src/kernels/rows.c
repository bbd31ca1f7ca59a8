#include "kernels/rows.h"

/* An unused frame, which is all zeros, passes. */
static bool can_join(const wpx_frame *frame, int32_t rows) {
    return frame->pitch == wpx_row_bytes(frame) && frame->pitch * rows <= WPX_MAX_ROW_BYTES &&
           !frame->ring_rows;
}

static bool can_join_all(const wpx_task *task, int32_t rows) {
    for (int i = 0; i < WPX_MAX_FRAMES; i++)
        if (!can_join(&task->src[i], rows) || !can_join(&task->dst[i], rows))
            return false;
    return true;
}

/* Views `rows` rows from `y` on as one. */
static void view_as_row(wpx_frame *row, const wpx_frame *whole, int32_t y, int32_t rows) {
    for (int i = 0; i < WPX_MAX_FRAMES && whole[i].width; i++)
        row[i] =
            (wpx_frame){wpx_row(&whole[i], y), whole[i].pitch * rows, whole[i].width * rows,    1,
                        whole[i].channels,     whole[i].type,         .stride = whole[i].stride};
}

void wpx_join_rows(wpx_task *task) {
    int32_t rows = task->dst->height;
    if (!can_join_all(task, rows))
        return;
    view_as_row(task->src, task->src, 0, rows);
    view_as_row(task->dst, task->dst, 0, rows);
}

void wpx_run_rows(const wpx_task *band, wpx_cpu_kernel kernel) {
    int32_t rows = can_join_all(band, band->end - band->begin) ? band->end - band->begin : 1;
    wpx_task row = *band;
    for (int32_t y = band->begin; y < band->end; y += rows) {
        view_as_row(row.src, band->src, y, rows);
        view_as_row(row.dst, band->dst, y, rows);
        kernel(&row);
    }
}
