/* Output files for a program's own formats. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "io/common/output_file.h"

struct wpx_output {
    wpx_output_file file;
    bool is_closed;
    bool has_failed;
    char path[];
};

static wpx_status refuse_null(const char *name) {
    return WPX_FAIL(WPX_ERROR_ARGUMENT, "output: %s is NULL", name);
}

wpx_status wpx_output_resolve(const char *path, char **resolved) {
    if (resolved)
        *resolved = NULL;
    if (!path || !resolved)
        return refuse_null(path ? "resolved" : "path");
    char name[PATH_MAX];
    wpx_output_file_resolve(path, name);
    *resolved = strdup(name);
    return *resolved ? WPX_OK : WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of memory", path);
}

wpx_status wpx_output_check(const char *path) {
    return path ? wpx_name_failure(wpx_output_file_check(path), path) : refuse_null("path");
}

wpx_status wpx_output_create(const char *path, wpx_output **output, FILE **stream) {
    if (output)
        *output = NULL;
    if (stream)
        *stream = NULL;
    if (!path || !output || !stream)
        return refuse_null("the path, output or stream");
    wpx_output *made = calloc(1, sizeof *made + strlen(path) + 1);
    if (!made)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of memory", path);
    memcpy(made->path, path, strlen(path) + 1);
    wpx_status status = wpx_output_file_open(&made->file, path);
    if (status != WPX_OK) {
        free(made);
        return wpx_name_failure(status, path);
    }
    *output = made;
    *stream = made->file.stream;
    return WPX_OK;
}

/* Takes the outcome so far, and returns the first failure. */
static wpx_status close_once(wpx_output *output, wpx_status status) {
    if (output->is_closed)
        return output->has_failed && status == WPX_OK
                   ? WPX_FAIL(WPX_ERROR_FILE, "a write failed, so the file is not whole")
                   : status;
    if (status == WPX_OK && ferror(output->file.stream))
        status = wpx_fail_errno("cannot write");
    status = wpx_output_file_close(&output->file, status);
    output->is_closed = true;
    output->has_failed = status != WPX_OK;
    return status;
}

wpx_status wpx_output_close(wpx_output *output) {
    if (!output)
        return refuse_null("output");
    return wpx_name_failure(close_once(output, WPX_OK), output->path);
}

wpx_status wpx_output_finish(wpx_output *output) {
    if (!output)
        return refuse_null("output");
    wpx_status status = wpx_output_file_publish(&output->file, close_once(output, WPX_OK));
    status = wpx_name_failure(status, output->path);
    free(output);
    return status;
}

void wpx_output_discard(wpx_output *output) {
    if (output)
        (void)wpx_output_file_publish(&output->file, close_once(output, WPX_ERROR_FILE));
    free(output);
}
