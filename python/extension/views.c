#include "views.h"

#include <endian.h>

/* DLPack's DLTensor, which starts a DLManagedTensor. */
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

/* The start of its DLPackExchangeAPI. */
typedef struct dlpack_exchange {
    uint32_t major_version;
    uint32_t minor_version;
    const void *older;
    void (*for_managed_tensors[3])(void);
    int (*describe)(void *array, dlpack_tensor *tensor); /* may be NULL */
} dlpack_exchange;

enum {
    DLPACK_MAJOR_VERSION = 1,
    DLPACK_CPU = 1,
    DLPACK_CUDA = 2,
    DLPACK_PINNED = 3,
    DLPACK_MANAGED = 13,
    DLPACK_UNSIGNED = 1,
    DLPACK_FLOAT = 2,
    DLPACK_BFLOAT = 4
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

/* How many elements each axis has, and the bytes between them. */
typedef struct grid {
    int64_t counts[AXES];
    int64_t steps[AXES];
} grid;

/* Whether the axes nest in this order, from the innermost outwards, with no gap inside a row. An
 * axis of one element may have any step, and gets that of a packed array. So do all if `is_packed`.
 * `span` goes from the bytes of a sample to those of the array. */
static bool nests(grid *axes, const int order[AXES], bool is_packed, int64_t *span) {
    bool is_in_row = true;
    for (int i = 0; i < AXES; i++) {
        int axis = order[i];
        int64_t count = axes->counts[axis];
        if (count == 1 || is_packed)
            axes->steps[axis] = *span;
        int64_t step = axes->steps[axis];
        int64_t to_last = 0;
        is_in_row &= axis != ROWS;
        if ((is_in_row ? step != *span : step < *span) ||
            __builtin_mul_overflow(count - 1, step, &to_last) ||
            __builtin_add_overflow(*span, to_last, span))
            return false;
    }
    return true;
}

static bool view_grid(grid axes, wpx_type type, bool is_planar, bool is_packed, wpx_image *image) {
    static const int orders[][AXES] = {{CHANNELS, COLUMNS, ROWS, IMAGES},
                                       {COLUMNS, ROWS, CHANNELS, IMAGES}};
    int64_t span = wpx_format_pixel_bytes(wpx_format_make(type, 1));
    wpx_format format = wpx_format_make(type, (int32_t)axes.counts[CHANNELS]);
    if (!format || !nests(&axes, orders[is_planar], is_packed, &span))
        return false;
    *image = (wpx_image){.bytes = (uint64_t)span,
                         .pitch = axes.steps[ROWS],
                         .width = (int32_t)axes.counts[COLUMNS],
                         .height = (int32_t)axes.counts[ROWS],
                         .format = format,
                         .memory = WPX_MEMORY_HOST,
                         .batch_count = axes.counts[IMAGES],
                         .batch_stride = axes.steps[IMAGES]};
    if (is_planar && axes.counts[CHANNELS] > 1) {
        image->format = wpx_format_with_layout(format, WPX_LAYOUT_PLANAR);
        image->plane_stride = axes.steps[CHANNELS];
    }
    return true;
}

/* `strides` counts in `unit` bytes, and is NULL for a packed array. */
static bool describe(wpx_type type, array_axes *read_as, int ndim, const int64_t *shape,
                     const int64_t *strides, int64_t unit, wpx_image *image) {
    static const int meanings[][AXES] = {{IMAGES, ROWS, COLUMNS, CHANNELS},
                                         {IMAGES, CHANNELS, ROWS, COLUMNS}};
    if (ndim < 2 || ndim > AXES)
        return refuse_view();
    if (*read_as == AXES_BY_SHAPE)
        *read_as = ndim > 2 && shape[ndim - 1] > MOST_CHANNELS ? AXES_GUESSED_CHW : AXES_HWC;
    bool channels_first = has_channels_first(*read_as);
    const int *meaning = ndim == 2 ? &meanings[0][1] : &meanings[channels_first][AXES - ndim];
    grid axes = {.counts = {1, 1, 1, 1}};
    for (int i = 0; i < ndim; i++) {
        axes.counts[meaning[i]] = shape[i];
        if (shape[i] < 1 || shape[i] > INT32_MAX ||
            (shape[i] > 1 && strides &&
             __builtin_mul_overflow(strides[i], unit, &axes.steps[meaning[i]])))
            return refuse_view();
    }
    if (!strides)
        return view_grid(axes, type, channels_first, true, image) || refuse_view();
    return view_grid(axes, type, false, false, image) ||
           (*read_as != AXES_INTERLEAVED && view_grid(axes, type, true, false, image)) ||
           refuse_view();
}

static wpx_type type_of_tensor(const dlpack_tensor *tensor) {
    static const uint8_t codes_and_bits[][2] = {[WPX_TYPE_U8] = {DLPACK_UNSIGNED, 8},
                                                [WPX_TYPE_U16] = {DLPACK_UNSIGNED, 16},
                                                [WPX_TYPE_F32] = {DLPACK_FLOAT, 32},
                                                [WPX_TYPE_F16] = {DLPACK_FLOAT, 16},
                                                [WPX_TYPE_BF16] = {DLPACK_BFLOAT, 16}};
    for (wpx_type type = WPX_TYPE_U8; tensor->lanes == 1 && type <= WPX_TYPE_BF16; type++)
        if (tensor->type_code == codes_and_bits[type][0] && tensor->bits == codes_and_bits[type][1])
            return type;
    return WPX_TYPE_DEFAULT;
}

static int view_tensor(const dlpack_tensor *tensor, array_axes *read_as, wpx_image *image) {
    if (!tensor || !describe(type_of_tensor(tensor), read_as, tensor->ndim, tensor->shape,
                             tensor->strides, tensor->bits / 8, image))
        return 0;
    image->data = tensor->data + tensor->byte_offset;
    if (tensor->device_type == DLPACK_CPU || tensor->device_type == DLPACK_PINNED)
        return tensor->ndim;
    image->memory = WPX_MEMORY_DEVICE;
    image->gpu = tensor->device_id;
    if (tensor->device_type == DLPACK_CUDA || tensor->device_type == DLPACK_MANAGED)
        return tensor->ndim;
    return refuse("the array is on a device that is neither the CPU nor an NVIDIA GPU: move it");
}

/* The format is one of the struct module's. */
static wpx_type type_of_buffer(const Py_buffer *buffer) {
    static const char codes[] = {
        [WPX_TYPE_U8] = 'B', [WPX_TYPE_U16] = 'H', [WPX_TYPE_F32] = 'f', [WPX_TYPE_F16] = 'e'};
    const char *format = buffer->format;
    format += strspn(format, BYTE_ORDER == LITTLE_ENDIAN ? "@=<" : "@=>!");
    for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_F16; type++)
        if (format[0] == codes[type] && !format[1])
            return type;
    return WPX_TYPE_DEFAULT;
}

