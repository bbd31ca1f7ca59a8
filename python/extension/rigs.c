/* Rigs and clouds, as capsules. _rgbd.py keeps two threads from using one at a time. */
#include "call.h"

#define RIG "warpix.rig"
#define CLOUD "warpix.cloud"

static void destroy_rig(PyObject *capsule) {
    wpx_rig_destroy(PyCapsule_GetPointer(capsule, RIG));
}

static void destroy_cloud(PyObject *capsule) {
    wpx_cloud_destroy(PyCapsule_GetPointer(capsule, CLOUD));
}

static int to_rig(PyObject *capsule, void *rig) {
    return (*(wpx_rig **)rig = PyCapsule_GetPointer(capsule, RIG)) != NULL;
}

static int to_cloud(PyObject *capsule, void *cloud) {
    return (*(wpx_cloud **)cloud = PyCapsule_GetPointer(capsule, CLOUD)) != NULL;
}

/* The bytes of a 4x4 of doubles, or None. */
static int to_transform(PyObject *bytes_or_none, void *transform) {
    if (bytes_or_none == Py_None)
        return 1;
    if (PyBytes_Size(bytes_or_none) != sizeof(wpx_transform))
        return refuse("a transform is a 4x4 matrix");
    memcpy(transform, PyBytes_AsString(bytes_or_none), sizeof(wpx_transform));
    /* A rig would take a matrix of zeros for one that was left out. */
    wpx_status status = wpx_transform_check(transform);
    return status == WPX_OK || raise_status(status);
}

static int to_intrinsics(PyObject *tuple_or_none, void *target) {
    wpx_intrinsics *sensor = target;
    double *k = sensor->distortion;
    return tuple_or_none == Py_None ||
           PyArg_ParseTuple(tuple_or_none, "O&O&O&O&O&O&|dddddddd", INTEGER(*sensor, width),
                            INTEGER(*sensor, height), NUMBER(*sensor, fx), NUMBER(*sensor, fy),
                            NUMBER(*sensor, cx), NUMBER(*sensor, cy), &k[0], &k[1], &k[2], &k[3],
                            &k[4], &k[5], &k[6], &k[7]);
}

static int to_camera(PyObject *tuple, void *target) {
    wpx_camera_params *camera = target;
    *camera = (wpx_camera_params){WPX_PARAMS_INIT(camera)};
    return PyArg_ParseTuple(tuple, "O&O&O&O&O&O&O&O&", to_intrinsics, &camera->intrinsics,
                            NUMBER(*camera, depth_unit), to_transform, &camera->camera_to_world,
                            NUMBER(*camera, min_depth), NUMBER(*camera, max_depth),
                            FLAG(*camera, keep_65535), to_intrinsics, &camera->color_intrinsics,
                            to_transform, &camera->depth_to_color);
}

/* Converts each of a tuple's items. The caller gives the array to PyMem_Free. */
static void *convert_all(PyObject *tuple, int (*convert)(PyObject *, void *), size_t item_bytes) {
    char *items = PyMem_Calloc((size_t)PyTuple_Size(tuple), item_bytes);
    if (!items)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        if (!convert(PyTuple_GetItem(tuple, i), items + i * item_bytes)) {
            PyMem_Free(items);
            return NULL;
        }
    }
    return items;
}

static PyObject *create_rig(PyObject *module, PyObject *arguments) {
    (void)module;
    int gpu = 0;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(arguments, "iO!", &gpu, &PyTuple_Type, &tuple))
        return NULL;
    wpx_camera_params *cameras = convert_all(tuple, to_camera, sizeof *cameras);
    call self = {.taken = cameras ? take_context(gpu) : NULL};
    wpx_rig *rig = NULL;
    PyObject *result = NULL;
    if (self.taken) {
        int32_t count = (int32_t)PyTuple_Size(tuple);
        start_call(&self);
        result = finish_call(&self, wpx_rig_create(self.taken->context, cameras, count, &rig));
    }
    PyMem_Free(cameras);
    Py_XDECREF(result);
    return result ? PyCapsule_New(rig, RIG, destroy_rig) : NULL;
}

static PyObject *set_poses(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *arrays = NULL;
    wpx_rig *rig = NULL;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(arguments, "OO&O!", &arrays, to_rig, &rig, &PyTuple_Type, &tuple))
        return NULL;
    int32_t count = (int32_t)PyTuple_Size(tuple);
    wpx_transform *poses = convert_all(tuple, to_transform, sizeof *poses);
    call self = {0};
    PyObject *result = NULL;
    if (poses && open_call(arrays, &self))
        result = finish_call(&self, wpx_rig_set_poses(start_call(&self), rig, poses, count));
    PyMem_Free(poses);
    return result;
}

/* The points are the call's output, as packed rows of four floats. */
static PyObject *create_cloud(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_rig *rig = NULL;
    wpx_cloud_params params = {WPX_PARAMS_INIT(cloud)};
    if (!PyArg_ParseTuple(arguments, "O&O&p", open_call, &self, to_rig, &rig, &params.organized))
        return NULL;
    params.points = self.dst->data;
    params.points_bytes = self.dst->bytes;
    if (self.taken->gpu != ON_THE_CPU)
        (void)wpx_context_set_stream(self.context, self.taken->own_stream);
    wpx_cloud *cloud = NULL;
    PyObject *none = finish_call(&self, wpx_cloud_create(start_call(&self), rig, &params, &cloud));
    Py_XDECREF(none);
    return none ? PyCapsule_New(cloud, CLOUD, destroy_cloud) : NULL;
}

/* The sources are each camera's depth and colour in turn. */
static wpx_status fill_cloud(const call *self, const wpx_rig *rig, wpx_order order,
                             wpx_cloud *cloud) {
    wpx_rgbd frames[WPX_MAX_CAMERAS];
    int32_t count = 0;
    for (wpx_image *depth = self->src; depth < self->dst && count < WPX_MAX_CAMERAS; depth += 2) {
        wpx_image *color = depth + 1;
        color->order = order;
        frames[count++] = (wpx_rgbd){depth, color->data ? color : NULL};
    }
    wpx_status status = wpx_cloud_set_points(cloud, self->dst->data, self->dst->bytes);
    return status == WPX_OK ? wpx_deproject(self->context, rig, frames, count, cloud) : status;
}

/* Returns each camera's count of points if `counts_points`, which waits for the stream. */
static PyObject *deproject(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    wpx_rig *rig = NULL;
    wpx_cloud *cloud = NULL;
    wpx_order order = WPX_ORDER_DEFAULT;
    int counts_points = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&p", open_call, &self, to_rig, &rig, to_cloud, &cloud,
                          CHOICE("order", order, "rgb, bgr"), &counts_points))
        return NULL;
    wpx_cloud_counts counts = {0};
    start_call(&self);
    wpx_status status = fill_cloud(&self, rig, order, cloud);
    if (status == WPX_OK && counts_points)
        status = wpx_cloud_read_counts(self.context, cloud, &counts);
    PyObject *none = finish_call(&self, status);
    Py_XDECREF(none);
    return none ? PyBytes_FromStringAndSize((const char *)counts.of_camera,
                                            counts.cameras * (Py_ssize_t)sizeof(int32_t))
                : NULL;
}

PyMethodDef rig_functions[] = {
    {"create_cloud", create_cloud, METH_VARARGS, NULL},
    {"create_rig", create_rig, METH_VARARGS, NULL},
    {"deproject", deproject, METH_VARARGS, NULL},
    {"set_poses", set_poses, METH_VARARGS, NULL},
    {0},
};
