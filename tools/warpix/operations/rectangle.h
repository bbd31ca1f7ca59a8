/* A part of the picture, as an option gives it. */
#ifndef WPX_OPERATIONS_RECTANGLE_H
#define WPX_OPERATIONS_RECTANGLE_H

#include "args/values.h"
#include "pictures/pictures.h"

/* All zero: the whole picture. */
typedef struct rectangle {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} rectangle;

extern const value_kind rectangle_value; /* rectangle */

/* Refuses, under the option's name, one that leaves the picture. */
bool rectangle_fits(const char *option_name, rectangle part, picture_shape shape);

wpx_status view_rectangle(const wpx_image *image, rectangle part, wpx_image *view);

#endif
