/* Reads a file into memory and hands it to its format's decoder. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/params.h"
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

static wpx_status read_stream(FILE *stream, byte_buffer *buffer) {
    /* The signature comes first, so that a huge or endless file of another kind is never read. */
    const wpx_reader *reader = NULL;
    WPX_TRY(fill(buffer, stream, WPX_SIGNATURE_BYTES));
    WPX_TRY(wpx_find_reader((wpx_bytes){buffer->data, buffer->size}, &reader));
    struct stat file;
    if (fstat(fileno(stream), &file) != 0)
        return wpx_fail_errno("cannot read");
    /* The spare room lets one read reach a file's end, and is a first guess for a pipe. */
    for (size_t wanted = (size_t)file.st_size + 65536; !feof(stream); wanted *= 2)
        WPX_TRY(fill(buffer, stream, wanted));
    return WPX_OK;
}

static wpx_status read_file(const char *path, byte_buffer *buffer) {
    FILE *stream = wpx_open_for_reading(path);
    if (!stream)
        return wpx_fail_errno("cannot read");
    wpx_status status = read_stream(stream, buffer);
    (void)fclose(stream);
    return status;
}

/* Empties the results first, so that they can be freed after any failure. */
static wpx_status begin(const void *source, wpx_image *image, const wpx_load_params *params,
                        wpx_file_info **info, wpx_decoding *decoding) {
    wpx_clear_notice();
    *decoding = (wpx_decoding){.page_count = 1};
    if (info)
        *info = NULL;
    if (image)
        *image = (wpx_image){0};
    if (!source || !image)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "load: %s is NULL",
                        image ? "the path or data" : "image");
    wpx_load_params *known = &decoding->params;
    if (params)
        WPX_TRY(WPX_READ_PARAMS("load", load, ignore_orientation, params, known));
    WPX_TRY(wpx_check_range("load", "page", known->page, 0, INT32_MAX));
    if (known->max_pixels < 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "load: max_pixels is %" PRId64 ": use a count, or 0 for the default",
                        known->max_pixels);
    if (known->max_pixels == 0)
        known->max_pixels = WPX_DEFAULT_MAX_PIXELS;
    WPX_TRY(wpx_check_flag("load", "raw_numbers", known->raw_numbers));
    return wpx_check_flag("load", "ignore_orientation", known->ignore_orientation);
}

/* One block, so that one free releases it. */
static wpx_status describe(const wpx_reader *reader, const wpx_decoding *decoding,
                           wpx_file_info **info) {
    size_t size = decoding->profile_size;
    if (size > 0)
        size = wpx_usable_profile_bytes(decoding->profile, size, decoding->image.format);
    *info = malloc(sizeof **info + size);
    if (!*info)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory");
    **info = (wpx_file_info){.format = reader->format,
                             .profile = size ? memcpy(*info + 1, decoding->profile, size) : NULL,
                             .profile_bytes = size,
                             .page_count = decoding->page_count,
                             .has_unread_pictures = decoding->has_unread_pictures};
    return WPX_OK;
}

static wpx_status decode(wpx_bytes file, wpx_decoding *decoding, wpx_file_info **info) {
    const wpx_reader *reader = NULL;
    WPX_TRY(wpx_find_reader(file, &reader));
    if (!reader->has_pages)
        WPX_TRY(wpx_check_page(decoding));
    WPX_TRY(reader->decode(file, decoding));
    if (wpx_format_channels(decoding->image.format) >= 3)
        decoding->image.order = WPX_ORDER_RGB;
    if (decoding->page_count > 1 && !info)
        wpx_add_notice("only page %d was read, of the pages 0 to %d", decoding->params.page,
                       decoding->page_count - 1);
    return info ? describe(reader, decoding, info) : WPX_OK;
}

static wpx_status finish(wpx_status status, wpx_decoding *decoding, wpx_image *image) {
    free(decoding->profile);
    if (status == WPX_OK) {
        *image = decoding->image;
    } else {
        wpx_image_free(&decoding->image);
        wpx_clear_notice();
    }
    return status;
}

wpx_status wpx_load_from_memory(const void *data, uint64_t bytes, wpx_image *image,
                                const wpx_load_params *params, wpx_file_info **info) {
    wpx_decoding decoding;
    WPX_TRY(begin(data, image, params, info, &decoding));
    wpx_status status = decode((wpx_bytes){data, bytes}, &decoding, info);
    return wpx_name_failure(finish(status, &decoding, image), "load");
}

wpx_status wpx_load(const char *path, wpx_image *image, const wpx_load_params *params,
                    wpx_file_info **info) {
    wpx_decoding decoding;
    WPX_TRY(begin(path, image, params, info, &decoding));
    byte_buffer buffer = {0};
    wpx_status status = read_file(path, &buffer);
    if (status == WPX_OK)
        status = decode((wpx_bytes){buffer.data, buffer.size}, &decoding, info);
    free(buffer.data);
    return wpx_name_failure(finish(status, &decoding, image), path);
}
