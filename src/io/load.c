/* Reads a file into memory and hands it to its format's decoder. */
#include <stdlib.h>
#include <sys/stat.h>

#include "core/error.h"
#include "io/codec.h"

typedef struct byte_buffer {
    uint8_t *data;
    size_t size;
} byte_buffer;

/* Reads until the buffer has `wanted` bytes or the stream ends. */
static wpx_status fill(byte_buffer *buffer, FILE *stream, size_t wanted) {
    uint8_t *grown = realloc(buffer->data, wanted);
    if (!grown)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for %zu bytes of the file", wanted);
    buffer->data = grown;
    buffer->size += fread(grown + buffer->size, 1, wanted - buffer->size, stream);
    return ferror(stream) ? wpx_fail_errno("cannot read") : WPX_OK;
}

static wpx_status read_rest(byte_buffer *buffer, FILE *stream) {
    struct stat file;
    if (fstat(fileno(stream), &file) != 0)
        return wpx_fail_errno("cannot read");
    /* The spare room lets one read reach a file's end, and is a first guess for a pipe. */
    for (size_t wanted = (size_t)file.st_size + 65536; !feof(stream); wanted *= 2)
        WPX_TRY(fill(buffer, stream, wanted));
    return WPX_OK;
}

static wpx_status decode_stream(FILE *stream, byte_buffer *buffer, unsigned keep, wpx_image *image,
                                wpx_file_info *info) {
    /* The signature comes first, so that a huge or endless file of another kind is never read. */
    const wpx_reader *reader = NULL;
    WPX_TRY(fill(buffer, stream, WPX_SIGNATURE_BYTES));
    WPX_TRY(wpx_find_reader((wpx_bytes){buffer->data, buffer->size}, &reader));
    WPX_TRY(read_rest(buffer, stream));
    WPX_TRY(reader->decode((wpx_bytes){buffer->data, buffer->size}, keep, image));
    if (wpx_format_channels(image->format) >= 3)
        image->order = WPX_ORDER_RGB;
    if (info)
        info->format_name = reader->name;
    return WPX_OK;
}

wpx_status wpx_load(const char *path, wpx_image *image, wpx_file_info *info) {
    return wpx_load_keeping(path, 0, image, info);
}

wpx_status wpx_load_keeping(const char *path, unsigned keep, wpx_image *image,
                            wpx_file_info *info) {
    *image = (wpx_image){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return wpx_name_failure(wpx_fail_errno("cannot read"), path);
    byte_buffer buffer = {0};
    wpx_status status = decode_stream(stream, &buffer, keep, image, info);
    free(buffer.data);
    (void)fclose(stream);
    if (status != WPX_OK)
        wpx_image_free(image);
    return wpx_name_failure(status, path);
}
