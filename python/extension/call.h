/* What every operation does with its arrays. Its first argument is a tuple of a GPU's number or
 * ON_THE_CPU, a stream, a tuple of sources and a tuple of outputs. */
#ifndef WPX_PYTHON_CALL_H
#define WPX_PYTHON_CALL_H

#include "contexts.h"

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

/* Releases the GIL, and returns the context. */
wpx_context *start_call(call *self);

/* Takes the GIL back and closes the call. Returns None, or raises. */
PyObject *finish_call(call *self, wpx_status status);

/* More "O&" converters, each for the struct that follows it. */
int to_optional(PyObject *number_or_none, void *optional);

int to_choice(PyObject *name_or_none, void *target);
typedef struct choice {
    const char *parameter;
    const char *names; /* in the enum's order from 1, parted by ", " */
    void *value;       /* an enum, which None leaves 0 */
} choice;

/* One number for all channels, or one for each. */
int to_pixel(PyObject *numbers, void *target);
typedef struct pixel {
    const char *parameter;
    wpx_image *const *image; /* read once the call is open */
    double *values;
} pixel;

/* The format and arguments for a struct's `border` and `border_value`. */
#define BORDER_FORMAT "O&O&"
#define BORDER_ARGUMENTS(self, params)                                                             \
    to_choice,                                                                                     \
        &(choice){"border", "constant, replicate, reflect, reflect101, wrap", &(params).border},   \
        to_pixel, &(pixel) {                                                                       \
        "border_value", &(self).src, (params).border_value                                         \
    }

extern PyMethodDef channel_functions[];
extern PyMethodDef filter_functions[];
extern PyMethodDef rig_functions[];
extern PyMethodDef warp_functions[];

#endif
