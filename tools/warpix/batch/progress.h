/* Counts finished tasks, and draws a bar of them if standard error is a terminal. */
#ifndef WPX_BATCH_PROGRESS_H
#define WPX_BATCH_PROGRESS_H

#include "batch/process.h"

typedef struct progress {
    size_t total;
    size_t outcomes[TASK_FAILED + 1];
    double started_ms;
    double drawn_ms;
    bool is_shown;
} progress;

progress start_progress(size_t tasks, size_t failed_already);

/* Any thread may call it. */
void count_outcome(progress *self, task_outcome outcome);

/* Removes the bar, and says how many were skipped or failed. Returns whether none failed. */
bool finish_progress(const progress *self);

#endif
