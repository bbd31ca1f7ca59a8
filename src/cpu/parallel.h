/* Shares an image's rows among threads. */
#ifndef WPX_CPU_PARALLEL_H
#define WPX_CPU_PARALLEL_H

#include <warpix/base.h>

/* How many of `threads` are worth waking for work of that cost, which is roughly the bytes that it
 * reads. At least 1. */
int32_t wpx_threads_worth(int32_t threads, int64_t cost);

/* Into how many bands to cut the rows. Each costs `warm_up_rows` more than its own. */
int32_t wpx_count_bands(int32_t threads, int32_t rows, int32_t warm_up_rows);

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

#endif
