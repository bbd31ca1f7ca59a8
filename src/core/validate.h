/* The checks on images that stand in front of every back end. `name` is the argument's. */
#ifndef WPX_CORE_VALIDATE_H
#define WPX_CORE_VALIDATE_H

#include "core/context.h"
#include "core/format.h"

/* A view that has passed every check. */
typedef struct wpx_view {
    const char *name;
    wpx_frame first; /* the first image's first plane */
    int32_t planes;  /* 1 if it is interleaved */
    int64_t plane_stride;
    int64_t count; /* at least 1 */
    int64_t stride;
    wpx_memory memory;
    int32_t gpu;
} wpx_view;

/* A single image stands for every image of a batch. */
static inline wpx_frame wpx_view_frame(const wpx_view *view, int64_t index, int32_t plane) {
    wpx_frame frame = view->first;
    frame.stride = view->count > 1 ? view->stride : 0;
    frame.data += index * frame.stride + plane * view->plane_stride;
    return frame;
}

/* Takes 64-bit values, so that nothing is cut short before it is judged. */
wpx_status wpx_check_shape(const char *operation, const char *name, int64_t width, int64_t height,
                           wpx_format format);

/* Only that `image` is there and has a valid size, format, order and alpha. */
wpx_status wpx_check_described(const char *operation, const char *name, const wpx_image *image);

/* The pitch, planes and batch of an image whose shape is valid. *span runs from its first byte to
 * its last. */
wpx_status wpx_check_layout(const char *operation, const char *name, const wpx_image *image,
                            uint64_t *span);

/* Everything that needs no context: shape, layout, bounds, and that `memory` is true. */
wpx_status wpx_check_image(const char *operation, const char *name, const wpx_image *image,
                           wpx_location *location);

typedef enum wpx_access {
    WPX_ACCESS_KERNEL, /* the context's own processor reads or writes it */
    WPX_ACCESS_COPY    /* CUDA's copies reach pageable memory and other GPUs too */
} wpx_access;

/* wpx_check_image, and that the context, which has been entered, can reach the pixels. */
wpx_status wpx_resolve_view(const char *operation, const char *name, const wpx_context *context,
                            const wpx_image *image, wpx_access access, wpx_view *view);

/* An image that has passed wpx_check_described, as a view that is good for its shape alone. */
wpx_view wpx_describe_view(const char *name, const wpx_image *image);

wpx_status wpx_check_same_size(const char *operation, const wpx_view *src, const wpx_view *dst);
wpx_status wpx_check_same_count(const char *operation, const wpx_view *src, const wpx_view *dst);
/* Equal channel order and alpha, where both state them. */
wpx_status wpx_check_same_meaning(const char *operation, const wpx_image *src,
                                  const wpx_image *dst);

/* For views of one size: whether each pixel of one is that pixel of the other. */
bool wpx_same_pixels(const wpx_view *a, const wpx_view *b);

/* The address after its last byte. */
uintptr_t wpx_view_end(const wpx_view *view);

/* Exact: views whose rows interleave without touching, like two halves of a picture, pass. */
wpx_status wpx_check_disjoint(const char *operation, const wpx_view *src, const wpx_view *dst);

const char *wpx_memory_name(wpx_memory memory);

#endif
