#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 2048
};

static _Thread_local char last_error[MESSAGE_BYTES];

void wpx_set_error(const char *format, ...) {
    /* Formatted aside, so that a message may quote the one before it. */
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

const char *wpx_last_error(void) {
    return last_error;
}

const char *wpx_status_name(wpx_status status) {
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value
    switch (status) {
        NAME(WPX_OK);
        NAME(WPX_ERROR_ARGUMENT);
        NAME(WPX_ERROR_MISMATCH);
        NAME(WPX_ERROR_BOUNDS);
        NAME(WPX_ERROR_LOCATION);
        NAME(WPX_ERROR_OVERLAP);
        NAME(WPX_ERROR_OUT_OF_MEMORY);
        NAME(WPX_ERROR_UNAVAILABLE);
        NAME(WPX_ERROR_CAPTURE);
        NAME(WPX_ERROR_CUDA);
        NAME(WPX_ERROR_FILE);
    }
#undef NAME
    return "unknown";
}

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *wpx_version(void) {
    return VERSION_TEXT(WPX_VERSION_MAJOR, WPX_VERSION_MINOR, WPX_VERSION_PATCH);
}
