/* Follows an image's shape through a step. */
#ifndef WPX_ENGINE_SHAPES_H
#define WPX_ENGINE_SHAPES_H

#include "engine/descriptor.h"

static inline wpx_image wpx_shape_of(const wpx_image *image) {
    return (wpx_image){.width = image->width,
                       .height = image->height,
                       .format = image->format,
                       .order = image->order,
                       .alpha = image->alpha,
                       .batch_count = image->batch_count};
}

/* The batches may differ. */
static inline bool wpx_same_shape(const wpx_image *a, const wpx_image *b) {
    return a->width == b->width && a->height == b->height && a->format == b->format &&
           a->order == b->order && a->alpha == b->alpha;
}

/* Checks the step against its source, and changes its result from the source's shape to its own. */
wpx_status wpx_find_result(const wpx_descriptor *operation, const wpx_arguments *step);

/* Checks the result against the step's `dst`, and gives it that layout. */
wpx_status wpx_fit_result(const wpx_arguments *step);

/* Another type or number of channels, in the same layout. */
wpx_format wpx_format_like(wpx_format format, wpx_type type, int32_t channels);

#endif
