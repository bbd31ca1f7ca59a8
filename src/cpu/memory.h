#ifndef WPX_CPU_MEMORY_H
#define WPX_CPU_MEMORY_H

#include <stddef.h>

enum {
    WPX_CACHE_LINE = 64
};

/* Memory that starts on a cache line, for free() to release; NULL if there is none. */
void *wpx_host_alloc(size_t bytes);

#endif
