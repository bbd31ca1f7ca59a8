/* The library's threads: one pool of workers, which all contexts share. */
#ifndef WPX_CPU_POOL_H
#define WPX_CPU_POOL_H

#include <stdint.h>

/* How many threads a context gets by default. */
int32_t wpx_default_threads(void);

/* How many of `wanted` threads can really work at once: at least 1. Cheap enough for every call. */
int32_t wpx_usable_threads(int32_t wanted);

/* Calls run(job, piece, worker) once for each piece in [0, pieces), on up to `threads` threads, the
 * caller among them. `worker` is below `threads`, and no two calls at once have the same. Each runs
 * in the default float mode. Returns when all are done. Allocates nothing once warm, and cannot
 * fail. */
void wpx_run_pieces(int32_t threads, int64_t pieces,
                    void (*run)(const void *job, int64_t piece, int32_t worker), const void *job);

#endif
