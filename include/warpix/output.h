/* Outputs that appear whole or not at all, for a program's own file formats. They are written as
 * wpx_save writes a picture: to a temporary file in the same folder, which is then renamed.
 *
 * These functions are in warpix_io, and follow the rules of <warpix/io.h>. */
#ifndef WARPIX_OUTPUT_H
#define WARPIX_OUTPUT_H

#include <stdio.h>
#include <warpix/base.h>

typedef struct wpx_output wpx_output;

/* What a path leads to. Only a file is renamed into place; the others are written directly. */
typedef enum wpx_output_kind {
    WPX_OUTPUT_FILE = 0,
    WPX_OUTPUT_STREAM = 1,  /* a device, a pipe or /dev/fd/N */
    WPX_OUTPUT_STANDARD = 2 /* wherever standard output goes, by any name */
} wpx_output_kind;

/* NULL gives WPX_OUTPUT_FILE. */
WPX_API wpx_output_kind wpx_output_kind_of(const char *path);

/* The one spelling of the name that writing `path` would replace, which need not exist yet. If its
 * folder does not either, that is `path` itself. Release it with free. */
WPX_API wpx_status wpx_output_resolve(const char *path, char **resolved);

/* Refuses a read-only file, or a folder that is missing or read-only. Creates nothing. */
WPX_API wpx_status wpx_output_check(const char *path);

/* Starts an output. Write to *stream, but do not close it. On failure both results are NULL. */
WPX_API wpx_status wpx_output_create(const char *path, wpx_output **output, FILE **stream);

/* Closes the stream, and fails if any write to it did. This is optional: it tells a program that
 * all of its outputs are whole before any of them gets its name. */
WPX_API wpx_status wpx_output_close(wpx_output *output);

/* Gives the file its name, unless a write failed. Releases the output, after a failure too. */
WPX_API wpx_status wpx_output_finish(wpx_output *output);

/* Releases an output and leaves no file. NULL is ignored. */
WPX_API void wpx_output_discard(wpx_output *output);

/* Keeps a list of the temporary files of all later outputs, pictures included. Call it before any
 * output or thread is started, and only in a program that does not fork while it writes. */
WPX_API void wpx_output_start_tracking(void);

/* Removes the listed files, for a program that is interrupted. Other threads then block when they
 * start or finish an output, so the caller must end the process. It takes a lock: call it from a
 * thread that waits for the signal, and not from a handler. */
WPX_API void wpx_output_abandon_all(void);

#endif
