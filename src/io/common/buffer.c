#include "io/common/buffer.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/error.h"

#define SPARE_BYTES 1024

uint8_t *wpx_extend(wpx_buffer *buffer, size_t size) {
    if (buffer->failed)
        return NULL;
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t capacity = buffer->size + buffer->size / 2 + size + SPARE_BYTES;
        uint8_t *grown = realloc(buffer->data, capacity);
        buffer->failed = !grown;
        if (!grown)
            return NULL;
        buffer->data = grown;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void wpx_append(wpx_buffer *buffer, const void *data, size_t size) {
    uint8_t *room = size ? wpx_extend(buffer, size) : NULL;
    if (room)
        memcpy(room, data, size);
}

void wpx_append_text(wpx_buffer *buffer, const char *text) {
    wpx_append(buffer, text, strlen(text));
}

void wpx_append_zeros(wpx_buffer *buffer, size_t size) {
    uint8_t *room = wpx_extend(buffer, size);
    if (room)
        memset(room, 0, size);
}

void wpx_append_number(wpx_buffer *buffer, uint64_t number, unsigned size, bool big_endian) {
    uint8_t *room = wpx_extend(buffer, size);
    if (room)
        wpx_put_number(room, number, size, big_endian);
}

/* The C library holds this one ready, so it needs no memory. */
static locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void wpx_append_format(wpx_buffer *buffer, const char *format, ...) {
    char text[256];
    locale_t plain = plain_locale();
    locale_t own = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uselocale(own);
    freelocale(plain);
    wpx_append_text(buffer, text);
}

double wpx_parse_decimal(const char *text, char **end) {
    locale_t plain = plain_locale();
    double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

wpx_status wpx_check_buffer(const wpx_buffer *buffer) {
    return buffer->failed ? WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for the metadata")
                          : WPX_OK;
}

void wpx_release_part(wpx_buffer *part, wpx_buffer *whole) {
    whole->failed |= part->failed;
    free(part->data);
    *part = (wpx_buffer){0};
}

wpx_bytes wpx_slice(wpx_bytes bytes, uint64_t offset, uint64_t size) {
    if (!bytes.data || offset > bytes.size || size > bytes.size - offset)
        return (wpx_bytes){0};
    return (wpx_bytes){bytes.data + offset, size};
}

wpx_bytes wpx_after(wpx_bytes bytes, const void *prefix, size_t size) {
    if (!bytes.data || bytes.size < size || memcmp(bytes.data, prefix, size) != 0)
        return (wpx_bytes){0};
    return (wpx_bytes){bytes.data + size, bytes.size - size};
}

bool wpx_contains(wpx_bytes bytes, const char *text) {
    return bytes.data && memmem(bytes.data, bytes.size, text, strlen(text));
}

bool wpx_copy_text_after(wpx_bytes bytes, const char *text, char *copy, size_t size) {
    const uint8_t *at = bytes.size ? memmem(bytes.data, bytes.size, text, strlen(text)) : NULL;
    if (!at)
        return false;
    at += strlen(text);
    size_t left = bytes.size - (size_t)(at - bytes.data);
    *(char *)mempcpy(copy, at, left < size ? left : size - 1) = '\0';
    return true;
}

bool wpx_list_holds(const char *list, const char *word, size_t size) {
    for (size_t length = 0; *list; list += length + 1) {
        length = strcspn(list, " ");
        if (length == size && memcmp(list, word, size) == 0)
            return true;
    }
    return false;
}

uint64_t wpx_number_at(wpx_bytes bytes, uint64_t offset, unsigned size, bool big_endian) {
    const uint8_t *at = wpx_slice(bytes, offset, size).data;
    uint64_t number = 0;
    for (unsigned i = 0; at && i < size; i++)
        number = number << 8 | at[big_endian ? i : size - 1 - i];
    return number;
}

void wpx_put_number(uint8_t *at, uint64_t number, unsigned size, bool big_endian) {
    for (unsigned i = 0; i < size; i++, number >>= 8)
        at[big_endian ? size - 1 - i : i] = (uint8_t)number;
}
