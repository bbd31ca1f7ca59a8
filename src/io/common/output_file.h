/* An output that appears whole or not at all: it is written beside its name, then renamed. */
#ifndef WPX_IO_COMMON_OUTPUT_FILE_H
#define WPX_IO_COMMON_OUTPUT_FILE_H

#include <limits.h>
#include <warpix/output.h>

#include "io/common/stream.h"

typedef struct wpx_output_file {
    FILE *stream;
    char target[PATH_MAX];    /* the path with symbolic links followed */
    char temporary[PATH_MAX]; /* "" for a stream, which is written directly */
    struct wpx_output_file *next_tracked;
} wpx_output_file;

/* Whether `path` is a device, a pipe or standard output: things that a rename must not replace. */
bool wpx_output_is_stream(const char *path);

/* These are as in <warpix/output.h>, but their messages lack the path. */
void wpx_output_file_resolve(const char *path, char resolved[PATH_MAX]);
wpx_status wpx_output_file_check(const char *path);

wpx_status wpx_output_file_open(wpx_output_file *output, const char *path);

/* Waits for the disk, so that a power cut after the rename cannot cost the only copy. */
wpx_status wpx_output_file_sync(wpx_output_file *output);

/* These two take the outcome so far, and return the first failure. */
wpx_status wpx_output_file_close(wpx_output_file *output, wpx_status status);

/* Gives a closed file its name if `status` is WPX_OK, and otherwise removes it. */
wpx_status wpx_output_file_publish(wpx_output_file *output, wpx_status status);

#endif
