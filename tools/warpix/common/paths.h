/* Paths from the command line, where "-" stands for standard input or output. */
#ifndef WPX_COMMON_PATHS_H
#define WPX_COMMON_PATHS_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <warpix/output.h>

static inline bool is_standard_path(const char *path) {
    return strcmp(path, "-") == 0;
}

static inline bool stat_path(const char *path, int standard, struct stat *file) {
    return (is_standard_path(path) ? fstat(standard, file) : stat(path, file)) == 0;
}

static inline bool stat_input(const char *path, struct stat *file) {
    return stat_path(path, STDIN_FILENO, file);
}

static inline bool stat_output(const char *path, struct stat *file) {
    return stat_path(path, STDOUT_FILENO, file);
}

/* Whether the output is written directly, so that it replaces no file. */
static inline bool is_stream_output(const char *path) {
    return wpx_output_kind_of(path) != WPX_OUTPUT_FILE;
}

static inline bool is_standard_output(const char *path) {
    return wpx_output_kind_of(path) == WPX_OUTPUT_STANDARD;
}

#endif
