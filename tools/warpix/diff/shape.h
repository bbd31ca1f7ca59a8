/* What the recognisers have to say. They print nothing. */
#ifndef WPX_DIFF_SHAPE_H
#define WPX_DIFF_SHAPE_H

#include "diff/picture.h"

#define DIFF_MAX_SHAPES 12

typedef struct diff_shape {
    char title[200];
    const char *cause;
    const char *fix;
} diff_shape;

typedef struct diff_shapes {
    diff_shape items[DIFF_MAX_SHAPES];
    int count;
} diff_shapes;

/* `cause` and `fix` must outlive the list. */
void diff_add_shape(diff_shapes *shapes, const char *cause, const char *fix, const char *format,
                    ...) __attribute__((format(printf, 4, 5)));

/* Adds to the last shape's title. */
void diff_extend_title(diff_shapes *shapes, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds "0", or "(255, 0, 0)" for a pixel whose channels differ. */
void diff_extend_with_pixel(diff_shapes *shapes, const diff_picture *picture, int64_t pixel);

/* "Y", "YA", "RGB" or "RGBA". */
const char *diff_channel_letters(int channels);

static inline const char *diff_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
