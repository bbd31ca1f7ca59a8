#include "core/validate.h"

#include <inttypes.h>

#include "base/error.h"

const char *wpx_memory_name(wpx_memory memory) {
    static const char *const names[] = {"unknown", "pageable host", "pinned",
                                        "mapped",  "managed",       "device"};
    return names[memory];
}

static int64_t batch_count(const wpx_image *image) {
    return WPX_MAX(image->batch_count, 1);
}

wpx_status wpx_check_shape(const char *operation, const char *name, int64_t width, int64_t height,
                           wpx_format format) {
    int32_t pixel_bytes = wpx_format_pixel_bytes(format);
    if (!pixel_bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's format is %d: use a wpx_format such as WPX_U8C3, not a channel "
                        "count or another library's code",
                        operation, name, format);
    if (width < 1 || width > WPX_MAX_ROW_BYTES / pixel_bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's width is %" PRId64 ": for %s, use 1 to %d pixels", operation,
                        name, width, wpx_format_name(format), WPX_MAX_ROW_BYTES / pixel_bytes);
    if (height < 1 || height > WPX_MAX_HEIGHT)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s's height is %" PRId64 ": use 1 to %d rows",
                        operation, name, height, WPX_MAX_HEIGHT);
    return WPX_OK;
}

static wpx_status check_alpha(const char *operation, const char *name, const wpx_image *image) {
    if ((uint32_t)image->alpha > WPX_ALPHA_PREMULTIPLIED)
        return WPX_FAIL(
            WPX_ERROR_ARGUMENT,
            "%s: %s's alpha is %d: use WPX_ALPHA_STRAIGHT, WPX_ALPHA_PREMULTIPLIED or 0", operation,
            name, image->alpha);
    if (wpx_format_channels(image->format) % 2)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s is said to have alpha, but is %s: alpha is the last of 2 or 4 "
                        "channels, so leave it out",
                        operation, name, wpx_format_name(image->format));
    return WPX_OK;
}

wpx_status wpx_check_described(const char *operation, const char *name, const wpx_image *image) {
    if (!image)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is NULL: pass the address of a wpx_image",
                        operation, name);
    if (!image->data && !image->format)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s is empty or was freed: fill it with wpx_image_alloc or "
                        "wpx_image_wrap, and check their status",
                        operation, name);
    if ((uint32_t)image->order > WPX_ORDER_BGR)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's order is %d: use WPX_ORDER_RGB, WPX_ORDER_BGR or 0", operation,
                        name, image->order);
    WPX_TRY(wpx_check_shape(operation, name, image->width, image->height, image->format));
    return image->alpha ? check_alpha(operation, name, image) : WPX_OK;
}

static wpx_status refuse_pitch(const char *operation, const char *name, const wpx_image *image,
                               int64_t row_bytes) {
    int64_t pitch = image->pitch;
    if (pitch < image->width)
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "%s: %s's pitch is %" PRId64 ", but a row of %d %s pixels takes %" PRId64
                        " bytes: give the bytes from the start of a row to the start of the next%s",
                        operation, name, pitch, image->width, wpx_format_name(image->format),
                        row_bytes, pitch < 0 ? ", and flip a bottom-up image first" : "");

    int64_t unit_bytes = wpx_sample_bytes(wpx_format_type(image->format));
    bool in_samples =
        wpx_format_step(image->format) > unit_bytes && pitch * unit_bytes >= row_bytes;
    if (!in_samples)
        unit_bytes = wpx_format_step(image->format);
    return WPX_FAIL(WPX_ERROR_BOUNDS,
                    "%s: %s's pitch is %" PRId64 ", but a row of %d %s pixels takes %" PRId64
                    " bytes. It looks like %s rather than bytes: if so, pass %" PRId64,
                    operation, name, pitch, image->width, wpx_format_name(image->format), row_bytes,
                    in_samples ? "samples" : "pixels", pitch * unit_bytes);
}

