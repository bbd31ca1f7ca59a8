/* Split and merge, which are not steps. */
#include "call.h"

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

PyMethodDef plane_functions[] = {
    {"merge", merge, METH_O, NULL},
    {"split", split, METH_O, NULL},
    {0},
};
