/* libexif and Expat may go on without what they could not allocate, and so drop metadata. These
 * allocators remember a failure, for each thread, since neither library passes them an argument. */
#ifndef WPX_IO_METADATA_ALLOCATOR_H
#define WPX_IO_METADATA_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

void *wpx_watched_calloc(size_t size);
void *wpx_watched_realloc(void *block, size_t size);

void wpx_start_watching_memory(void);
bool wpx_lacked_memory(void);

#endif
