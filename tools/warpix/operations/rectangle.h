/* A part of the picture, as an option gives it. */
#ifndef WPX_OPERATIONS_RECTANGLE_H
#define WPX_OPERATIONS_RECTANGLE_H

#include "operations/operation.h"

extern const value_kind rectangle_value; /* wpx_rectangle */

/* Of a step whose own settings are just that. All zero: the whole picture. */
wpx_rectangle rectangle_of(const pipeline_step *step);

/* Refuses, under the option's name, one that leaves the picture. */
bool rectangle_fits(const char *option_name, wpx_rectangle part, picture_shape shape);

#endif