/* *span = (count - 1) * step + last, unless that overflows. */
static bool span_of(int64_t count, int64_t step, int64_t last, int64_t *span) {
    return !__builtin_mul_overflow(count - 1, step, span) &&
           !__builtin_add_overflow(*span, last, span);
}

/* Takes *span from one plane's to that of them all. */
static wpx_status add_planes(const char *operation, const char *name, const wpx_image *image,
                             int64_t *span) {
    int32_t planes = wpx_format_planes(image->format);
    int64_t one = *span;
    if (planes == 1 && image->plane_stride)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's plane_stride is %" PRId64 ", but %s has no planes: leave it 0, "
                        "or use a planar format such as WPX_U8P3",
                        operation, name, image->plane_stride, wpx_format_name(image->format));
    if (planes > 1 &&
        (image->plane_stride < one || !span_of(planes, image->plane_stride, one, span)))
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "%s: %s's plane_stride is %" PRId64 " for planes of %" PRId64
                        " bytes: give the bytes from the start of one to the start of the next",
                        operation, name, image->plane_stride, one);
    return WPX_OK;
}

wpx_status wpx_check_layout(const char *operation, const char *name, const wpx_image *image,
                            uint64_t *span) {
    int64_t row_bytes = (int64_t)image->width * wpx_format_step(image->format);
    if (image->pitch < row_bytes)
        return refuse_pitch(operation, name, image, row_bytes);
    int64_t one;
    if (!span_of(image->height, image->pitch, row_bytes, &one))
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "%s: %s's pitch is %" PRId64 ", and %d such rows overflow 64 bits: give "
                        "the bytes from the start of a row to the start of the next",
                        operation, name, image->pitch, image->height);
    WPX_TRY(add_planes(operation, name, image, &one));

    int64_t all;
    if (image->batch_count < 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's batch_count is %" PRId64 ": use 1 or more, or 0 for one image",
                        operation, name, image->batch_count);
    if ((image->batch_count > 1 && image->batch_stride < one) ||
        !span_of(batch_count(image), image->batch_stride, one, &all))
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "%s: %s's batch_stride is %" PRId64 " for %" PRId64 " images of %" PRId64
                        " bytes: give the bytes from the start of one to the start of the next",
                        operation, name, image->batch_stride, image->batch_count, one);
    *span = (uint64_t)all;
    return WPX_OK;
}

static wpx_status refuse_overrun(const char *operation, const char *name, const wpx_image *image,
                                 uint64_t span, const char *whose, uint64_t available) {
    return WPX_FAIL(
        WPX_ERROR_BOUNDS,
        "%s: %s runs past its allocation: %s%dx%d %s with pitch %" PRId64 " needs %" PRIu64
        " bytes, but %s %" PRIu64 ": check the size, format and pitch, or allocate more",
        operation, name, image->batch_count > 1 ? "a batch of " : "", image->width, image->height,
        wpx_format_name(image->format), image->pitch, span, whose, available);
}

/* Pinned, mapped and managed memory serve both sides, so any claim about them is harmless. */
static wpx_status check_claim(const char *operation, const char *name, const wpx_image *image,
                              const wpx_location *location) {
    wpx_memory claim = image->memory;
    if ((uint32_t)claim > WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's memory is %d: use a WPX_MEMORY_ value, such as WPX_MEMORY_AUTO",
                        operation, name, claim);
    if (claim == WPX_MEMORY_AUTO || claim == location->memory)
        return WPX_OK;
    if (location->memory == WPX_MEMORY_HOST)
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "%s: %s is said to be %s memory, but CUDA does not know %p: it is pageable "
                        "host memory, or was freed. Wrap host memory as WPX_MEMORY_HOST and move "
                        "it with wpx_copy",
                        operation, name, wpx_memory_name(claim), image->data);
    if (location->memory == WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "%s: %s is said to be %s memory, but %p is device memory of GPU %d: wrap "
                        "it as WPX_MEMORY_AUTO",
                        operation, name, wpx_memory_name(claim), image->data, location->gpu);
    return WPX_OK;
}

