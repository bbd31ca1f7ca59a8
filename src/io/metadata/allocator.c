#include "io/metadata/allocator.h"

#include <stdlib.h>

static _Thread_local bool has_failed;

void *wpx_watched_calloc(size_t size) {
    void *block = calloc(size, 1);
    has_failed |= !block;
    return block;
}

void *wpx_watched_realloc(void *block, size_t size) {
    void *grown = realloc(block, size);
    has_failed |= !grown && size;
    return grown;
}

void wpx_start_watching_memory(void) {
    has_failed = false;
}

bool wpx_lacked_memory(void) {
    return has_failed;
}
