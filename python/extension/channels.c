/* The operations on each pixel alone. */
#include "call.h"

typedef wpx_status plain_operation(wpx_context *context, const wpx_image *src,
                                   const wpx_image *dst);

static PyObject *run_plain(plain_operation *operation, PyObject *arrays) {
    call self = {0};
    if (!open_call(arrays, &self))
        return NULL;
    return finish_call(&self, operation(start_call(&self), self.src, self.dst));
}

static PyObject *copy(PyObject *module, PyObject *arrays) {
    (void)module;
    return run_plain(wpx_copy_async, arrays);
}

static PyObject *premultiply(PyObject *module, PyObject *arrays) {
    (void)module;
    return run_plain(wpx_premultiply, arrays);
}

static PyObject *unpremultiply(PyObject *module, PyObject *arrays) {
    (void)module;
    return run_plain(wpx_unpremultiply, arrays);
}

static PyObject *split(PyObject *module, PyObject *arrays) {
    (void)module;
    call self = {0};
    if (!open_call(arrays, &self))
        return NULL;
    return finish_call(&self, wpx_split(start_call(&self), self.src, self.dst, self.dst_count));
}

static PyObject *merge(PyObject *module, PyObject *arrays) {
    (void)module;
    call self = {0};
    if (!open_call(arrays, &self))
        return NULL;
    return finish_call(&self, wpx_merge(start_call(&self), self.src, self.src_count, self.dst));
}

static PyObject *reorder(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    const char *from = NULL;
    const char *to = NULL;
    if (!PyArg_ParseTuple(arguments, "O&ss", open_call, &self, &from, &to))
        return NULL;
    return finish_call(&self, wpx_reorder(start_call(&self), self.src, self.dst, from, to));
}

static PyObject *convert(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_convert_params params = {WPX_PARAMS_INIT(convert)};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", open_call, &self, OPTIONAL(params, scale),
                          NUMBER(params, offset)))
        return NULL;
    return finish_call(&self, wpx_convert(start_call(&self), self.src, self.dst, &params));
}

static PyObject *fill(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    double values[4] = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", open_call, &self, PIXEL("value", values, self.dst)))
        return NULL;
    int32_t channels = wpx_format_channels(self.dst->format);
    return finish_call(&self, wpx_fill(start_call(&self), self.dst, values, channels));
}

PyMethodDef channel_functions[] = {
    {"convert", convert, METH_VARARGS, NULL},
    {"copy", copy, METH_O, NULL},
    {"fill", fill, METH_VARARGS, NULL},
    {"merge", merge, METH_O, NULL},
    {"premultiply", premultiply, METH_O, NULL},
    {"reorder", reorder, METH_VARARGS, NULL},
    {"split", split, METH_O, NULL},
    {"unpremultiply", unpremultiply, METH_O, NULL},
    {0},
};