static wpx_status check_and_measure(const char *operation, const char *name, const wpx_image *image,
                                    wpx_location *location, uint64_t *span) {
    WPX_TRY(wpx_check_described(operation, name, image));
    if (!image->data)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's data is NULL: check that its allocation succeeded", operation,
                        name);
    if (image->spare)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's spare is %u, not 0: fill the struct with wpx_image_wrap or "
                        "wpx_image_alloc",
                        operation, name, image->spare);
    for (size_t i = 0; i < sizeof image->reserved / sizeof *image->reserved; i++)
        if (image->reserved[i])
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "%s: %s's reserved[%zu] is %" PRIu64 ", not 0: fill the struct with "
                            "wpx_image_wrap or wpx_image_alloc",
                            operation, name, i, image->reserved[i]);
    WPX_TRY(wpx_check_layout(operation, name, image, span));
    uint64_t stated = WPX_MIN(image->bytes, UINTPTR_MAX - (uintptr_t)image->data);
    if (*span > stated)
        return refuse_overrun(operation, name, image, *span, "its byte count is", stated);

    *location = wpx_gpu_locate(image->data, *span, image->memory);
    WPX_TRY(check_claim(operation, name, image, location));
    /* A host buffer may be pinned only in part, which limits the GPU but not the CPU. */
    if (*span > location->bytes && location->memory != WPX_MEMORY_PINNED)
        return refuse_overrun(operation, name, image, *span, "CUDA's allocation ends after",
                              location->bytes);
    return WPX_OK;
}

wpx_status wpx_check_image(const char *operation, const char *name, const wpx_image *image,
                           wpx_location *location) {
    uint64_t span;
    return check_and_measure(operation, name, image, location, &span);
}

static wpx_status check_gpu_reaches(const char *operation, const char *name, int32_t gpu,
                                    const wpx_location *location) {
    if (!location->gpu_address)
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "%s: %s is %s memory, which GPU %d cannot reach: allocate a "
                        "WPX_MEMORY_DEVICE image and copy with wpx_copy, or use a CPU context",
                        operation, name, wpx_memory_name(location->memory), gpu);
    if (location->memory == WPX_MEMORY_DEVICE && location->gpu != gpu)
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "%s: %s is on GPU %d, but the context runs on GPU %d: copy it with "
                        "wpx_copy, or use a context for GPU %d",
                        operation, name, location->gpu, gpu, location->gpu);
    return WPX_OK;
}

/* Device memory that the driver does not know is good only inside the graph that allocates it. */
static wpx_status find_in_graph(const char *operation, const char *name, const wpx_context *context,
                                const wpx_image *image, uint64_t span, wpx_location *location) {
    if (wpx_on_gpu(context))
        WPX_TRY(wpx_gpu_locate_in_capture(operation, &context->gpu, image->data, location));
    if (!location->gpu_address)
        return WPX_FAIL(WPX_ERROR_LOCATION,
                        "%s: %s is said to be device memory, but nothing lies at %p: it was freed, "
                        "or belongs to a graph that this stream is not capturing",
                        operation, name, image->data);
    if (span > location->bytes)
        return refuse_overrun(operation, name, image, span, "the graph's allocation ends after",
                              location->bytes);
    return WPX_OK;
}

