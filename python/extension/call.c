#include "call.h"

void close_call(call *self) {
    if (self->taken)
        put_back_context(self->taken);
    for (int32_t i = 0; self->buffers && i < self->src_count + self->dst_count; i++)
        PyBuffer_Release(&self->buffers[i]);
    PyMem_Free(self->buffers);
    PyMem_Free(self->src);
}

static bool view_all(PyObject *arrays, bool are_outputs, Py_buffer *buffers, wpx_image *images) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(arrays); i++) {
        PyObject *array = PyTuple_GetItem(arrays, i);
        if (array != Py_None && !view_array(array, are_outputs, &buffers[i], &images[i]))
            return false;
    }
    return true;
}

static bool fill_call(PyObject *arrays, call *self) {
    int gpu = 0;
    PyObject *stream = NULL;
    PyObject *sources = NULL;
    PyObject *outputs = NULL;
    if (!PyArg_ParseTuple(arrays, "iO!O!O!", &gpu, &PyLong_Type, &stream, &PyTuple_Type, &sources,
                          &PyTuple_Type, &outputs))
        return false;
    self->src_count = (int32_t)PyTuple_Size(sources);
    self->dst_count = (int32_t)PyTuple_Size(outputs);
    self->src = PyMem_Calloc((size_t)self->src_count + self->dst_count + 1, sizeof *self->src);
    self->buffers = PyMem_Calloc((size_t)self->src_count + self->dst_count, sizeof *self->buffers);
    if (!self->src || !self->buffers)
        return PyErr_NoMemory() != NULL;
    self->dst = self->src + self->src_count;
    if (!view_all(sources, false, self->buffers, self->src) ||
        !view_all(outputs, true, self->buffers + self->src_count, self->dst))
        return false;
    self->taken = take_context(gpu);
    if (!self->taken)
        return false;
    self->context = self->taken->context;
    if (gpu != ON_THE_CPU)
        (void)wpx_context_set_stream(self->context, PyLong_AsVoidPtr(stream));
    return true;
}

int open_call(PyObject *arrays, void *self) {
    if (arrays && fill_call(arrays, self))
        return Py_CLEANUP_SUPPORTED;
    close_call(self);
    return 0;
}

wpx_context *start_call(call *self) {
    self->thread = PyEval_SaveThread();
    return self->context;
}

PyObject *finish_call(call *self, wpx_status status) {
    PyEval_RestoreThread(self->thread);
    PyObject *result = status == WPX_OK ? Py_NewRef(Py_None) : raise_status(status);
    close_call(self);
    return result;
}
