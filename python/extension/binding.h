/* What every file of the extension modules starts with. Functions that return false, 0 or NULL have
 * set a Python exception. */
#ifndef WPX_PYTHON_BINDING_H
#define WPX_PYTHON_BINDING_H

/* No format may hold a '#', nor a function use Py_RETURN_NONE: built with a later Python's headers,
 * both go wrong on 3.11. */
#include <Python.h>

#include <stdbool.h>
#include <string.h>
#include <warpix/warpix.h>

/* Raises the exception that stands for `status`, with wpx_last_error(). Returns NULL. */
PyObject *raise_status(wpx_status status);

/* Raises ArgumentError, with a message as from PyUnicode_FromFormat. Returns false. */
bool refuse(const char *format, ...);

#endif
