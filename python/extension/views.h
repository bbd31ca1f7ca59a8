/* Arrays as images, without a copy. */
#ifndef WPX_PYTHON_VIEWS_H
#define WPX_PYTHON_VIEWS_H

#include "binding.h"

#define ON_THE_CPU (-1)
#define MOST_CHANNELS 4

/* What an array's axes mean. _arrays.py has the same numbers. */
typedef enum array_axes {
    AXES_BY_SHAPE = -1, /* AXES_HWC wherever the channels can be last, or else AXES_GUESSED_CHW */
    AXES_INTERLEAVED,   /* H x W x C, with a pixel's channels side by side in memory too */
    AXES_HWC,           /* this and the rest are interleaved or planar, as the strides say */
    AXES_CHW,
    AXES_GUESSED_CHW /* by its shape alone, so three axes could be a stack of grey images */
} array_axes;

static inline bool has_channels_first(array_axes read_as) {
    return read_as >= AXES_CHW;
}

/* Views an object that has the buffer protocol, or a DLPack capsule, which stays unconsumed and
 * must outlive the view. No buffer has a format for bfloat16, so that is a tuple of a uint16 one.
 * Returns the number of axes. The caller releases `buffer`, which starts zeroed, after a failure
 * too. Whatever no image can describe raises BufferError: _arrays.py then says why, or copies it.
 */
int view_array(PyObject *array, array_axes read_as, bool is_output, Py_buffer *buffer,
               wpx_image *image);

/* The same for a source, where `read_as` receives what AXES_BY_SHAPE turns out to be. */
int view_source(PyObject *array, array_axes *read_as, Py_buffer *buffer, wpx_image *image);

/* The same through DLPack's C exchange API, which allocates nothing. `exchange` is the
 * __dlpack_c_exchange_api__ of the array's type. */
int view_exchanged(PyObject *exchange, PyObject *array, array_axes *read_as, wpx_image *image);

/* The same for a tuple of sizes, which gives a shape without pixels. */
int view_shape(PyObject *shape, wpx_type type, array_axes read_as, wpx_image *image);

#endif
