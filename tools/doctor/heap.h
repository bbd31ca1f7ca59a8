/* Allocation for the doctor. Half a diagnosis would mislead, so these exit if memory runs out. */
#ifndef WPX_DOCTOR_HEAP_H
#define WPX_DOCTOR_HEAP_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Passes on the result of another allocator. */
void *allocated(void *memory);

void *zeroed(size_t count, size_t size);

/* Makes room for one item more, in an array that only this function has allocated. */
void *with_room(void *items, size_t count, size_t size);

/* The new, last item. */
#define APPEND(items, count)                                                                       \
    (*((items) = with_room(items, count, sizeof *(items)), &(items)[(count)++]))

/* A string to free. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *formatted_from(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

#endif
