#include "call.h"

#define INTERPOLATION_ARGUMENTS(params)                                                            \
    to_choice, &(choice) {                                                                         \
        "interpolation", "nearest, linear, cubic", &(params).interpolation                         \
    }

static PyObject *swirl(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl)};
    choice style = {"style", "exponential, quadratic, hyperbolic", &params.style};
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&dO&(O&O&)O&" BORDER_FORMAT, open_call, &self,
                          to_choice, &style, to_optional, &params.strength, to_optional,
                          &params.radius, &params.rotation, to_optional, &params.factor,
                          to_optional, &params.center_x, to_optional, &params.center_y,
                          INTERPOLATION_ARGUMENTS(params), BORDER_ARGUMENTS(self, params)))
        return NULL;
    return finish_call(&self, wpx_swirl(start_call(&self), self.src, self.dst, &params));
}

static PyObject *remap(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_remap_params params = {WPX_PARAMS_INIT(remap)};
    if (!PyArg_ParseTuple(arguments, "O&O&" BORDER_FORMAT, open_call, &self,
                          INTERPOLATION_ARGUMENTS(params), BORDER_ARGUMENTS(self, params)))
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
