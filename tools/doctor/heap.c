#include "doctor/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *allocated(void *memory) {
    if (!memory) {
        fputs("warpix: doctor: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

void *zeroed(size_t count, size_t size) {
    return allocated(calloc(count ? count : 1, size));
}

void *with_room(void *items, size_t count, size_t size) {
    if (count & (count - 1))
        return items;
    return allocated(reallocarray(items, count ? 2 * count : 1, size));
}

char *formatted_from(const char *format, va_list arguments) {
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    return allocated(length < 0 ? NULL : text);
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_from(format, arguments);
    va_end(arguments);
    return text;
}
