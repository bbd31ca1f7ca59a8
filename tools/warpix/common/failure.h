/* The command's own functions fail as the library's do: with a status, and a message that
 * wpx_last_error() gives. */
#ifndef WPX_COMMON_FAILURE_H
#define WPX_COMMON_FAILURE_H

#include <warpix/base.h>

/* The arguments may quote the message that is being replaced. */
void set_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields `status`. A macro, so that analysers see the value. */
#define WPX_FAIL(status, ...) (set_failure(__VA_ARGS__), (status))

#define WPX_TRY(call)                                                                              \
    do {                                                                                           \
        wpx_status tried = (call);                                                                 \
        if (tried != WPX_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Puts `name` in front of the latest message, unless `status` is WPX_OK. Returns `status`. */
wpx_status name_failure(wpx_status status, const char *name);

/* Fails with "`what`: " and the text of errno. */
wpx_status fail_errno(const char *what);

#endif
