#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/refusal.h"

enum {
    MOST_NAMES = 16,
    NAME_BYTES = 32
};

/* Stands for a backquote while the reason is formatted, since a user's text may hold real ones. */
#define MARK '\x1f'

typedef struct span {
    size_t start;
    size_t length;
} span;

static _Thread_local struct {
    char message[WPX_MESSAGE_BYTES];
    size_t reason;          /* where it starts in the message */
    span names[MOST_NAMES]; /* of parameters, in the reason */
    int name_count;
    char parameter[NAME_BYTES];
    wpx_error data;
} last;

void wpx_set_last_error(const char *message) {
    size_t length = message ? strnlen(message, sizeof last.message - 1) : 0;
    if (message)
        memmove(last.message, message, length);
    last.message[length] = last.parameter[0] = '\0';
    last.reason = 0;
    last.name_count = last.data.step = last.data.camera = 0;
}

static void copy_name(span name, char copy[NAME_BYTES]) {
    snprintf(copy, NAME_BYTES, "%.*s", (int)name.length, last.message + last.reason + name.start);
}

static void append_reason(const char *marked) {
    char *reason = last.message + last.reason;
    size_t length = 0;
    bool in_name = false;
    for (; *marked && last.reason + length + 1 < sizeof last.message; marked++) {
        if (*marked != MARK) {
            reason[length++] = *marked;
        } else if (last.name_count < MOST_NAMES) {
            span *name = &last.names[last.name_count];
            *name = in_name ? (span){name->start, length - name->start} : (span){length, 0};
            last.name_count += in_name;
            in_name = !in_name;
        }
    }
    reason[length] = '\0';
    if (last.name_count)
        copy_name(last.names[0], last.parameter);
}

void wpx_set_refusal(const char *operation, const char *format, ...) {
    char marked_format[WPX_MESSAGE_BYTES];
    char reason[WPX_MESSAGE_BYTES];
    snprintf(marked_format, sizeof marked_format, "%s", format);
    for (char *quote = marked_format; (quote = strchr(quote, '`'));)
        *quote = MARK;
    va_list arguments;
    va_start(arguments, format);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    (void)vsnprintf(reason, sizeof reason, marked_format, arguments);
#pragma GCC diagnostic pop
    va_end(arguments);
    wpx_set_error("%s: ", operation);
    last.reason = strlen(last.message);
    append_reason(reason);
}

static void put_before(const char *words, int32_t number) {
    char prefix[NAME_BYTES];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "%s %d: ", words, number);
    memmove(last.message + length, last.message, sizeof last.message - length - 1);
    memcpy(last.message, prefix, length);
    last.reason += length;
}

void wpx_blame_step(int32_t step) {
    put_before("chain: step", step);
    last.data.step = step;
}

void wpx_blame_image(int32_t index) {
    put_before("list: image", index);
}

void wpx_blame_camera(int32_t index) {
    last.data.camera = index + 1;
}

const char *wpx_last_error(void) {
    return last.message;
}

const wpx_error *wpx_last_error_data(void) {
    last.data.parameter = last.parameter;
    return &last.data;
}

void wpx_spell_last_error(wpx_speller spell, void *argument, char *text, size_t capacity) {
    if (!text || !capacity)
        return;
    const char *reason = last.message + last.reason;
    size_t length = strlen(reason);
    size_t read = 0;
    size_t written = 0;
    for (int i = 0; spell && i < last.name_count && written < capacity; i++) {
        span name = last.names[i];
        if (name.start + name.length > length)
            break;
        char own[NAME_BYTES];
        copy_name(name, own);
        const char *spelled = spell(own, argument);
        written +=
            (size_t)snprintf(text + written, capacity - written, "%.*s%s", (int)(name.start - read),
                             reason + read, spelled ? spelled : own);
        read = name.start + name.length;
    }
    if (written < capacity)
        snprintf(text + written, capacity - written, "%s", reason + read);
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
