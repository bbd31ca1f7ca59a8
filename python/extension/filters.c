/* Blur, sharpen and convolve. With a last argument of True, each only returns its reach. */
#include "call.h"

/* A graph may be launched at any later time, so the plans that it holds are never destroyed. */
static wpx_status capture_plan(const call *self, wpx_plan *plan) {
    wpx_status status = wpx_plan_run(self->context, plan, self->src, self->dst);
    if (status != WPX_OK)
        wpx_plan_destroy(plan);
    return status;
}

/* Exactly one is set. */
typedef struct filter {
    const wpx_blur_params *blur;
    const wpx_sharpen_params *sharpen;
    const wpx_convolve_params *convolve;
} filter;

static wpx_status run_once(const call *self, filter chosen) {
    if (chosen.blur)
        return wpx_blur(self->context, self->src, self->dst, chosen.blur);
    return chosen.sharpen ? wpx_sharpen(self->context, self->src, self->dst, chosen.sharpen)
                          : wpx_convolve(self->context, self->src, self->dst, chosen.convolve);
}

static wpx_status make_plan(const call *self, filter chosen, wpx_plan **plan) {
    wpx_context *context = self->context;
    if (chosen.blur)
        return wpx_blur_plan(context, self->src, self->dst, chosen.blur, plan);
    return chosen.sharpen ? wpx_sharpen_plan(context, self->src, self->dst, chosen.sharpen, plan)
                          : wpx_convolve_plan(context, self->src, self->dst, chosen.convolve, plan);
}

static wpx_status run_or_capture(const call *self, filter chosen) {
    wpx_status status = run_once(self, chosen);
    if (status != WPX_ERROR_CAPTURE)
        return status;
    wpx_plan *plan = NULL;
    void *capturing = wpx_context_stream(self->context);
    (void)wpx_context_set_stream(self->context, self->taken->own_stream);
    status = make_plan(self, chosen, &plan);
    (void)wpx_context_set_stream(self->context, capturing);
    return status == WPX_OK ? capture_plan(self, plan) : status;
}

static PyObject *measure_reach(call *self, filter chosen) {
    wpx_plan *plan = NULL;
    start_call(self);
    wpx_status status = make_plan(self, chosen, &plan);
    wpx_reach reach = wpx_plan_reach(plan);
    wpx_plan_destroy(plan);
    PyObject *none = finish_call(self, status);
    Py_XDECREF(none);
    return none ? Py_BuildValue("iiii", reach.left, reach.right, reach.up, reach.down) : NULL;
}

static PyObject *apply(call *self, filter chosen, bool only_measures) {
    if (only_measures)
        return measure_reach(self, chosen);
    start_call(self);
    return finish_call(self, run_or_capture(self, chosen));
}

static PyObject *blur(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_blur_params params = {WPX_PARAMS_INIT(blur)};
    int only_measures = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&O&pO&O&|p", open_call, &self,
                          NUMBER(params, sigma), INTEGER(params, size), NUMBER(params, sigma_x),
                          NUMBER(params, sigma_y), INTEGER(params, size_x), INTEGER(params, size_y),
                          &params.precise, BORDER(params, self.src), &only_measures))
        return NULL;
    return apply(&self, (filter){.blur = &params}, only_measures);
}

static PyObject *sharpen(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen)};
    int only_measures = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&pO&O&|p", open_call, &self, NUMBER(params, sigma),
                          INTEGER(params, size), OPTIONAL(params, amount), &params.precise,
                          BORDER(params, self.src), &only_measures))
        return NULL;
    return apply(&self, (filter){.sharpen = &params}, only_measures);
}

/* Bytes, whose data is aligned for doubles, or None. _filters.py sees that the counts agree. */
static int to_weights(PyObject *bytes_or_none, void *weights) {
    if (bytes_or_none != Py_None)
        *(const void **)weights = PyBytes_AsString(bytes_or_none);
    return !PyErr_Occurred();
}

static PyObject *convolve(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve)};
    static const char names[] = "box, sobel-x, sobel-y, laplacian, emboss, sharpen";
    int only_measures = 0;
    if (!PyArg_ParseTuple(
            arguments, "O&(O&O&O&O&O&O&)O&O&ppO&O&|p", open_call, &self,
            CHOICE("kernel", params.named, names), CONVERT(to_integer, "size", &params.width, NULL),
            CONVERT(to_integer, "size", &params.height, NULL), to_weights, &params.weights,
            to_weights, &params.weights_x, to_weights, &params.weights_y, POINT(params, anchor),
            NUMBER(params, bias), &params.normalize, &params.flip, BORDER(params, self.src),
            &only_measures))
        return NULL;
    return apply(&self, (filter){.convolve = &params}, only_measures);
}

PyMethodDef filter_functions[] = {
    {"blur", blur, METH_VARARGS, NULL},
    {"convolve", convolve, METH_VARARGS, NULL},
    {"sharpen", sharpen, METH_VARARGS, NULL},
    {0},
};
