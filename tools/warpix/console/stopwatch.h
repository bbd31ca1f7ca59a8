/* The times that --verbose prints. */
#ifndef WPX_CONSOLE_STOPWATCH_H
#define WPX_CONSOLE_STOPWATCH_H

#include <stdbool.h>

typedef struct stopwatch {
    double started_ms;
    bool verbose;
} stopwatch;

double now_ms(void);

stopwatch start_stopwatch(bool verbose);

/* Prints the time since the start or the last lap, if verbose. `detail` may be "". */
void report_lap(stopwatch *watch, const char *stage, const char *detail);

#endif
