/* Whether two views share a byte. */
#include <inttypes.h>

#include "base/error.h"
#include "core/validate.h"

/* The rows of a whole batch, numbered through, lie at rising addresses. */
static int64_t row_count(const wpx_view *view) {
    return view->count * view->planes * view->first.height;
}

static uintptr_t row_start(const wpx_view *view, int64_t row) {
    const wpx_frame *frame = &view->first;
    int64_t plane = row / frame->height;
    return (uintptr_t)frame->data + plane / view->planes * view->stride +
           plane % view->planes * view->plane_stride + row % frame->height * frame->pitch;
}

static uintptr_t row_end(const wpx_view *view, int64_t row) {
    return row_start(view, row) + wpx_row_bytes(&view->first);
}

uintptr_t wpx_view_end(const wpx_view *view) {
    const wpx_frame *frame = &view->first;
    return (uintptr_t)frame->data + (view->count - 1) * view->stride +
           (view->planes - 1) * view->plane_stride + (frame->height - 1) * frame->pitch +
           wpx_row_bytes(frame);
}

bool wpx_same_pixels(const wpx_view *a, const wpx_view *b) {
    return a->first.data == b->first.data && a->planes == b->planes &&
           a->plane_stride == b->plane_stride &&
           wpx_pixel_bytes(&a->first) == wpx_pixel_bytes(&b->first) &&
           (a->first.height == 1 || a->first.pitch == b->first.pitch) &&
           (a->count == 1 || a->stride == b->stride);
}

wpx_status wpx_check_disjoint(const char *operation, const wpx_view *src, const wpx_view *dst) {
    if (wpx_view_end(src) <= (uintptr_t)dst->first.data ||
        wpx_view_end(dst) <= (uintptr_t)src->first.data)
        return WPX_OK;

    for (int64_t src_row = 0, dst_row = 0; src_row < row_count(src) && dst_row < row_count(dst);) {
        if (row_end(src, src_row) <= row_start(dst, dst_row))
            src_row++;
        else if (row_end(dst, dst_row) <= row_start(src, src_row))
            dst_row++;
        else
            return WPX_FAIL(WPX_ERROR_OVERLAP,
                            "%s: %s (%p) and %s (%p) overlap, from %s's row %" PRId64
                            ", so pixels would be overwritten while they are needed: give %s "
                            "memory of its own",
                            operation, src->name, (void *)src->first.data, dst->name,
                            (void *)dst->first.data, src->name, src_row, dst->name);
    }
    return WPX_OK;
}
