/* A few bytes of a trace can stand for millions of spans, so the work of examining it is rationed
 * by its length. Work is counted in steps of about ten nanoseconds, and not timed, so that a trace
 * always gives the same report. Each thread has its own account. */
#ifndef WPX_DOCTOR_EFFORT_H
#define WPX_DOCTOR_EFFORT_H

#include <stdbool.h>
#include <stdint.h>

/* Enough for a launch's line to pay for the longest maps that the recorder writes. */
#ifndef STEPS_PER_BYTE
#define STEPS_PER_BYTE 32768
#endif

void reset_effort(void);
void earn_effort(uint64_t trace_bytes);
void spend_effort(uint64_t steps);
uint64_t effort_spent(void);
bool is_out_of_effort(void);

#endif
