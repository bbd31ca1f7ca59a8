#include "io/common/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

bool wpx_is_standard_path(const char *path) {
    return strcmp(path, "-") == 0;
}

/* Opening it again by name would truncate a file that the shell appends to. */
static FILE *open_copy(int descriptor, const char *mode) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, mode);
    if (!stream && copy >= 0)
        (void)close(copy);
    return stream;
}

FILE *wpx_open_for_reading(const char *path) {
    return wpx_is_standard_path(path) ? open_copy(STDIN_FILENO, "rb") : fopen(path, "rbe");
}

/* The descriptor that a name such as /dev/stdout stands for, or -1. */
static int descriptor_named(const char *path) {
    static const char folder[] = "/dev/fd/";
    if (wpx_is_standard_path(path) || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strncmp(path, folder, strlen(folder)) != 0)
        return -1;
    char *end = NULL;
    long number = strtol(path + strlen(folder), &end, 10);
    return *end == '\0' && number > 0 && number <= INT_MAX ? (int)number : -1;
}

bool wpx_names_descriptor(const char *path) {
    return descriptor_named(path) >= 0;
}

FILE *wpx_open_for_writing(const char *path) {
    int descriptor = descriptor_named(path);
    return descriptor >= 0 ? open_copy(descriptor, "wb") : fopen(path, "wbe");
}

bool wpx_stat_output(const char *path, struct stat *file) {
    return (wpx_is_standard_path(path) ? fstat(STDOUT_FILENO, file) : stat(path, file)) == 0;
}

wpx_status wpx_name_failure(wpx_status status, const char *path) {
    if (status == WPX_OK)
        return status;
    char parameter[64];
    (void)snprintf(parameter, sizeof parameter, "%s", wpx_last_error_data()->parameter);
    wpx_set_error("%s: %s", path, wpx_last_error());
    wpx_set_last_error_parameter(parameter);
    return status;
}

wpx_status wpx_fail_errno(const char *what) {
    int cause = errno;
    return WPX_FAIL(cause == ENOMEM ? WPX_ERROR_OUT_OF_MEMORY : WPX_ERROR_FILE, "%s: %s", what,
                    cause == ENOMEM ? "out of memory" : strerror(cause));
}
