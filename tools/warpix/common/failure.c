#include "common/failure.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void set_failure(const char *format, ...) {
    char text[PATH_MAX];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wpx_set_last_error(text);
}

wpx_status name_failure(wpx_status status, const char *name) {
    return status == WPX_OK ? WPX_OK : WPX_FAIL(status, "%s: %s", name, wpx_last_error());
}

wpx_status fail_errno(const char *what) {
    if (errno == ENOMEM)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of memory", what);
    return WPX_FAIL(WPX_ERROR_FILE, "%s: %s", what, strerror(errno));
}
