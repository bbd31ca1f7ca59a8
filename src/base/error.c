#include "base/error.h"

#include <string.h>

static _Thread_local char last_error[WPX_MESSAGE_BYTES];

void wpx_set_last_error(const char *message) {
    size_t length = message ? strnlen(message, sizeof last_error - 1) : 0;
    if (message)
        memmove(last_error, message, length);
    last_error[length] = '\0';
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
        NAME(WPX_ERROR_LIMIT);
    }
#undef NAME
    return "unknown";
}

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *wpx_version(void) {
    return VERSION_TEXT(WPX_VERSION_MAJOR, WPX_VERSION_MINOR, WPX_VERSION_PATCH);
}
