/* Failing with a message. Messages read "operation: what is wrong: the cure". */
#ifndef WPX_BASE_ERROR_H
#define WPX_BASE_ERROR_H

#include <warpix/base.h>

#include "base/portable.h"

#define WPX_MESSAGE_BYTES 2048

WPX_EXTERN void wpx_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets wpx_last_error() and yields `status`. A macro, so that analysers see the value. */
#define WPX_FAIL(status, ...) (wpx_set_error(__VA_ARGS__), (status))

#define WPX_TRY(call)                                                                              \
    do {                                                                                           \
        wpx_status tried = (call);                                                                 \
        if (tried != WPX_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#endif