static int view_any(PyObject *array, array_axes *read_as, bool is_output, Py_buffer *buffer,
                    wpx_image *image) {
    if (PyCapsule_CheckExact(array))
        return view_tensor(PyCapsule_GetPointer(array, "dltensor"), read_as, image);
    bool is_bfloat = PyTuple_CheckExact(array) && PyTuple_Size(array) == 1;
    if (PyObject_GetBuffer(is_bfloat ? PyTuple_GetItem(array, 0) : array, buffer,
                           is_output ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0)
        return refuse_view();
    wpx_type type = type_of_buffer(buffer);
    if (!describe(is_bfloat && type == WPX_TYPE_U16 ? WPX_TYPE_BF16 : type, read_as, buffer->ndim,
                  buffer->shape, buffer->strides, 1, image))
        return 0;
    image->data = buffer->buf;
    return buffer->ndim;
}

int view_array(PyObject *array, array_axes read_as, bool is_output, Py_buffer *buffer,
               wpx_image *image) {
    return view_any(array, &read_as, is_output, buffer, image);
}

int view_source(PyObject *array, array_axes *read_as, Py_buffer *buffer, wpx_image *image) {
    return view_any(array, read_as, false, buffer, image);
}

int view_exchanged(PyObject *exchange, PyObject *array, array_axes *read_as, wpx_image *image) {
    const dlpack_exchange *functions = PyCapsule_GetPointer(exchange, "dlpack_exchange_api");
    dlpack_tensor tensor;
    if (!functions || functions->major_version != DLPACK_MAJOR_VERSION || !functions->describe ||
        functions->describe(array, &tensor) != 0)
        return refuse_view();
    return view_tensor(&tensor, read_as, image);
}

int view_shape(PyObject *shape, wpx_type type, array_axes read_as, wpx_image *image) {
    Py_ssize_t sizes[AXES] = {0};
    if (!PyArg_ParseTuple(shape, "nn|nn", &sizes[0], &sizes[1], &sizes[2], &sizes[3]))
        return 0;
    int ndim = (int)PyTuple_Size(shape);
    return describe(type, &read_as, ndim, sizes, NULL, 1, image) ? ndim : 0;
}
