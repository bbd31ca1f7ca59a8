#include "cpu/parallel.h"

#include <stdlib.h>

#include "base/error.h"
#include "cpu/memory.h"
#include "cpu/pool.h"

enum {
    /* About 12 microseconds of work. Waking a worker costs the caller half of that. */
    COST_WORTH_A_THREAD = 256 * 1024,
    BANDS_PER_THREAD = 4, /* evens out cores of unequal speed */
    BAND_PER_WARM_UP = 8
};

typedef struct banded_work {
    const wpx_row_work *work;
    int64_t bands;
    uint8_t *scratch;
    size_t scratch_stride;
} banded_work;

static void run_band(const void *job, int64_t band, int32_t worker) {
    const banded_work *banded = job;
    const wpx_row_work *work = banded->work;
    work->run(work->job, (int32_t)(work->rows * band / banded->bands),
              (int32_t)(work->rows * (band + 1) / banded->bands),
              banded->scratch + banded->scratch_stride * worker);
}

static int32_t bands_per_thread(int32_t rows, int32_t warm_up_rows) {
    if (!warm_up_rows)
        return BANDS_PER_THREAD;
    return WPX_MAX(WPX_MIN(rows / (BAND_PER_WARM_UP * warm_up_rows), BANDS_PER_THREAD), 1);
}

int32_t wpx_threads_worth(int32_t threads, int64_t cost) {
    return (int32_t)WPX_MAX(WPX_MIN(threads, cost / COST_WORTH_A_THREAD), 1);
}

int32_t wpx_count_bands(int32_t threads, int32_t rows, int32_t warm_up_rows) {
    return threads == 1 ? 1
                        : WPX_MIN(rows, threads * bands_per_thread(rows / threads, warm_up_rows));
}

wpx_status wpx_parallel_rows(int32_t threads, const wpx_row_work *work) {
    threads = wpx_usable_threads(
        wpx_threads_worth(WPX_MIN(threads, work->rows), work->rows * work->row_cost));
    size_t stride = (size_t)wpx_round_up((int64_t)work->scratch_bytes + 1, WPX_CACHE_LINE);
    uint8_t *scratch = aligned_alloc(WPX_CACHE_LINE, stride * threads);
    if (!scratch)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY,
                        "%s: no host memory for %zu bytes of scratch on each of %d threads: use "
                        "fewer threads or a narrower image",
                        work->operation, stride, threads);

    banded_work banded = {work, wpx_count_bands(threads, work->rows, 0), scratch, stride};
    wpx_run_pieces(threads, banded.bands, run_band, &banded);
    free(scratch);
    return WPX_OK;
}
