#include "values.h"

static bool refuse_given(const parameter *wanted, PyObject *given, const char *expected) {
    return refuse_value(NULL, wanted->name, given, "give", expected);
}

bool read_number(PyObject *given, double *number) {
    *number = PyFloat_AsDouble(given);
    return !PyErr_Occurred();
}

bool read_integer(PyObject *given, int32_t *integer) {
    long number = PyLong_AsLong(given);
    *integer = (int32_t)number;
    return !PyErr_Occurred() && *integer == number;
}

int to_number(PyObject *given, void *target) {
    const parameter *wanted = target;
    return read_number(given, wanted->value) || refuse_given(wanted, given, "one number");
}

int to_integer(PyObject *given, void *target) {
    const parameter *wanted = target;
    return read_integer(given, wanted->value) || refuse_given(wanted, given, ONE_INTEGER);
}

int to_choice(PyObject *given, void *target) {
    const parameter *wanted = target;
    if (given == Py_None)
        return 1;
    Py_ssize_t length = 0;
    const char *name = PyUnicode_Check(given) ? PyUnicode_AsUTF8AndSize(given, &length) : "";
    const char *next = wanted->choices;
    for (int value = 1; name && *next; value++) {
        size_t size = strcspn(next, ",");
        if (size == (size_t)length && memcmp(next, name, size) == 0) {
            memcpy(wanted->value, &value, sizeof value);
            return 1;
        }
        next += size + strspn(next + size, ", ");
    }
    return refuse_value(NULL, wanted->name, given, "use one of", wanted->choices);
}
