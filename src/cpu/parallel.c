#include "cpu/parallel.h"

#include <stdlib.h>

#include "base/error.h"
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

static int32_t useful_threads(int32_t threads, const wpx_row_work *work) {
    int64_t useful = work->rows / wpx_divide_up(COST_WORTH_A_THREAD, work->row_cost);
    return wpx_usable_threads((int32_t)WPX_MIN(threads, useful));
}

static int32_t bands_per_thread(int32_t rows, int32_t warm_up_rows) {
    if (!warm_up_rows)
        return BANDS_PER_THREAD;
    return WPX_MAX(WPX_MIN(rows / (BAND_PER_WARM_UP * warm_up_rows), BANDS_PER_THREAD), 1);
}

wpx_status wpx_parallel_rows(int32_t threads, const wpx_row_work *work) {
    return wpx_parallel_bands(threads, work, 0);
}

wpx_status wpx_parallel_bands(int32_t threads, const wpx_row_work *work, int32_t warm_up_rows) {
    threads = useful_threads(threads, work);
    size_t stride = (size_t)wpx_round_up((int64_t)work->scratch_bytes + 1, WPX_CACHE_LINE);
    uint8_t *scratch = aligned_alloc(WPX_CACHE_LINE, stride * threads);
    if (!scratch)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY,
                        "%s: no host memory for %zu bytes of scratch on each of %d threads: use "
                        "fewer threads or a narrower image",
                        work->operation, stride, threads);

    banded_work banded = {work, 1, scratch, stride};
    if (threads > 1)
        banded.bands =
            WPX_MIN(work->rows, threads * bands_per_thread(work->rows / threads, warm_up_rows));
    wpx_run_pieces(threads, banded.bands, run_band, &banded);
    free(scratch);
    return WPX_OK;
}
