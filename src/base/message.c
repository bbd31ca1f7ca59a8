/* Each shared library has its own copy of this, so that no variadic function is exported. */
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

void wpx_set_error(const char *format, ...) {
    /* Formatted aside, so that a message may quote the one before it. */
    char message[WPX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wpx_set_last_error(message);
}
