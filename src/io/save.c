/* Writes pages to a file, a stream or memory. */
#include <stdlib.h>

#include "base/error.h"
#include "io/common/output_file.h"
#include "io/encode.h"

struct wpx_stack_writer {
    const char *format; /* NULL: the path or the picture decides */
    wpx_stack_state stack;
    wpx_output_file output;
    bool has_output;
    bool is_open;
    bool has_failed;
    char path[];
};

wpx_status wpx_save_check(const char *path, const wpx_save_params *params) {
    if (!path)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: path is NULL");
    wpx_save_params known = {0};
    const wpx_writer *writer = NULL;
    wpx_status status = wpx_read_save_params(params, &known);
    if (status == WPX_OK)
        status = wpx_choose_writer(path, known.format, 1, false, &writer);
    if (status == WPX_OK)
        status = wpx_check_quality(writer, known.quality);
    return wpx_name_failure(status == WPX_OK ? wpx_output_file_check(path) : status, path);
}

wpx_status wpx_stack_create(const char *path, const char *format, int32_t page_count,
                            wpx_stack_writer **writer) {
    if (writer)
        *writer = NULL;
    if (!path || !writer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: %s is NULL", path ? "writer" : "path");
    if (page_count < 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: there are %d pages: give at least one", path,
                        page_count);
    const wpx_writer *kind = NULL;
    WPX_TRY(wpx_name_failure(wpx_choose_writer(path, format, page_count, false, &kind), path));
    WPX_TRY(wpx_name_failure(wpx_output_file_check(path), path));
    *writer = calloc(1, sizeof **writer + strlen(path) + 1);
    if (!*writer)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of memory", path);
    memcpy((*writer)->path, path, strlen(path) + 1);
    (*writer)->format = format ? kind->extension : NULL;
    (*writer)->stack.page_count = page_count;
    return WPX_OK;
}

/* The output is opened late and closed early: a refused picture touches no pipe, and finishing a
 * file is only a rename. */
static wpx_status add_page(wpx_stack_writer *writer, const wpx_image *image,
                           const wpx_save_params *params, wpx_encoding *encoding) {
    if (writer->has_failed)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "an earlier page failed: discard the writer");
    if (writer->stack.page == writer->stack.page_count)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "all its %d pages were added already",
                        writer->stack.page_count);
    WPX_TRY(wpx_read_save_params(params, &encoding->params));
    struct stat file;
    if (encoding->params.in_place && wpx_stat_output(writer->path, &file) &&
        S_ISREG(file.st_mode) && file.st_nlink > 1)
        return WPX_FAIL(WPX_ERROR_FILE, "it has hard links, whose other names would keep the old "
                                        "picture: choose another name, or remove them");
    encoding->params.format = writer->format;
    WPX_TRY(wpx_prepare_page(encoding, image, writer->path));
    if (!writer->has_output) {
        WPX_TRY(wpx_output_file_open(&writer->output, writer->path));
        writer->has_output = writer->is_open = true;
    }
    WPX_TRY(wpx_write_page(encoding, writer->output.stream));
    writer->is_open = writer->stack.page < writer->stack.page_count;
    if (writer->is_open)
        return WPX_OK;
    wpx_status synced = encoding->params.in_place ? wpx_output_file_sync(&writer->output) : WPX_OK;
    return wpx_output_file_close(&writer->output, synced);
}

wpx_status wpx_stack_add(wpx_stack_writer *writer, const wpx_image *image,
                         const wpx_save_params *params) {
    wpx_clear_notice();
    if (!writer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: writer is NULL");
    wpx_encoding encoding = {.stack = &writer->stack};
    wpx_status status = add_page(writer, image, params, &encoding);
    wpx_release_page(&encoding);
    writer->has_failed = status != WPX_OK;
    return wpx_name_failure(status, writer->path);
}

/* Takes the outcome so far, and returns the first failure. */
static wpx_status end_output(wpx_stack_writer *writer, wpx_status status) {
    if (writer->is_open)
        status = wpx_output_file_close(&writer->output, status);
    return writer->has_output ? wpx_output_file_publish(&writer->output, status) : status;
}

wpx_status wpx_stack_finish(wpx_stack_writer *writer) {
    if (!writer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: writer is NULL");
    wpx_status status = WPX_OK;
    if (writer->has_failed)
        status = WPX_FAIL(WPX_ERROR_ARGUMENT, "a page failed, so the file is not whole");
    else if (writer->stack.page < writer->stack.page_count)
        status = WPX_FAIL(WPX_ERROR_ARGUMENT, "only %d of its %d pages were added",
                          writer->stack.page, writer->stack.page_count);
    status = wpx_name_failure(end_output(writer, status), writer->path);
    free(writer);
    return status;
}

void wpx_stack_discard(wpx_stack_writer *writer) {
    if (writer)
        (void)end_output(writer, WPX_ERROR_FILE);
    free(writer);
}

wpx_status wpx_save(const wpx_image *image, const char *path, const wpx_save_params *params) {
    wpx_clear_notice();
    wpx_save_params known = {0};
    WPX_TRY(wpx_name_failure(wpx_read_save_params(params, &known), path ? path : "save"));
    wpx_stack_writer *writer = NULL;
    WPX_TRY(wpx_stack_create(path, known.format, 1, &writer));
    wpx_status status = wpx_stack_add(writer, image, params);
    if (status == WPX_OK)
        return wpx_stack_finish(writer);
    wpx_stack_discard(writer);
    return status;
}

static wpx_status write_memory(wpx_encoding *encoding, const wpx_image *image,
                               const wpx_save_params *params, char **data, size_t *size) {
    WPX_TRY(wpx_read_save_params(params, &encoding->params));
    WPX_TRY(wpx_prepare_page(encoding, image, NULL));
    FILE *stream = open_memstream(data, size);
    if (!stream)
        return wpx_fail_errno("cannot write");
    wpx_status status = wpx_write_page(encoding, stream);
    /* Closing moves the data once more, and loses it if that fails. */
    if ((fclose(stream) != 0 || !*data) && status == WPX_OK)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for the file");
    return status;
}

wpx_status wpx_save_to_memory(const wpx_image *image, void **data, uint64_t *bytes,
                              const wpx_save_params *params) {
    wpx_clear_notice();
    if (data)
        *data = NULL;
    if (bytes)
        *bytes = 0;
    if (!data || !bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: %s is NULL", data ? "bytes" : "data");
    wpx_encoding encoding = {.stack = &(wpx_stack_state){.page_count = 1}};
    char *file = NULL;
    size_t size = 0;
    wpx_status status = write_memory(&encoding, image, params, &file, &size);
    wpx_release_page(&encoding);
    if (status == WPX_OK) {
        *data = file;
        *bytes = size;
    } else {
        free(file);
    }
    return wpx_name_failure(status, "save");
}
