#include "doctor/effort.h"

enum {
    ADVANCE_BYTES = 1024
};

static _Thread_local uint64_t bytes_read;
static _Thread_local uint64_t steps_spent;

void reset_effort(void) {
    bytes_read = steps_spent = 0;
}

void earn_effort(uint64_t trace_bytes) {
    bytes_read += trace_bytes;
}

void spend_effort(uint64_t steps) {
    steps_spent += steps;
}

uint64_t effort_spent(void) {
    return steps_spent;
}

bool is_out_of_effort(void) {
    return steps_spent / STEPS_PER_BYTE > ADVANCE_BYTES + bytes_read;
}
