#include "cli/report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("warpix: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}

bool succeeded(wpx_status status) {
    return status == WPX_OK || REFUSE("%s", wpx_last_error());
}