wpx_status wpx_resolve_view(const char *operation, const char *name, const wpx_context *context,
                            const wpx_image *image, wpx_access access, wpx_view *view) {
    wpx_location location;
    uint64_t span;
    WPX_TRY(check_and_measure(operation, name, image, &location, &span));
    if (!location.cpu_address && !location.gpu_address)
        WPX_TRY(find_in_graph(operation, name, context, image, span, &location));

    uint8_t *address = location.cpu_address;
    if (!wpx_on_gpu(context)) {
        if (!address)
            return WPX_FAIL(WPX_ERROR_LOCATION,
                            "%s: %s is device memory of GPU %d, which a CPU context cannot reach: "
                            "use a CUDA context, whose wpx_copy can also bring it to the host",
                            operation, name, location.gpu);
        if (location.memory == WPX_MEMORY_MANAGED)
            WPX_TRY(wpx_gpu_return_managed(operation, &location));
    } else {
        /* Host memory that was allocated while another GPU was current says nothing of that GPU. */
        if (location.memory == WPX_MEMORY_DEVICE || location.owner_gpu == context->gpu.ordinal)
            wpx_gpu_note_owner(&context->gpu, location.owner);
        if (access == WPX_ACCESS_KERNEL)
            WPX_TRY(check_gpu_reaches(operation, name, context->gpu.ordinal, &location));
        if (span > location.bytes)
            return refuse_overrun(operation, name, image, span, "the pinned range ends after",
                                  location.bytes);
        if (access == WPX_ACCESS_KERNEL || !address)
            address = location.gpu_address;
    }
    *view = wpx_describe_view(name, image);
    view->first.data = address;
    view->memory = location.memory;
    view->gpu = location.gpu;
    return WPX_OK;
}

wpx_view wpx_describe_view(const char *name, const wpx_image *image) {
    /* No allocation bounds a lone row's pitch, and a kernel may multiply it to look ahead. */
    int64_t pitch = image->height == 1 ? WPX_MIN(image->pitch, WPX_MAX_ROW_BYTES) : image->pitch;
    int32_t planes = wpx_format_planes(image->format);
    return (wpx_view){.name = name,
                      .first = {.pitch = pitch,
                                .width = image->width,
                                .height = image->height,
                                .channels = wpx_format_interleaved(image->format),
                                .type = wpx_format_type(image->format)},
                      .planes = planes,
                      .plane_stride = image->plane_stride,
                      .count = batch_count(image),
                      .stride = image->batch_stride};
}

wpx_status wpx_check_same_size(const char *operation, const wpx_view *src, const wpx_view *dst) {
    const wpx_frame *a = &src->first;
    const wpx_frame *b = &dst->first;
    if (a->width == b->width && a->height == b->height)
        return WPX_OK;
    bool exchanged = a->width == b->height && a->height == b->width;
    return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s is %dx%d but %s is %dx%d: %s", operation, src->name,
                    a->width, a->height, dst->name, b->width, b->height,
                    exchanged ? "width and height look exchanged; width comes first"
                              : "give both the same size, or crop one with wpx_image_crop");
}

wpx_status wpx_check_same_count(const char *operation, const wpx_view *src, const wpx_view *dst) {
    if (src->count == dst->count)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: %s's batch_count is %" PRId64 " but %s's is %" PRId64
                    ": give both as many images",
                    operation, src->name, src->count, dst->name, dst->count);
}

wpx_status wpx_check_same_meaning(const char *operation, const wpx_image *src,
                                  const wpx_image *dst) {
    static const char *const orders[] = {[WPX_ORDER_RGB] = "RGB", [WPX_ORDER_BGR] = "BGR"};
    static const char *const alphas[] = {
        [WPX_ALPHA_STRAIGHT] = "straight", [WPX_ALPHA_PREMULTIPLIED] = "premultiplied"};
    if (src->order && dst->order && src->order != dst->order)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: the result's order is %s but dst's is %s: give dst the same order, or "
                        "move the channels with wpx_reorder",
                        operation, orders[src->order], orders[dst->order]);
    if (src->alpha && dst->alpha && src->alpha != dst->alpha)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: the result's alpha is %s but dst's is %s: give dst the same alpha",
                        operation, alphas[src->alpha], alphas[dst->alpha]);
    return WPX_OK;
}
