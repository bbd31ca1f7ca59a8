#include "console/stopwatch.h"

#include <time.h>

#include "console/report.h"

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

stopwatch start_stopwatch(bool verbose) {
    return (stopwatch){now_ms(), verbose};
}

void report_lap(stopwatch *watch, const char *stage, const char *detail) {
    if (watch->verbose)
        report("%-8s %9.2f ms%s%s", stage, now_ms() - watch->started_ms, detail[0] ? "  " : "",
               detail);
    watch->started_ms = now_ms();
}
