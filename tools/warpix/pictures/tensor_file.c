#include "pictures/tensor_file.h"

#include <inttypes.h>

#include "common/failure.h"

/* The signature of version 1.0, which two bytes of length and a Python dictionary follow. */
#define SIGNATURE "\x93NUMPY\x01"
#define HEADER_BYTES 128 /* a multiple of 64, so that the samples are aligned */

static const struct {
    const char *name;
    const char *code;
} types[] = {[WPX_TYPE_U8] = {"u8", "u1"},
             [WPX_TYPE_U16] = {"u16", "u2"},
             [WPX_TYPE_F32] = {"f32", "f4"},
             [WPX_TYPE_F16] = {"f16", "f2"}};

static void write_header(const tensor_file *self) {
    picture_shape shape = self->shape;
    wpx_type type = wpx_format_type(shape.format);
    int32_t channels = wpx_format_channels(shape.format);
    const int32_t axes[] = {channels, shape.height, shape.width, channels};
    const int32_t *sizes = axes + self->has_channels_last;
    char order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
    char text[HEADER_BYTES];
    (void)snprintf(text, sizeof text,
                   "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRId64
                   ", %d, %d, %d), }",
                   type == WPX_TYPE_U8 ? '|' : order, types[type].code, self->count, sizes[0],
                   sizes[1], sizes[2]);
    int length = HEADER_BYTES - (int)sizeof SIGNATURE - 2;
    (void)fwrite(SIGNATURE, sizeof SIGNATURE, 1, self->stream);
    (void)fprintf(self->stream, "%c%c%-*s\n", length, 0, length - 1, text);
}

static wpx_status start(tensor_file *self, tensor_item item) {
    WPX_TRY(wpx_output_create(self->path, &self->output, &self->stream));
    self->first_name = item.name;
    self->shape = (picture_shape){item.image->width, item.image->height, item.image->format, 1};
    self->source_type = item.source_type;
    write_header(self);
    return WPX_OK;
}

static wpx_status check_alike(const tensor_file *self, tensor_item item) {
    const wpx_image *image = item.image;
    picture_shape first = self->shape;
    const char *other = item.name == self->first_name ? "its first page" : self->first_name;
    if (image->width != first.width || image->height != first.height)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: it comes to %dx%d, but %s to %dx%d, and a tensor has one size: give "
                        "both --width and --height, with any --fit but inside",
                        item.name, image->width, image->height, other, first.width, first.height);
    if (image->format != first.format)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: it and %s have %d and %d channels, and a tensor has one number: let "
                        "both become RGB, or give each a file of its own",
                        item.name, other, wpx_format_channels(image->format),
                        wpx_format_channels(first.format));
    if (self->option_in_samples && item.source_type != self->source_type)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: it is %s, but %s is %s, so %s cannot suit both: start with 'color "
                        "--to rgb --type u8 --then', or give each a file of its own",
                        item.name, types[item.source_type].name, other,
                        types[self->source_type].name, self->option_in_samples);
    return WPX_OK;
}

static void write_samples(const wpx_image *image, FILE *stream) {
    bool is_planar = wpx_format_layout(image->format) == WPX_LAYOUT_PLANAR;
    int32_t planes = is_planar ? wpx_format_channels(image->format) : 1;
    size_t row_bytes =
        (size_t)image->width * (size_t)(wpx_format_pixel_bytes(image->format) / planes);
    for (int32_t c = 0; c < planes; c++)
        for (int32_t y = 0; y < image->height; y++)
            (void)fwrite((const char *)image->data + c * image->plane_stride + y * image->pitch,
                         row_bytes, 1, stream);
}

static wpx_status put(tensor_file *self, int64_t index, tensor_item item) {
    WPX_TRY(self->output ? check_alike(self, item) : start(self, item));
    off_t place = HEADER_BYTES + index * (int64_t)bytes_in(self->shape);
    bool is_placed = index == self->next || fseeko(self->stream, place, SEEK_SET) == 0;
    if (is_placed)
        write_samples(item.image, self->stream);
    self->next = index + 1;
    if (is_placed && !ferror(self->stream))
        return WPX_OK;
    return name_failure(fail_errno("cannot write"), self->path);
}

wpx_status put_in_tensor(tensor_file *self, int64_t index, tensor_item item) {
    pthread_mutex_lock(&self->lock);
    wpx_status status = put(self, index, item);
    pthread_mutex_unlock(&self->lock);
    return status;
}

wpx_status finish_tensor(tensor_file *self) {
    wpx_output *output = self->output;
    self->output = NULL;
    return output ? wpx_output_finish(output) : WPX_OK;
}

void discard_tensor(tensor_file *self) {
    wpx_output_discard(self->output);
    self->output = NULL;
}
