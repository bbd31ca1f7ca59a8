/* What steps make of an array: the library gives the image, and this the array's axes. */
#ifndef WPX_PYTHON_RESULTS_H
#define WPX_PYTHON_RESULTS_H

#include "steps.h"

typedef struct route {
    const step *steps;
    int32_t count;
    bool is_chain; /* whose refusals name the step */
} route;

/* An array without its pixels. */
typedef struct form {
    wpx_image image;
    int ndim;
    bool channels_first;
    bool is_interleaved; /* in memory, as a new array of this form is */
} form;

form form_of(const wpx_image *image, int ndim, array_axes read_as);

/* Takes a form through step `index`. */
bool follow_step(route along, int32_t index, form *self);

/* Takes a source's form through every step. */
bool follow_route(route along, array_axes read_as, form *self);

/* The tuple of its sizes. */
PyObject *shape_of(const form *self);

/* Sets each source's wpx_alpha, checks it against the steps, and makes the outputs that are None.
 * `make` takes the source's index, the shape, the wpx_type, and whether the array has its channels
 * first but interleaved. It returns what view_array takes, and keeps a capsule's array alive.
 * Or `make` is a tuple of numpy.empty and then a dtype for each wpx_type, which is quicker. */
bool prepare_results(call *self, route along, wpx_alpha alpha, PyObject *make);

/* After a run has raised an exception for a mismatch: if an output does not suit its result, raises
 * one that says so in the terms of arrays instead. Returns false. */
bool blame_outputs(const call *self, route along);

#endif
