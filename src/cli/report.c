#include "cli/report.h"

#include <stdarg.h>
#include <stdio.h>

#define ERASE_LINE "\r\033[K"

static _Thread_local const char *subject;
static char status_line[128]; /* guarded by the lock of stderr */

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    (void)fprintf(stderr, "%swarpix: %s%s", status_line[0] ? ERASE_LINE : "",
                  subject ? subject : "", subject ? ": " : "");
    (void)vfprintf(stderr, format, arguments);
    (void)fprintf(stderr, "\n%s", status_line);
    funlockfile(stderr);
    va_end(arguments);
}

bool succeeded(wpx_status status) {
    return status == WPX_OK || REFUSE("%s", wpx_last_error());
}

void report_about(const char *path) {
    subject = path;
}

void show_status_line(const char *line) {
    flockfile(stderr);
    if (status_line[0] || line[0])
        (void)fprintf(stderr, ERASE_LINE "%s", line);
    (void)snprintf(status_line, sizeof status_line, "%s", line);
    funlockfile(stderr);
}
