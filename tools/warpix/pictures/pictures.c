#include "pictures/pictures.h"

#include <warpix/copy.h>

picture_shape shape_of(const picture_set *set) {
    const wpx_image *first = &set->images[0];
    return (picture_shape){first->width, first->height, first->format, set->count};
}

double bytes_in(picture_shape shape) {
    return (double)shape.width * shape.height * shape.count * wpx_format_pixel_bytes(shape.format);
}

wpx_image image_of_shape(picture_shape shape) {
    return (wpx_image){.width = shape.width, .height = shape.height, .format = shape.format};
}

bool is_same_shape(picture_shape a, picture_shape b) {
    return a.width == b.width && a.height == b.height && a.format == b.format && a.count == b.count;
}

picture_shape with_channels(picture_shape shape, int32_t channels) {
    shape.format = wpx_format_make(wpx_format_type(shape.format), channels);
    return shape;
}

wpx_status allocate_pictures(wpx_context *context, picture_set *set, picture_shape shape) {
    wpx_status status = WPX_OK;
    set->count = shape.count;
    for (int32_t i = 0; i < shape.count && status == WPX_OK; i++)
        status = wpx_image_alloc(context, &set->images[i], shape.width, shape.height, shape.format,
                                 WPX_MEMORY_DEFAULT);
    return status;
}

wpx_status copy_pictures(wpx_context *context, const picture_set *src, const picture_set *dst) {
    wpx_status status = WPX_OK;
    for (int32_t i = 0; i < src->count && status == WPX_OK; i++)
        status = wpx_copy(context, &src->images[i], &dst->images[i]);
    return status;
}

wpx_status free_pictures(picture_set *set) {
    wpx_status status = WPX_OK;
    for (int32_t i = 0; i < set->count; i++) {
        wpx_status freed = wpx_image_free(&set->images[i]);
        if (freed != WPX_OK)
            status = freed;
    }
    set->count = 0;
    return status;
}
