/* Shares an image's rows among threads. */
#ifndef WPX_CPU_PARALLEL_H
#define WPX_CPU_PARALLEL_H

#include <warpix/base.h>

enum {
    WPX_CACHE_LINE = 64
};

typedef struct wpx_row_work {
    const char *operation;
    /* Makes rows [begin, end). `scratch` is the thread's own, and starts on a cache line. */
    void (*run)(const void *job, int32_t begin, int32_t end, void *scratch);
    const void *job;
    int32_t rows;
    int64_t row_cost; /* roughly, bytes that a row reads: small jobs wake no threads */
    size_t scratch_bytes;
} wpx_row_work;

/* Fails only for want of scratch, before any row is made. */
wpx_status wpx_parallel_rows(int32_t threads, const wpx_row_work *work);

/* The same, where each call of `run` costs `warm_up_rows` more than its own: it makes fewer. */
wpx_status wpx_parallel_bands(int32_t threads, const wpx_row_work *work, int32_t warm_up_rows);

#endif
