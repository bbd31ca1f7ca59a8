#include "meaning/scratch.h"

#include <assert.h>
#include <stdio.h>

#include "common/failure.h"

scratch start_scratch(const meaning_call *call) {
    return (scratch){.context = call->context,
                     .bytes_left = call->most_scratch ? call->most_scratch : INT64_MAX};
}

wpx_status finish_scratch(scratch *self, wpx_status status) {
    while (self->count > 0) {
        wpx_status freed = wpx_image_free(&self->images[--self->count]);
        status = status == WPX_OK ? freed : status;
    }
    return status;
}

wpx_status count_scratch(scratch *self, const wpx_image *like, wpx_type type) {
    wpx_format format = wpx_format_make(type, wpx_format_channels(like->format));
    self->bytes_left -= (int64_t)like->width * like->height * wpx_format_pixel_bytes(format);
    if (self->bytes_left < 0)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "the picture needs more than its share of memory");
    return WPX_OK;
}

static wpx_status allocate(scratch *self, const wpx_image *like, wpx_type type, wpx_memory memory,
                           wpx_image *image) {
    assert(self->count < MOST_SCRATCH_IMAGES);
    WPX_TRY(count_scratch(self, like, type));
    wpx_format format = wpx_format_make(type, wpx_format_channels(like->format));
    wpx_image *made = &self->images[self->count];
    WPX_TRY(wpx_image_alloc(self->context, made, like->width, like->height, format, memory));
    self->count++;
    *image = *made;
    return WPX_OK;
}

wpx_status scratch_image(scratch *self, const wpx_image *like, wpx_type type, wpx_image *image) {
    return allocate(self, like, type, WPX_MEMORY_DEFAULT, image);
}

wpx_status mirror_image(scratch *self, const wpx_image *image, mirror *pair) {
    pair->device = pair->host = *image;
    if (image->memory != WPX_MEMORY_HOST)
        WPX_TRY(
            allocate(self, image, wpx_format_type(image->format), WPX_MEMORY_HOST, &pair->host));
    pair->grid = grid_of(&pair->host);
    return WPX_OK;
}

wpx_status mirror_new_image(scratch *self, const wpx_image *like, wpx_type type, mirror *pair) {
    wpx_image image;
    WPX_TRY(scratch_image(self, like, type, &image));
    return mirror_image(self, &image, pair);
}

/* Both copies are complete on return, since the twin is pageable. */
static wpx_status copy_if_apart(const scratch *self, const wpx_image *src, const wpx_image *dst) {
    return src->data == dst->data ? WPX_OK : wpx_copy(self->context, src, dst);
}

wpx_status fetch_image(scratch *self, const wpx_image *image, mirror *pair) {
    WPX_TRY(mirror_image(self, image, pair));
    return copy_if_apart(self, &pair->device, &pair->host);
}

wpx_status send_image(const scratch *self, const mirror *pair) {
    return copy_if_apart(self, &pair->host, &pair->device);
}

wpx_status note_kernel(meaning_call *call, wpx_status status) {
    (void)snprintf(call->kernel, sizeof call->kernel, "%s", wpx_context_last_kernel(call->context));
    return status;
}
