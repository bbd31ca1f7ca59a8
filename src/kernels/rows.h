/* Walking images for work in which a pixel depends on no other. */
#ifndef WPX_KERNELS_ROWS_H
#define WPX_KERNELS_ROWS_H

#include "ops/plan.h"

/* Makes every pixel of a task, whose frames are one row high unless it is given bands. */
typedef void (*wpx_row_kernel)(const wpx_task *row);

/* Shares the task's rows among the context's threads. */
WPX_EXTERN wpx_status wpx_for_each_row(const wpx_task *task, wpx_row_kernel kernel);

/* The same in two parts, for a kernel that has work to do once for each thread's run of rows. */
WPX_EXTERN wpx_status wpx_for_each_band(const wpx_task *task, wpx_row_kernel kernel);
WPX_EXTERN void wpx_run_rows(const wpx_task *band, wpx_row_kernel kernel);

/* Where no frame has padding, makes each one long row, which has only one ragged end. */
WPX_EXTERN void wpx_join_rows(wpx_task *task);

/* Whether the results had better be stored past the CPU's caches. */
WPX_EXTERN bool wpx_suits_streaming(const wpx_task *task);

#endif
