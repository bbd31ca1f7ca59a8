/* to_tensor. Its sources are viewed first, since their count decides the size of the output. */
#include "frames.h"
#include "steps.h"

#define LIST "warpix.list"

enum {
    BOXES,
    FLIP,
    PLACEMENTS,
    TABLES
};

typedef struct list {
    PyObject *arrays; /* a tuple, which keeps their memory alive */
    Py_buffer *buffers;
    wpx_image *images;
    int32_t count;
    wpx_yuv *frames; /* if the images are their planes */
    int32_t frame_count;
} list;

static void free_list(list *self) {
    for (int32_t i = 0; self->buffers && i < self->count; i++)
        PyBuffer_Release(&self->buffers[i]);
    Py_XDECREF(self->arrays);
    PyMem_Free(self->buffers);
    PyMem_Free(self->images);
    PyMem_Free(self->frames);
    PyMem_Free(self);
}

static void destroy_list(PyObject *capsule) {
    free_list(PyCapsule_GetPointer(capsule, LIST));
}

static int to_list(PyObject *capsule, void *self) {
    return (*(list **)self = PyCapsule_GetPointer(capsule, LIST)) != NULL;
}

static bool check_device(const wpx_image *image, PyObject *gpu) {
    int place = image->memory == WPX_MEMORY_DEVICE ? image->gpu : ON_THE_CPU;
    if (gpu == Py_None || PyLong_AsLong(gpu) == place)
        return true;
    PyErr_SetString(PyExc_BufferError, "the array is on another device");
    return false;
}

static bool view_images(list *self, PyObject *exchange, PyObject *gpu, array_axes axes,
                        wpx_alpha alpha) {
    bool has_planes = false;
    int32_t doubtful = -1;
    for (int32_t i = 0; i < self->count; i++) {
        PyObject *array = PyTuple_GetItem(self->arrays, i);
        wpx_image *image = &self->images[i];
        array_axes read_as = axes;
        int ndim = exchange == Py_None ? view_source(array, &read_as, &self->buffers[i], image)
                                       : view_exchanged(exchange, array, &read_as, image);
        if (!ndim || !check_device(image, gpu))
            return false;
        image->alpha = alpha;
        has_planes |= read_as == AXES_GUESSED_CHW;
        if (ndim > 2 && read_as == AXES_HWC && image->height <= MOST_CHANNELS)
            doubtful = i;
    }
    return !has_planes || doubtful < 0 ||
           refuse_parameter(NULL, "layout",
                            "is left out, but images[%d] could have its channels first, as others "
                            "do, or last: give them one layout, and name it \"hwc\" or \"chw\"",
                            doubtful);
}

/* `frames` has a meaning and a count of planes for each. */
static bool gather_frames(list *self, PyObject *frames) {
    self->frame_count = (int32_t)PyTuple_Size(frames);
    self->frames = PyMem_Calloc((size_t)self->frame_count, sizeof *self->frames);
    if (!self->frames)
        return PyErr_NoMemory() != NULL;
    for (int32_t i = 0, first = 0; i < self->frame_count; i++) {
        PyObject *meaning = NULL;
        int planes = 0;
        if (!PyArg_ParseTuple(PyTuple_GetItem(frames, i), "O!i", &PyTuple_Type, &meaning,
                              &planes) ||
            !read_yuv(meaning, self->images + first, planes, &self->frames[i]))
            return false;
        first += planes;
    }
    return true;
}

static long long count_images(const list *self) {
    long long total = 0;
    for (int32_t i = 0; i < (self->frames ? self->frame_count : self->count); i++)
        total += (self->frames ? self->frames[i].planes : &self->images[i])->batch_count;
    return total;
}

static bool hold_arrays(list *self, PyObject *arrays) {
    self->arrays = Py_NewRef(arrays);
    self->count = (int32_t)PyTuple_Size(arrays);
    self->buffers = PyMem_Calloc((size_t)self->count, sizeof *self->buffers);
    self->images = PyMem_Calloc((size_t)self->count, sizeof *self->images);
    return (self->buffers && self->images) || PyErr_NoMemory() != NULL;
}

