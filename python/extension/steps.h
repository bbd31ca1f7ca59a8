/* Any operation, with its parameters filled from a dict as its descriptor says. */
#ifndef WPX_PYTHON_STEPS_H
#define WPX_PYTHON_STEPS_H

#include "call.h"

/* It points into itself and into the dict, so it is never copied, and the dict outlives it. */
typedef struct step {
    wpx_step of_library;
    wpx_any_params params;
    /* What the parameter of that name asks for, which turns an array's axes too. */
    wpx_layout layout;
} step;

/* The dict's keys are the parameters' names. Other keys are ignored, and None leaves one out.
 * The layout of the last step's result is left to the output's strides. */
bool read_step(PyObject *name, PyObject *parameters, bool is_last, step *self);

/* Gives the step one of `count` images for each operand of its operation, and leaves out those that
 * have no size. Returns how many it took. */
int32_t take_operands(step *self, const wpx_image *images, int32_t count);

#endif
