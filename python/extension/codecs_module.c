/* warpix._codecs: picture files. A module of its own, so that the operations load without libpng,
 * libjpeg and libtiff. */
#include "values.h"
#include "views.h"

#include <warpix/io.h>

/* Owns a loaded image, and lends its bytes. */
typedef struct pixels {
    PyObject base;
    wpx_image image;
} pixels;

static PyTypeObject *pixels_type;

static int lend_pixels(PyObject *self, Py_buffer *buffer, int flags) {
    const wpx_image *image = &((pixels *)self)->image;
    return PyBuffer_FillInfo(buffer, self, image->data, (Py_ssize_t)image->bytes, 0, flags);
}

static void free_pixels(PyObject *self) {
    wpx_image_free(&((pixels *)self)->image);
    PyObject_Free(self);
    Py_DECREF(pixels_type);
}

static PyObject *bytes_or_none(const void *data, uint64_t bytes) {
    return data ? PyBytes_FromStringAndSize(data, (Py_ssize_t)bytes) : Py_NewRef(Py_None);
}

static PyObject *describe_loaded(wpx_image *image, const wpx_file_info *info) {
    pixels *owner = PyObject_New(pixels, pixels_type);
    if (!owner) {
        wpx_image_free(image);
        return NULL;
    }
    owner->image = *image;
    static const char *const dtypes[] = {"uint8", "uint16", "float32"};
    return Py_BuildValue("Ns(iii)(siNi)s", owner,
                         dtypes[wpx_format_type(image->format) - WPX_TYPE_U8], image->height,
                         image->width, wpx_format_channels(image->format), info->format,
                         info->page_count, bytes_or_none(info->profile, info->profile_bytes),
                         info->has_unread_pictures, wpx_file_notice());
}

/* Takes a path, or else a file's bytes. */
static PyObject *load(PyObject *module, PyObject *arguments) {
    (void)module;
    Py_buffer source;
    int is_path = 0;
    long long max_pixels = 0;
    wpx_load_params params = {WPX_PARAMS_INIT(load)};
    if (!PyArg_ParseTuple(arguments, "y*pO&Lpp", &source, &is_path, INTEGER(params, page),
                          &max_pixels, &params.raw_numbers, &params.ignore_orientation))
        return NULL;
    params.max_pixels = max_pixels;
    wpx_image image;
    wpx_file_info *info = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    wpx_status status =
        is_path ? wpx_load(source.buf, &image, &params, &info)
                : wpx_load_from_memory(source.buf, (uint64_t)source.len, &image, &params, &info);
    PyEval_RestoreThread(thread);
    PyObject *result = status == WPX_OK ? describe_loaded(&image, info) : raise_status(status);
    wpx_file_free(info);
    PyBuffer_Release(&source);
    return result;
}

/* Returns the file's bytes, or None if there is a path; and the notice. */
static PyObject *write_image(const wpx_image *image, const char *path,
                             const wpx_save_params *params) {
    void *data = NULL;
    uint64_t bytes = 0;
    PyThreadState *thread = PyEval_SaveThread();
    wpx_status status =
        path ? wpx_save(image, path, params) : wpx_save_to_memory(image, &data, &bytes, params);
    PyEval_RestoreThread(thread);
    if (status != WPX_OK)
        return raise_status(status);
    PyObject *result = Py_BuildValue("Ns", bytes_or_none(data, bytes), wpx_file_notice());
    wpx_file_free(data);
    return result;
}

static PyObject *save(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *array = NULL;
    Py_buffer path;
    Py_buffer profile;
    int is_bgr = 0;
    wpx_save_params params = {WPX_PARAMS_INIT(save)};
    if (!PyArg_ParseTuple(arguments, "Oz*zO&z*p", &array, &path, &params.format,
                          INTEGER(params, quality), &profile, &is_bgr))
        return NULL;
    params.profile = profile.buf;
    params.profile_bytes = (uint64_t)profile.len;
    Py_buffer buffer = {0};
    wpx_image image;
    PyObject *result = NULL;
    if (view_array(array, false, &buffer, &image)) {
        image.order = is_bgr ? WPX_ORDER_BGR : WPX_ORDER_RGB;
        result = write_image(&image, path.buf, &params);
    }
    PyBuffer_Release(&path);
    PyBuffer_Release(&profile);
    PyBuffer_Release(&buffer);
    return result;
}

static PyMethodDef functions[] = {
    {"load", load, METH_VARARGS, NULL},
    {"save", save, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "warpix._codecs", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__codecs(void);

PyMODINIT_FUNC PyInit__codecs(void) {
    /* Python's slots hold functions as data pointers, which POSIX allows and ISO C does not. */
    PyType_Slot slots[] = {{Py_bf_getbuffer, __extension__(void *) lend_pixels},
                           {Py_tp_dealloc, __extension__(void *) free_pixels},
                           {0}};
    PyType_Spec spec = {"warpix._codecs.Pixels", sizeof(pixels), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    pixels_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return pixels_type ? PyModule_Create(&definition) : NULL;
}