/* Takes a tuple of arrays, view_exchanged's table or None, the device that all must be on or None,
 * their array_axes and wpx_alpha, and gather_frames' tuple, which is empty for images.
 * Returns a capsule and the number of images, or raises BufferError as view_array does. */
static PyObject *view_list(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *arrays = NULL;
    PyObject *exchange = NULL;
    PyObject *gpu = NULL;
    PyObject *frames = NULL;
    int axes = 0;
    int alpha = 0;
    if (!PyArg_ParseTuple(arguments, "O!OOiiO!", &PyTuple_Type, &arrays, &exchange, &gpu, &axes,
                          &alpha, &PyTuple_Type, &frames))
        return NULL;
    list *self = PyMem_Calloc(1, sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    bool ok = hold_arrays(self, arrays) && view_images(self, exchange, gpu, axes, alpha) &&
              (!PyTuple_Size(frames) || gather_frames(self, frames));
    long long total = ok ? count_images(self) : 0;
    PyObject *capsule = ok ? PyCapsule_New(self, LIST, destroy_list) : NULL;
    if (capsule)
        return Py_BuildValue("NL", capsule, total);
    free_list(self);
    return NULL;
}

/* Takes an array's shape, wpx_type and array_axes, and the operation's name and parameters.
 * Returns the channels, height and width of its result. */
static PyObject *result_size(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *shape = NULL;
    PyObject *name = NULL;
    PyObject *parameters = NULL;
    int type = 0;
    int axes = 0;
    step alone;
    wpx_image image;
    if (!PyArg_ParseTuple(arguments, "O!iiUO!", &PyTuple_Type, &shape, &type, &axes, &name,
                          &PyDict_Type, &parameters) ||
        !read_step(name, parameters, true, &alone) || !view_shape(shape, type, axes, &image))
        return NULL;
    wpx_status status = wpx_step_result(&alone.of_library, &image, &image);
    return status == WPX_OK
               ? Py_BuildValue("iii", wpx_format_channels(image.format), image.height, image.width)
               : raise_status_of(alone.of_library.operation, status);
}

static bool run_list(call *arrays, const list *sources, step *alone, PyObject *const *tables,
                     Py_buffer *buffers) {
    wpx_to_tensor_params params;
    memcpy(&params, &alone->params, sizeof params);
    const wpx_image **fields[] = {&params.boxes, &params.flip, &params.placements};
    wpx_image views[TABLES];
    for (int i = 0; i < TABLES; i++) {
        if (tables[i] == Py_None)
            continue;
        if (!view_array(tables[i], AXES_INTERLEAVED, i == PLACEMENTS, &buffers[i], &views[i]))
            return false;
        *fields[i] = &views[i];
    }
    wpx_context *context = start_call(arrays);
    wpx_status status =
        sources->frames
            ? wpx_yuv_to_tensor(context, sources->frames, sources->frame_count, arrays->dst,
                                &params)
            : wpx_to_tensor(context, sources->images, sources->count, arrays->dst, &params);
    PyEval_RestoreThread(arrays->thread);
    return status == WPX_OK || raise_status_of(alone->of_library.operation, status);
}

/* Takes the arrays, whose one source only names the device; view_list's capsule; the operation's
 * name and parameters; and the boxes, flips and placements, each of which may be None. */
static PyObject *to_tensor(PyObject *module, PyObject *arguments) {
    (void)module;
    call arrays = {0};
    list *sources = NULL;
    PyObject *name = NULL;
    PyObject *parameters = NULL;
    PyObject *tables[TABLES] = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&UO!OOO", open_call, &arrays, to_list, &sources, &name,
                          &PyDict_Type, &parameters, &tables[BOXES], &tables[FLIP],
                          &tables[PLACEMENTS]))
        return NULL;
    step alone;
    Py_buffer buffers[TABLES] = {0};
    bool ok = read_step(name, parameters, true, &alone) &&
              run_list(&arrays, sources, &alone, tables, buffers);
    for (int i = 0; i < TABLES; i++)
        PyBuffer_Release(&buffers[i]);
    close_call(&arrays);
    return ok ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef tensor_functions[] = {
    {"result_size", result_size, METH_VARARGS, NULL},
    {"to_tensor", to_tensor, METH_VARARGS, NULL},
    {"view_list", view_list, METH_VARARGS, NULL},
    {0},
};
