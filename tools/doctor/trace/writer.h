/* Streams records to a file, with repeats folded. Each line is written at once, so a crash loses
 * only the count of a repeat. */
#ifndef WPX_DOCTOR_TRACE_WRITER_H
#define WPX_DOCTOR_TRACE_WRITER_H

#include "doctor/trace/record.h"

/* Start it as {.file = descriptor}. */
typedef struct trace_writer {
    int file;
    bool failed;
    char *recent[TRACE_WINDOW]; /* a ring of lines */
    uint64_t records;
    uint64_t repeated;           /* records not yet written, each like the one a period before */
    bool fits[TRACE_WINDOW + 1]; /* which periods they still fit */
} trace_writer;

void write_record(trace_writer *writer, const record *next);

/* Writes any repeat that is pending, and frees the ring. The writer can go on. */
void flush_writer(trace_writer *writer);

#endif
