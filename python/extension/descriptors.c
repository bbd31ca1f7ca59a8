/* The library's descriptors, as the tuples that _descriptors.py names. */
#include "call.h"

/* Takes over `item`, which is NULL if making it failed. After a failure *list is NULL. */
static void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) != 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *list_names(const char *const *names, int32_t most) {
    PyObject *list = PyList_New(0);
    for (int32_t i = 0; list && names && i < most && names[i]; i++)
        append(&list, PyUnicode_FromString(names[i]));
    return list;
}

static PyObject *list_parameters(const wpx_operation *operation) {
    PyObject *list = PyList_New(0);
    const wpx_parameter *each = NULL;
    for (int32_t i = 0; list && (each = wpx_parameter_at(operation, i)); i++)
        append(&list, Py_BuildValue("sidzNN", each->name, each->kind, each->fallback,
                                    each->fallback_text, list_names(each->choices, INT32_MAX),
                                    PyBool_FromLong(each->rules & WPX_RULE_REQUIRED)));
    return list;
}

static PyObject *list_operations(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    PyObject *list = PyList_New(0);
    const wpx_operation *each = NULL;
    for (int32_t i = 0; list && (each = wpx_operation_at(i)); i++)
        append(&list,
               Py_BuildValue("siNN", each->name, each->kind,
                             list_names(each->operands, WPX_MAX_OPERANDS), list_parameters(each)));
    return list;
}

PyMethodDef descriptor_functions[] = {
    {"list_operations", list_operations, METH_NOARGS, NULL},
    {0},
};
