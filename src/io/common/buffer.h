/* Bytes that grow. A buffer remembers that memory ran out, and ignores what is appended after
 * that, so its user checks once, at the end. */
#ifndef WPX_IO_COMMON_BUFFER_H
#define WPX_IO_COMMON_BUFFER_H

#include <string.h>

#include "io/common/stream.h"

typedef struct wpx_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} wpx_buffer;

/* Adds `size` bytes for the caller to fill. Gives NULL if the buffer has failed. */
uint8_t *wpx_extend(wpx_buffer *buffer, size_t size);

void wpx_append(wpx_buffer *buffer, const void *data, size_t size);
void wpx_append_text(wpx_buffer *buffer, const char *text);
void wpx_append_zeros(wpx_buffer *buffer, size_t size);
void wpx_append_number(wpx_buffer *buffer, uint64_t number, unsigned size, bool big_endian);

/* For up to 255 bytes. The decimal point is '.' in every locale. */
void wpx_append_format(wpx_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

wpx_status wpx_check_buffer(const wpx_buffer *buffer);

/* Frees `part`, a helper in the making of `whole`, which takes over its failure. */
void wpx_release_part(wpx_buffer *part, wpx_buffer *whole);

static inline wpx_bytes wpx_bytes_of(const wpx_buffer *buffer) {
    return buffer->failed ? (wpx_bytes){0} : (wpx_bytes){buffer->data, buffer->size};
}

static inline wpx_bytes wpx_text_bytes(const char *text) {
    return (wpx_bytes){(const uint8_t *)text, strlen(text)};
}

/* The `size` bytes at `offset`. Their data is NULL unless they are all there. */
wpx_bytes wpx_slice(wpx_bytes bytes, uint64_t offset, uint64_t size);

/* What follows `prefix`. Its data is NULL if the bytes start otherwise. */
wpx_bytes wpx_after(wpx_bytes bytes, const void *prefix, size_t size);

bool wpx_contains(wpx_bytes bytes, const char *text);

/* Copies what follows the first `text`, as far as it fits, and ends it with a NUL. */
bool wpx_copy_text_after(wpx_bytes bytes, const char *text, char *copy, size_t size);

/* Whether `word` is in a list that has a space after each word. */
bool wpx_list_holds(const char *list, const char *word, size_t size);

/* Gives 0 outside the bytes. */
uint64_t wpx_number_at(wpx_bytes bytes, uint64_t offset, unsigned size, bool big_endian);
void wpx_put_number(uint8_t *at, uint64_t number, unsigned size, bool big_endian);

/* strtod with '.' as the decimal point in every locale. */
double wpx_parse_decimal(const char *text, char **end);

#endif
