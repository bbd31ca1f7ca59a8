#include "views.h"

#include <endian.h>

/* The start of DLPack's DLManagedTensor. */
typedef struct dlpack_tensor {
    char *data;
    int32_t device_type;
    int32_t device_id;
    int32_t ndim;
    uint8_t type_code;
    uint8_t bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in samples; NULL if packed */
    uint64_t byte_offset;
} dlpack_tensor;

enum {
    DLPACK_CPU = 1,
    DLPACK_CUDA = 2,
    DLPACK_PINNED = 3,
    DLPACK_MANAGED = 13,
    DLPACK_UNSIGNED = 1,
    DLPACK_FLOAT = 2
};

enum {
    IMAGES,
    ROWS,
    COLUMNS,
    CHANNELS,
    AXES
};

_Static_assert(_Generic((Py_ssize_t)0, int64_t : 1, default : 0), "shapes are shared with DLPack");

static bool refuse_view(void) {
    PyErr_SetString(PyExc_BufferError, "no image describes this array");
    return false;
}

/* `strides` counts in `unit` bytes. An axis of one element may have any stride. */
static bool describe(wpx_type type, int ndim, const int64_t *shape, const int64_t *strides,
                     int64_t unit, wpx_image *image) {
    if (!type || ndim < 2 || ndim > AXES)
        return refuse_view();
    int64_t counts[AXES];
    int64_t steps[AXES];
    int64_t span = wpx_format_pixel_bytes(wpx_format_make(type, 1));
    for (int axis = CHANNELS; axis >= IMAGES; axis--) {
        int given = axis - (ndim < AXES);
        counts[axis] = given >= 0 && given < ndim ? shape[given] : 1;
        steps[axis] = span;
        if (counts[axis] < 1 || counts[axis] > INT32_MAX ||
            (counts[axis] > 1 && strides &&
             __builtin_mul_overflow(strides[given], unit, &steps[axis])))
            return refuse_view();
        int64_t to_last = 0;
        if ((axis >= COLUMNS ? steps[axis] != span : steps[axis] < span) ||
            __builtin_mul_overflow(counts[axis] - 1, steps[axis], &to_last) ||
            __builtin_add_overflow(span, to_last, &span))
            return refuse_view();
    }
    *image = (wpx_image){.bytes = (uint64_t)span,
                         .pitch = steps[ROWS],
                         .width = (int32_t)counts[COLUMNS],
                         .height = (int32_t)counts[ROWS],
                         .format = wpx_format_make(type, (int32_t)counts[CHANNELS]),
                         .memory = WPX_MEMORY_HOST,
                         .batch_count = counts[IMAGES],
                         .batch_stride = steps[IMAGES]};
    return image->format || refuse_view();
}

static wpx_type type_of_tensor(const dlpack_tensor *tensor) {
    if (tensor->lanes == 1 && tensor->type_code == DLPACK_FLOAT && tensor->bits == 32)
        return WPX_TYPE_F32;
    if (tensor->lanes != 1 || tensor->type_code != DLPACK_UNSIGNED || tensor->bits > 16)
        return WPX_TYPE_DEFAULT;
    return (wpx_type[]){WPX_TYPE_DEFAULT, WPX_TYPE_U8, WPX_TYPE_U16}[tensor->bits / 8];
}

static bool view_tensor(PyObject *capsule, wpx_image *image) {
    const dlpack_tensor *tensor = PyCapsule_GetPointer(capsule, "dltensor");
    if (!tensor || !describe(type_of_tensor(tensor), tensor->ndim, tensor->shape, tensor->strides,
                             tensor->bits / 8, image))
        return false;
    image->data = tensor->data + tensor->byte_offset;
    if (tensor->device_type == DLPACK_CPU || tensor->device_type == DLPACK_PINNED)
        return true;
    image->memory = WPX_MEMORY_DEVICE;
    image->gpu = tensor->device_id;
    return tensor->device_type == DLPACK_CUDA || tensor->device_type == DLPACK_MANAGED ||
           refuse("the array is on a device that is neither the CPU nor an NVIDIA GPU: move it");
}

/* The format is one of the struct module's. */
static wpx_type type_of_buffer(const Py_buffer *buffer) {
    static const char *const codes[] = {"B", "H", "f"};
    const char *format = buffer->format;
    format += strspn(format, BYTE_ORDER == LITTLE_ENDIAN ? "@=<" : "@=>!");
    for (int i = 0; i < 3; i++)
        if (strcmp(format, codes[i]) == 0)
            return WPX_TYPE_U8 + i;
    return WPX_TYPE_DEFAULT;
}

bool view_array(PyObject *array, bool is_output, Py_buffer *buffer, wpx_image *image) {
    if (PyCapsule_CheckExact(array))
        return view_tensor(array, image);
    if (PyObject_GetBuffer(array, buffer, is_output ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0)
        return refuse_view();
    if (!describe(type_of_buffer(buffer), buffer->ndim, buffer->shape, buffer->strides, 1, image))
        return false;
    image->data = buffer->buf;
    return true;
}
