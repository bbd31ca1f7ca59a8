#include "cpu/parallel.h"

#include <omp.h>
#include <stdlib.h>
#include <warpix/context.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/fork.h"

enum {
    COST_WORTH_A_THREAD = 256 * 1024,
    BANDS_PER_THREAD = 4, /* evens out cores of unequal speed */
    BAND_PER_WARM_UP = 8
};

int32_t wpx_default_threads(void) {
    return wpx_fork_depth() ? 1 : WPX_MIN(omp_get_max_threads(), WPX_MAX_THREADS);
}

static void run_band(const wpx_row_work *work, int32_t begin, int32_t end, void *scratch) {
    femode_t callers = wpx_use_default_float_mode();
    work->run(work->job, begin, end, scratch);
    fesetmode(&callers);
}

static int32_t useful_threads(int32_t threads, const wpx_row_work *work) {
    if (wpx_fork_depth())
        return 1;
    int64_t useful = work->rows / wpx_divide_up(COST_WORTH_A_THREAD, work->row_cost);
    if (threads == 1 || useful <= 1)
        return 1;
    /* More would gain nothing, and OpenMP exits if it cannot start a thread. */
    int32_t cores = omp_get_num_procs();
    return (int32_t)WPX_MIN(WPX_MIN(threads, cores), useful);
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

    if (threads == 1) {
        run_band(work, 0, work->rows, scratch);
    } else {
        int64_t bands =
            WPX_MIN(work->rows, threads * bands_per_thread(work->rows / threads, warm_up_rows));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int64_t band = 0; band < bands; band++)
            run_band(work, (int32_t)(work->rows * band / bands),
                     (int32_t)(work->rows * (band + 1) / bands),
                     scratch + stride * omp_get_thread_num());
    }
    free(scratch);
    return WPX_OK;
}
