/* Wrapping, allocating, cropping and freeing images. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "core/validate.h"
#include "cpu/memory.h"

enum {
    DEVICE_PITCH_MULTIPLE = 128 /* a GPU's cache line */
};

/* Kept apart from the view, whose fields the caller may change. */
typedef struct allocation {
    void *data;
    wpx_memory memory;
    void *owner; /* the driver context, unless it is pageable */
} allocation;

static wpx_status check_output(const char *operation, const char *name, const wpx_image *image) {
    if (!image)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is NULL: pass the address of a wpx_image",
                        operation, name);
    return WPX_OK;
}

/* Starts *image as empty, so that it is refused later if this call's status goes unchecked. */
static wpx_status describe(const char *operation, wpx_image *image, int64_t width, int64_t height,
                           int64_t pitch, wpx_format format, wpx_image *described) {
    WPX_TRY(check_output(operation, "image", image));
    *image = (wpx_image){0};
    WPX_TRY(wpx_check_shape(operation, "image", width, height, format));
    *described = (wpx_image){
        .pitch = pitch, .width = (int32_t)width, .height = (int32_t)height, .format = format};
    /* A pitch that overflows here is refused by the layout's check. */
    if (wpx_format_planes(format) > 1)
        (void)__builtin_mul_overflow(pitch, height, &described->plane_stride);
    return WPX_OK;
}

wpx_status wpx_image_wrap(wpx_image *image, void *data, uint64_t bytes, int64_t width,
                          int64_t height, int64_t pitch, wpx_format format, wpx_memory memory) {
    wpx_image view;
    WPX_TRY(describe("image_wrap", image, width, height, pitch, format, &view));
    view.data = data;
    view.bytes = bytes;
    view.memory = memory;
    wpx_location location;
    WPX_TRY(wpx_check_image("image_wrap", "image", &view, &location));
    if (memory != WPX_MEMORY_MAPPED || location.memory != WPX_MEMORY_PINNED)
        view.memory = location.memory;
    view.gpu = location.gpu;
    *image = view;
    return WPX_OK;
}

static wpx_memory default_memory(const wpx_context *context, wpx_memory memory) {
    if (memory != WPX_MEMORY_DEFAULT)
        return memory;
    return context && wpx_on_gpu(context) ? WPX_MEMORY_DEVICE : WPX_MEMORY_HOST;
}

static wpx_status allocate(allocation *owned, uint64_t bytes) {
    if (owned->memory == WPX_MEMORY_HOST)
        return (owned->data = wpx_host_alloc(bytes)) ? WPX_OK : WPX_ERROR_OUT_OF_MEMORY;
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter("image_alloc", owned->owner, &scope));
    wpx_status status = wpx_gpu_alloc("image_alloc", owned->memory, bytes, &owned->data);
    wpx_gpu_leave(&scope);
    return status;
}

/* The last row is padded too, as cudaMallocPitch's callers expect. UINT64_MAX on overflow. */
static uint64_t padded_bytes(const wpx_image *view, int64_t images) {
    uint64_t bytes;
    uint64_t rows = (uint64_t)view->height * wpx_format_planes(view->format);
    bool overflows = __builtin_mul_overflow((uint64_t)view->pitch, rows, &bytes) ||
                     __builtin_mul_overflow(bytes, (uint64_t)images, &bytes);
    return overflows ? UINT64_MAX : bytes;
}

static wpx_status give_pixels(wpx_context *context, wpx_image view, wpx_memory memory,
                              wpx_image *image) {
    uint64_t span;
    WPX_TRY(wpx_check_layout("image_alloc", "image", &view, &span));
    view.memory = default_memory(context, memory);
    if ((uint32_t)memory > WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "image_alloc: memory is %d: use a WPX_MEMORY_ value",
                        memory);
    if (view.memory != WPX_MEMORY_HOST && !(context && wpx_on_gpu(context)))
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "image_alloc: %s memory comes from CUDA, but context is %s: pass a CUDA "
                        "context, or ask for WPX_MEMORY_HOST",
                        wpx_memory_name(memory), context ? "a CPU context" : "NULL");

    view.bytes = padded_bytes(&view, WPX_MAX(view.batch_count, 1));
    allocation *owned = malloc(sizeof *owned);
    wpx_status status = WPX_ERROR_OUT_OF_MEMORY;
    if (owned) {
        *owned = (allocation){NULL, view.memory, context ? context->gpu.home : NULL};
        status = allocate(owned, view.bytes);
    }
    if (status == WPX_ERROR_OUT_OF_MEMORY)
        wpx_set_error("image_alloc: no %s memory for %dx%d %s, %" PRIu64
                      " bytes: free other memory or use a smaller image",
                      wpx_memory_name(view.memory), view.width, view.height,
                      wpx_format_name(view.format), view.bytes);
    if (status != WPX_OK) {
        free(owned);
        return status;
    }
    view.data = owned->data;
    view.gpu = view.memory == WPX_MEMORY_DEVICE && context ? context->gpu.ordinal : 0;
    view.allocation = owned;
    *image = view;
    return WPX_OK;
}

