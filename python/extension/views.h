/* Arrays as images, without a copy. */
#ifndef WPX_PYTHON_VIEWS_H
#define WPX_PYTHON_VIEWS_H

#include "binding.h"

#define ON_THE_CPU (-1)

/* Views an object that has the buffer protocol, or a DLPack capsule, which stays unconsumed and
 * must outlive the view. The caller releases `buffer`, which starts zeroed, after a failure too.
 * Whatever no image can describe raises BufferError: _arrays.py then says why, or copies it. */
bool view_array(PyObject *array, bool is_output, Py_buffer *buffer, wpx_image *image);

#endif
