/* What every operation does with its arrays. Its first argument is a tuple of a GPU's number or
 * ON_THE_CPU, a stream, a tuple of sources and a tuple of outputs. */
#ifndef WPX_PYTHON_CALL_H
#define WPX_PYTHON_CALL_H

#include "contexts.h"
#include "values.h"

typedef struct call {
    wpx_context *context;
    wpx_image *src; /* one that is None has no data */
    wpx_image *dst;
    int32_t src_count;
    int32_t dst_count;
    pooled_context *taken;
    Py_buffer *buffers;
    PyThreadState *thread;
} call;

/* The "O&" converter that fills a zeroed call. It has the cleanup that PyArg_ParseTuple uses. */
int open_call(PyObject *arrays, void *self);

/* For a call that keeps the GIL. */
void close_call(call *self);

/* Releases the GIL, and returns the context. */
wpx_context *start_call(call *self);

/* Takes the GIL back and closes the call. Returns None, or raises. */
PyObject *finish_call(call *self, wpx_status status);

extern PyMethodDef channel_functions[];
extern PyMethodDef filter_functions[];
extern PyMethodDef rig_functions[];
extern PyMethodDef warp_functions[];

#endif
