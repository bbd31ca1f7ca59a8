#include "call.h"

#define INTERPOLATION(params)                                                                      \
    CHOICE("interpolation", (params).interpolation, "nearest, linear, cubic")

static PyObject *swirl(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl)};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&O&O&O&O&", open_call, &self,
                          CHOICE("style", params.style, "exponential, quadratic, hyperbolic"),
                          OPTIONAL(params, strength), OPTIONAL(params, radius),
                          NUMBER(params, rotation), OPTIONAL(params, factor), POINT(params, center),
                          INTERPOLATION(params), BORDER(params, self.src)))
        return NULL;
    return finish_call(&self, wpx_swirl(start_call(&self), self.src, self.dst, &params));
}

static PyObject *remap(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_remap_params params = {WPX_PARAMS_INIT(remap)};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", open_call, &self, INTERPOLATION(params),
                          BORDER(params, self.src)))
        return NULL;
    const wpx_image *map_y = self.src[2].data ? &self.src[2] : NULL;
    return finish_call(
        &self, wpx_remap(start_call(&self), self.src, self.dst, &self.src[1], map_y, &params));
}

PyMethodDef warp_functions[] = {
    {"remap", remap, METH_VARARGS, NULL},
    {"swirl", swirl, METH_VARARGS, NULL},
    {0},
};
