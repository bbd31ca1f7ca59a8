/* The exceptions are defined in _errors.py. */
#include "binding.h"

/* Takes over `message`, which is NULL if making it failed. */
static void raise_message(wpx_status status, PyObject *message) {
    PyObject *errors = message ? PyImport_ImportModule("warpix._errors") : NULL;
    if (errors)
        Py_XDECREF(
            PyObject_CallMethod(errors, "raise_status", "sO", wpx_status_name(status), message));
    Py_XDECREF(errors);
    Py_XDECREF(message);
}

PyObject *raise_status(wpx_status status) {
    raise_message(status, PyUnicode_DecodeFSDefault(wpx_last_error()));
    return NULL;
}

bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    raise_message(WPX_ERROR_ARGUMENT, PyUnicode_FromFormatV(format, arguments));
    va_end(arguments);
    return false;
}
