/* A Yuv as the library takes it. */
#ifndef WPX_PYTHON_FRAMES_H
#define WPX_PYTHON_FRAMES_H

#include "binding.h"

/* `meaning` is the Yuv's attribute of that name. `planes` are the views of its `operands`, which a
 * call takes as AXES_INTERLEAVED, and each of which has 3 axes, or 4 for a batch. */
bool read_yuv(PyObject *meaning, const wpx_image *planes, int32_t count, wpx_yuv *frame);

#endif
