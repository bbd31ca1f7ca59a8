/* Failures that carry their parameter and their step as data. */
#ifndef WPX_BASE_REFUSAL_H
#define WPX_BASE_REFUSAL_H

#include "base/error.h"

/* The message becomes "operation: reason". In the reason's format, each parameter's name stands
 * between backquotes, and the first is the one at fault:
 *     WPX_REFUSE(WPX_ERROR_ARGUMENT, "blur", "`sigma` is %g: give `size` too", sigma) */
#define WPX_REFUSE(status, ...) (wpx_set_refusal(__VA_ARGS__), (status))

void wpx_set_refusal(const char *operation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a chain's step, counted from 1, or a list's image, counted from 0, to the latest failure. */
void wpx_blame_step(int32_t step);
void wpx_blame_image(int32_t index);

/* Notes a camera, counted from 0, that the latest failure's message names already. */
void wpx_blame_camera(int32_t index);

enum {
    WPX_MOST_NAMES = 16,
    WPX_NAME_BYTES = 32
};

typedef struct wpx_name_span {
    size_t start;
    size_t length;
} wpx_name_span;

typedef struct wpx_failure {
    char message[WPX_MESSAGE_BYTES];
    size_t reason;                       /* where it starts in the message */
    wpx_name_span names[WPX_MOST_NAMES]; /* of parameters, in the reason */
    int name_count;
    char parameter[WPX_NAME_BYTES];
    wpx_error data;
} wpx_failure;

/* Copies this thread's latest failure, and makes such a copy the latest. */
void wpx_keep_failure(wpx_failure *kept);
void wpx_repeat_failure(const wpx_failure *kept);

/* Changes with each failure on this thread. */
uint32_t wpx_count_failures(void);

#endif
