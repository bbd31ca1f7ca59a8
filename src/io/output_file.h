/* An output that appears whole or not at all: it is written beside its name, then renamed. */
#ifndef WPX_IO_OUTPUT_FILE_H
#define WPX_IO_OUTPUT_FILE_H

#include <limits.h>

#include "io/stream.h"

typedef struct wpx_output_file {
    FILE *stream;
    char target[PATH_MAX];    /* the path with symbolic links followed */
    char temporary[PATH_MAX]; /* "" for a stream, which is written directly */
    struct wpx_output_file *next_tracked;
} wpx_output_file;

/* Whether `path` is where standard output goes. */
bool wpx_output_is_standard(const char *path);

/* Whether `path` is a device, a pipe or standard output: things that a rename must not replace. */
bool wpx_output_is_stream(const char *path);

/* The one spelling of the name that writing `path` would replace, which need not exist. If its
 * folder does not either, that is `path` itself. */
void wpx_output_resolve(const char *path, char resolved[PATH_MAX]);

/* Refuses a read-only file, or a folder that is missing or read-only. Creates nothing. */
wpx_status wpx_output_check(const char *path);

wpx_status wpx_output_open(wpx_output_file *output, const char *path);

/* Waits for the disk, so that a power cut after the rename cannot cost the only copy. */
wpx_status wpx_output_sync(wpx_output_file *output);

/* These two take the outcome so far, and return the first failure. */
wpx_status wpx_output_close(wpx_output_file *output, wpx_status status);

/* Gives a closed file its name if `status` is WPX_OK, and otherwise removes it. */
wpx_status wpx_output_publish(wpx_output_file *output, wpx_status status);

/* For a program that is interrupted. After the first call, which comes before any thread starts,
 * temporary files are kept in a list. The second removes them, and stalls every later open and
 * publish: the caller must end the process. */
void wpx_output_start_tracking(void);
void wpx_output_abandon_all(void);

#endif
