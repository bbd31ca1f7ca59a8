#include "values.h"

static bool refuse_value(const parameter *wanted, PyObject *given, const char *expected) {
    PyErr_Clear();
    return refuse("%s is %R: give %s", wanted->name, given, expected);
}

static bool read_number(PyObject *given, double *number) {
    *number = PyFloat_AsDouble(given);
    return !PyErr_Occurred();
}

/* Any sequence, a tensor included. */
static bool read_numbers(PyObject *given, Py_ssize_t count, double *numbers) {
    PyObject *items = PyObject_Size(given) == count ? PySequence_Tuple(given) : NULL;
    bool ok = items && PyTuple_Size(items) == count;
    for (Py_ssize_t i = 0; i < count && ok; i++)
        ok = read_number(PyTuple_GetItem(items, i), &numbers[i]);
    Py_XDECREF(items);
    return ok;
}

int to_number(PyObject *given, void *target) {
    const parameter *wanted = target;
    return read_number(given, wanted->value) || refuse_value(wanted, given, "one number");
}

int to_optional(PyObject *given, void *target) {
    const parameter *wanted = target;
    wpx_optional *optional = wanted->value;
    if (given == Py_None)
        return 1;
    optional->given = 1;
    return read_number(given, &optional->value) || refuse_value(wanted, given, "one number");
}

int to_integer(PyObject *given, void *target) {
    const parameter *wanted = target;
    long number = PyLong_AsLong(given);
    if (PyErr_Occurred() || number < INT32_MIN || number > INT32_MAX)
        return refuse_value(wanted, given, "one integer, of at most 31 bits");
    *(int32_t *)wanted->value = (int32_t)number;
    return 1;
}

int to_point(PyObject *given, void *target) {
    const parameter *wanted = target;
    double numbers[2];
    if (given == Py_None)
        return 1;
    if (!read_numbers(given, 2, numbers))
        return refuse_value(wanted, given, "an x and a y");
    const wpx_optional point[] = {WPX_GIVEN(numbers[0]), WPX_GIVEN(numbers[1])};
    memcpy(wanted->value, point, sizeof point);
    return 1;
}

int to_choice(PyObject *given, void *target) {
    const parameter *wanted = target;
    if (given == Py_None)
        return 1;
    Py_ssize_t length = 0;
    const char *name = PyUnicode_Check(given) ? PyUnicode_AsUTF8AndSize(given, &length) : "";
    const char *next = wanted->detail;
    for (int value = 1; name && *next; value++) {
        size_t size = strcspn(next, ",");
        if (size == (size_t)length && memcmp(next, name, size) == 0) {
            memcpy(wanted->value, &value, sizeof value);
            return 1;
        }
        next += size + strspn(next + size, ", ");
    }
    PyErr_Clear();
    return refuse("%s is %R: use one of %s", wanted->name, given, wanted->detail);
}

int to_pixel(PyObject *given, void *target) {
    const parameter *wanted = target;
    double *values = wanted->value;
    int32_t channels = wpx_format_channels((*(wpx_image *const *)wanted->detail)->format);
    bool is_one = PyLong_Check(given) || PyFloat_Check(given) || PyObject_Size(given) < 0;
    PyErr_Clear();
    if (!(is_one ? read_number(given, values) : read_numbers(given, channels, values))) {
        PyErr_Clear();
        return refuse("%s is %R: give one number, or one for each of the %d channels", wanted->name,
                      given, channels);
    }
    for (int32_t c = 1; is_one && c < channels; c++)
        values[c] = values[0];
    return 1;
}