wpx_status wpx_image_alloc_pitched(wpx_context *context, wpx_image *image, int64_t width,
                                   int64_t height, int64_t pitch, wpx_format format,
                                   wpx_memory memory) {
    wpx_image view;
    WPX_TRY(describe("image_alloc", image, width, height, pitch, format, &view));
    return give_pixels(context, view, memory, image);
}

static int64_t default_pitch(const wpx_context *context, int64_t width, wpx_format format,
                             wpx_memory memory) {
    /* A width or format out of range is refused later; it must only do no harm here. */
    if (!wpx_format_type(format))
        return 0;
    int64_t pitch = WPX_MAX(0, WPX_MIN(width, WPX_MAX_ROW_BYTES)) * wpx_format_step(format);
    if (default_memory(context, memory) == WPX_MEMORY_DEVICE && pitch > DEVICE_PITCH_MULTIPLE)
        return wpx_round_up(pitch, DEVICE_PITCH_MULTIPLE);
    return pitch;
}

wpx_status wpx_image_alloc(wpx_context *context, wpx_image *image, int64_t width, int64_t height,
                           wpx_format format, wpx_memory memory) {
    return wpx_image_alloc_pitched(context, image, width, height,
                                   default_pitch(context, width, format, memory), format, memory);
}

wpx_status wpx_image_alloc_like(wpx_context *context, wpx_image *image, const wpx_image *shape,
                                wpx_memory memory) {
    WPX_TRY(check_output("image_alloc", "image", image));
    wpx_status status = wpx_check_described("image_alloc", "shape", shape);
    wpx_image like = status == WPX_OK ? *shape : (wpx_image){0};
    wpx_image view;
    *image = (wpx_image){0};
    WPX_TRY(status);
    WPX_TRY(describe("image_alloc", image, like.width, like.height,
                     default_pitch(context, like.width, like.format, memory), like.format, &view));
    view.order = like.order;
    view.alpha = like.alpha;
    view.batch_count = like.batch_count;
    view.batch_stride = like.batch_count ? (int64_t)padded_bytes(&view, 1) : 0;
    return give_pixels(context, view, memory, image);
}

static wpx_status release(const allocation *owned) {
    if (owned->memory == WPX_MEMORY_HOST) {
        free(owned->data);
        return WPX_OK;
    }
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter("image_free", owned->owner, &scope));
    wpx_status status = wpx_gpu_free("image_free", owned->memory, owned->data);
    wpx_gpu_leave(&scope);
    return status;
}

wpx_status wpx_image_free(wpx_image *image) {
    if (!image)
        return WPX_OK;
    wpx_status status = image->allocation ? release(image->allocation) : WPX_OK;
    free(image->allocation);
    *image = (wpx_image){0};
    return status;
}

wpx_status wpx_image_crop(const wpx_image *src, wpx_image *dst, int64_t x, int64_t y, int64_t width,
                          int64_t height) {
    wpx_location location;
    WPX_TRY(check_output("image_crop", "dst", dst));
    if (dst != src)
        *dst = (wpx_image){0};
    WPX_TRY(wpx_check_image("image_crop", "src", src, &location));
    WPX_TRY(wpx_check_shape("image_crop", "the crop", width, height, src->format));
    if (x < 0 || y < 0 || x > src->width - width || y > src->height - height)
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "image_crop: %" PRId64 "x%" PRId64 " at x %" PRId64 ", y %" PRId64
                        " leaves the %dx%d image: keep x and y from 0, x + width within %d and "
                        "y + height within %d",
                        width, height, x, y, src->width, src->height, src->width, src->height);

    int64_t offset = y * src->pitch + x * wpx_format_step(src->format);
    wpx_image crop = *src;
    crop.data = (uint8_t *)src->data + offset;
    crop.bytes -= (uint64_t)offset;
    crop.width = (int32_t)width;
    crop.height = (int32_t)height;
    if (dst != src)
        crop.allocation = NULL;
    *dst = crop;
    return WPX_OK;
}
