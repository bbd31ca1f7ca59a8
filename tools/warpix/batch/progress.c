#include "batch/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "console/report.h"
#include "console/stopwatch.h"

#define BAR_CELLS 24
#define REDRAW_MS 100

static void draw(progress *self) {
    size_t worked = self->outcomes[TASK_DONE];
    size_t finished = worked + self->outcomes[TASK_FAILED] + self->outcomes[TASK_SKIPPED];
    char bar[BAR_CELLS + 1] = {0};
    memset(bar, '#', finished * BAR_CELLS / self->total);
    self->drawn_ms = now_ms();
    char time_left[48] = "";
    if (worked > 0) {
        double ms_each = (self->drawn_ms - self->started_ms) / (double)worked;
        long seconds = (long)(ms_each * (double)(self->total - finished) / 1000 + 0.5);
        (void)snprintf(time_left, sizeof time_left, ", %ld:%02ld left", seconds / 60, seconds % 60);
    }
    char line[128];
    (void)snprintf(line, sizeof line, "[%-*s] %zu/%zu%s", BAR_CELLS, bar, finished, self->total,
                   time_left);
    show_status_line(line);
}

progress start_progress(size_t tasks, size_t failed_already) {
    progress self = {tasks + failed_already, .outcomes[TASK_FAILED] = failed_already,
                     .started_ms = now_ms(), .is_shown = tasks > 1 && isatty(STDERR_FILENO)};
    if (self.is_shown)
        draw(&self);
    return self;
}

void count_outcome(progress *self, task_outcome outcome) {
    flockfile(stderr);
    self->outcomes[outcome]++;
    if (self->is_shown && now_ms() - self->drawn_ms >= REDRAW_MS)
        draw(self);
    funlockfile(stderr);
}

bool finish_progress(const progress *self) {
    const size_t *outcomes = self->outcomes;
    show_status_line("");
    if (self->is_shown || outcomes[TASK_SKIPPED] > 0 ||
        (self->total > 1 && outcomes[TASK_FAILED] > 0))
        report("%zu of %zu done, %zu skipped, %zu failed, in %.1f s", outcomes[TASK_DONE],
               self->total, outcomes[TASK_SKIPPED], outcomes[TASK_FAILED],
               (now_ms() - self->started_ms) / 1000);
    return outcomes[TASK_FAILED] == 0;
}
