/* Reads a trace as a stream, with its repeats unfolded. */
#ifndef WPX_DOCTOR_TRACE_READER_H
#define WPX_DOCTOR_TRACE_READER_H

#include <stdio.h>

#include "doctor/trace/record.h"

/* The record lasts until this returns. Its text is UTF-8 without control characters. */
typedef void record_handler(void *state, const record *next);

/* Returns NULL, or a message to free. A last line that was cut short is ignored. */
char *read_trace(FILE *trace, record_handler *handle, void *state);

#endif
