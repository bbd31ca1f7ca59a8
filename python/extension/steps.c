#include "steps.h"

#include <float.h>
#include <stdio.h>

enum {
    MOST_NUMBERS = 4
};

static bool check(const step *self, wpx_status status) {
    return status == WPX_OK || raise_status_of(self->of_library.operation, status);
}

/* An `expected` of NULL stands for its choices. */
static bool refuse_given(const step *self, const wpx_parameter *wanted, PyObject *given,
                         const char *expected) {
    return refuse_value(self->of_library.operation, wanted->name, given, "give", expected);
}

static bool set_numbers(step *self, const wpx_parameter *wanted, const double *numbers,
                        int32_t count) {
    return check(self, wpx_params_set_numbers(self->of_library.operation, wanted, numbers, count,
                                              &self->params));
}

/* One number, or any sequence of them, a tensor included. Returns their count, or 0. */
static int32_t read_numbers(PyObject *given, double numbers[MOST_NUMBERS]) {
    Py_ssize_t count = PyLong_Check(given) || PyFloat_Check(given) ? -1 : PyObject_Size(given);
    if (count < 0) {
        PyErr_Clear();
        return read_number(given, numbers);
    }
    PyObject *items = count <= MOST_NUMBERS ? PySequence_Tuple(given) : NULL;
    bool ok = items && PyTuple_Size(items) == count;
    for (Py_ssize_t i = 0; i < count && ok; i++)
        ok = read_number(PyTuple_GetItem(items, i), &numbers[i]);
    Py_XDECREF(items);
    return ok ? (int32_t)count : 0;
}

static bool set_pixel(step *self, const wpx_parameter *wanted, PyObject *given) {
    double numbers[MOST_NUMBERS];
    int32_t count = read_numbers(given, numbers);
    if (!count)
        return refuse_given(self, wanted, given, "one number, or one for each channel");
    self->of_library.pixel_values = count;
    return set_numbers(self, wanted, numbers, count);
}

static bool set_several(step *self, const wpx_parameter *wanted, PyObject *given,
                        const char *expected) {
    double numbers[MOST_NUMBERS];
    int32_t count = read_numbers(given, numbers);
    if (count)
        return set_numbers(self, wanted, numbers, count);
    char with_range[128];
    (void)snprintf(with_range, sizeof with_range, "%s, each from %g to %g", expected, wanted->least,
                   wanted->most);
    bool has_range = wanted->least > -FLT_MAX && wanted->most < INT32_MAX;
    return refuse_given(self, wanted, given, has_range ? with_range : expected);
}

static bool set_text(step *self, const wpx_parameter *wanted, PyObject *given) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(given) ? PyUnicode_AsUTF8AndSize(given, &length) : NULL;
    if (!text || strlen(text) != (size_t)length)
        return refuse_given(self, wanted, given, wanted->choices ? NULL : "a plain string");
    return check(self,
                 wpx_params_set_text(self->of_library.operation, wanted, text, &self->params));
}

static bool set_parameter(step *self, const wpx_parameter *wanted, PyObject *given) {
    double numbers[MOST_NUMBERS];
    int32_t integer = 0;
    switch (wanted->kind) {
    case WPX_PARAMETER_NUMBER:
    case WPX_PARAMETER_OPTIONAL:
        return read_number(given, numbers) ? set_numbers(self, wanted, numbers, 1)
                                           : refuse_given(self, wanted, given, "one number");
    case WPX_PARAMETER_INTEGER:
        return read_integer(given, &integer) ? set_numbers(self, wanted, &(double){integer}, 1)
                                             : refuse_given(self, wanted, given, ONE_INTEGER);
    case WPX_PARAMETER_FLAG:
    case WPX_PARAMETER_SWITCH:
        integer = read_flag(self->of_library.operation, wanted->name, given);
        return integer >= 0 && set_numbers(self, wanted, &(double){integer}, 1);
    case WPX_PARAMETER_POINT:
        return read_numbers(given, numbers) == 2
                   ? set_numbers(self, wanted, numbers, 2)
                   : refuse_given(self, wanted, given, "an x and a y");
    case WPX_PARAMETER_COLOUR:
        return set_several(self, wanted, given, "one number, or a red, a green and a blue");
    case WPX_PARAMETER_RGBA:
        return set_several(self, wanted, given,
                           "one number, or a red, a green and a blue, and then any alpha");
    case WPX_PARAMETER_BOX:
        return set_several(self, wanted, given, "the left, top, right and bottom edges");
    case WPX_PARAMETER_CHANNELS:
        return set_several(self, wanted, given, "one number, or one for each channel");
    case WPX_PARAMETER_PIXEL:
        return set_pixel(self, wanted, given);
    case WPX_PARAMETER_CHOICE:
    case WPX_PARAMETER_TEXT:
        return set_text(self, wanted, given);
    case WPX_PARAMETER_WEIGHTS:
        break;
    }
    /* Bytes, whose data is aligned for doubles. The caller sees that their count is right. */
    const char *weights = PyBytes_AsString(given);
    memcpy(self->params.bytes + wanted->offset, (const void *)&weights, sizeof weights);
    return weights != NULL;
}

bool read_step(PyObject *name, PyObject *parameters, bool is_last, step *self) {
    const wpx_operation *operation = wpx_operation_named(PyUnicode_AsUTF8AndSize(name, NULL));
    if (!operation) {
        PyErr_Clear();
        return refuse("this version of warpix has no operation %R", name);
    }
    self->of_library = (wpx_step){operation, .params = &self->params};
    self->layout = WPX_LAYOUT_DEFAULT;
    wpx_params_init(operation, &self->params);
    PyObject *key = NULL;
    PyObject *given = NULL;
    for (Py_ssize_t place = 0; PyDict_Next(parameters, &place, &key, &given);) {
        const wpx_parameter *wanted =
            given == Py_None ? NULL
                             : wpx_parameter_named(operation, PyUnicode_AsUTF8AndSize(key, NULL));
        if (!wanted)
            continue;
        if (!set_parameter(self, wanted, given))
            return false;
        if (wanted->kind == WPX_PARAMETER_CHOICE && strcmp(wanted->name, "layout") == 0) {
            unsigned char *field = self->params.bytes + wanted->offset;
            memcpy(&self->layout, field, sizeof self->layout);
            if (is_last)
                memset(field, 0, sizeof self->layout);
        }
    }
    return !PyErr_Occurred();
}

int32_t take_operands(step *self, const wpx_image *images, int32_t count) {
    const char *const *names = self->of_library.operation->operands;
    int32_t taken = 0;
    for (; taken < WPX_MAX_OPERANDS && taken < count && names[taken]; taken++)
        self->of_library.operands[taken] = images[taken].width ? &images[taken] : NULL;
    return taken;
}
