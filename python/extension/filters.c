/* Blur, sharpen and convolve. With a last argument of True, each only returns its reach. */
#include "graphs.h"

#define PLAN "warpix.plan"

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

static void destroy_plan(PyObject *capsule) {
    wpx_plan_destroy(PyCapsule_GetPointer(capsule, PLAN));
}

/* A kernel that needs scratch is captured through a plan, which the graph keeps. */
static bool capture_plan(const call *self, filter chosen) {
    wpx_plan *plan = NULL;
    void *capturing = wpx_context_stream(self->context);
    (void)wpx_context_set_stream(self->context, self->taken->own_stream);
    PyThreadState *thread = PyEval_SaveThread();
    wpx_status status = make_plan(self, chosen, &plan);
    PyEval_RestoreThread(thread);
    (void)wpx_context_set_stream(self->context, capturing);
    if (status != WPX_OK)
        return raise_status(status) != NULL;

    PyObject *capsule = PyCapsule_New(plan, PLAN, destroy_plan);
    if (!capsule) {
        wpx_plan_destroy(plan);
        return false;
    }
    bool is_kept = keep_with_graph(self->context, capsule);
    Py_DECREF(capsule);
    if (!is_kept)
        return false;
    status = wpx_plan_run(self->context, plan, self->src, self->dst);
    return status == WPX_OK || raise_status(status);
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
    wpx_status status = run_once(self, chosen);
    if (status != WPX_ERROR_CAPTURE)
        return finish_call(self, status);
    PyEval_RestoreThread(self->thread);
    bool captured = capture_plan(self, chosen);
    close_call(self);
    return captured ? Py_NewRef(Py_None) : NULL;
}

static PyObject *blur(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_blur_params params = {WPX_PARAMS_INIT(blur)};
    int only_measures = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&O&pO&O&O&|p", open_call, &self,
                          NUMBER(params, sigma), INTEGER(params, size), NUMBER(params, sigma_x),
                          NUMBER(params, sigma_y), INTEGER(params, size_x), INTEGER(params, size_y),
                          &params.precise, CHOICE("like", params.like, "opencv"),
                          BORDER(params, self.src), &only_measures))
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
