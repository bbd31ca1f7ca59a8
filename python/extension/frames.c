#include "frames.h"

#include "call.h"

bool read_yuv(PyObject *meaning, const wpx_image *planes, int32_t count, wpx_yuv *frame) {
    *frame = (wpx_yuv){0};
    for (int32_t i = 0; i < count && i < 3; i++)
        frame->planes[i] = planes[i];
    return PyArg_ParseTuple(meaning, "O&O&O&O&",
                            CHOICE("kind", frame->kind, "nv12, nv21, i420, p010, yuyv, uyvy"),
                            CHOICE("matrix", frame->matrix, "bt601, bt709, bt2020"),
                            CHOICE("range", frame->range, "limited, full"),
                            CHOICE("chroma", frame->chroma, "repeated, left, center, top_left"));
}

/* Takes a meaning, and the shape and wpx_type of each plane. */
static PyObject *check_yuv(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *meaning = NULL;
    PyObject *shapes[3] = {0};
    int types[3] = {0};
    if (!PyArg_ParseTuple(arguments, "O!(Oi)|(Oi)(Oi)", &PyTuple_Type, &meaning, &shapes[0],
                          &types[0], &shapes[1], &types[1], &shapes[2], &types[2]))
        return NULL;
    wpx_image planes[3] = {0};
    for (int i = 0; i < 3 && shapes[i]; i++)
        if (!view_shape(shapes[i], types[i], AXES_INTERLEAVED, &planes[i]))
            return NULL;
    wpx_yuv frame;
    if (!read_yuv(meaning, planes, 3, &frame))
        return NULL;
    wpx_status status = wpx_yuv_shape(&frame, planes);
    return status == WPX_OK ? Py_NewRef(Py_None) : raise_status(status);
}

/* Takes the arrays, the meaning and the output's wpx_order. */
static PyObject *yuv_to_rgb(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    PyObject *meaning = NULL;
    int order = 0;
    wpx_yuv frame;
    if (!PyArg_ParseTuple(arguments, "O&O!i", open_call, &self, &PyTuple_Type, &meaning, &order))
        return NULL;
    if (!read_yuv(meaning, self.src, self.src_count, &frame)) {
        close_call(&self);
        return NULL;
    }
    self.dst->order = order;
    return finish_call(&self, wpx_yuv_to_rgb(start_call(&self), &frame, self.dst));
}

/* Takes the arrays, the meaning, the source's wpx_order, and `like`. */
static PyObject *rgb_to_yuv(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    PyObject *meaning = NULL;
    int order = 0;
    wpx_rgb_to_yuv_params params = {WPX_PARAMS_INIT(rgb_to_yuv)};
    wpx_yuv frame;
    if (!PyArg_ParseTuple(arguments, "O&O!iO&", open_call, &self, &PyTuple_Type, &meaning, &order,
                          CHOICE("like", params.like, "opencv")))
        return NULL;
    if (!read_yuv(meaning, self.dst, self.dst_count, &frame)) {
        close_call(&self);
        return NULL;
    }
    self.src->order = order;
    return finish_call(&self, wpx_rgb_to_yuv(start_call(&self), self.src, &frame, &params));
}

PyMethodDef frame_functions[] = {
    {"check_yuv", check_yuv, METH_VARARGS, NULL},
    {"rgb_to_yuv", rgb_to_yuv, METH_VARARGS, NULL},
    {"yuv_to_rgb", yuv_to_rgb, METH_VARARGS, NULL},
    {0},
};
