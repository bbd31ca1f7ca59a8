/* "O&" converters whose refusals name the parameter. Each macro is a converter and its target. */
#ifndef WPX_PYTHON_VALUES_H
#define WPX_PYTHON_VALUES_H

#include "binding.h"

typedef struct parameter {
    const char *name;
    void *value;
    const void *detail; /* as each macro has it */
} parameter;

int to_number(PyObject *given, void *target);
int to_optional(PyObject *given, void *target);
int to_integer(PyObject *given, void *target);
int to_point(PyObject *given, void *target);
int to_choice(PyObject *given, void *target);
int to_pixel(PyObject *given, void *target);

#define CONVERT(converter, name, value, detail)                                                    \
    converter, &(parameter) {                                                                      \
        name, value, detail                                                                        \
    }

/* A double, an int32_t, and a wpx_optional that None leaves out. */
#define NUMBER(params, field) CONVERT(to_number, #field, &(params).field, NULL)
#define INTEGER(params, field) CONVERT(to_integer, #field, &(params).field, NULL)
#define OPTIONAL(params, field) CONVERT(to_optional, #field, &(params).field, NULL)

/* None, or a pair for the optionals FIELD_x and FIELD_y, which are neighbours. */
#define POINT(params, field) CONVERT(to_point, #field, &(params).field##_x, NULL)

/* An enum, which None leaves 0. `names` are in its order from 1, parted by ", ". */
#define CHOICE(name, value, names) CONVERT(to_choice, name, &(value), names)

/* One number for all of an image's channels, or one for each. `image` is a pointer that an earlier
 * converter sets. */
#define PIXEL(name, values, image) CONVERT(to_pixel, name, values, &(image))

#define BORDER(params, image)                                                                      \
    CHOICE("border", (params).border, "constant, replicate, reflect, reflect101, wrap"),           \
        PIXEL("border_value", (params).border_value, image)

#endif
