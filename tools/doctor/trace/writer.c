#include "doctor/trace/writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

static void write_line(trace_writer *writer, const char *line) {
    size_t length = strlen(line);
    struct iovec parts[] = {{(char *)line, length}, {"\n", 1}};
    /* Records after a lost one would be misread, so none follows it. */
    writer->failed = writer->failed || writev(writer->file, parts, 2) != (ssize_t)length + 1;
}

static const char *line_before(const trace_writer *writer, uint64_t distance) {
    return writer->recent[(writer->records - distance) % TRACE_WINDOW];
}

static void end_repeat(trace_writer *writer) {
    if (!writer->repeated)
        return;
    record repeat = {RECORD_REPEAT, .period = 1, .count = writer->repeated};
    while (!writer->fits[repeat.period])
        repeat.period++;
    char *line = format_record(&repeat);
    write_line(writer, line);
    free(line);
    writer->repeated = 0;
}

/* Whether `line` starts a repeat, or carries the pending one on. */
static bool repeats(trace_writer *writer, const char *line) {
    bool fits[TRACE_WINDOW + 1] = {false};
    bool any = false;
    for (uint64_t period = 1; period <= TRACE_WINDOW; period++) {
        const char *earlier = line_before(writer, period);
        fits[period] =
            (!writer->repeated || writer->fits[period]) && earlier && strcmp(earlier, line) == 0;
        any |= fits[period];
    }
    if (any) {
        memcpy(writer->fits, fits, sizeof fits);
        writer->repeated++;
    }
    return any;
}

void write_record(trace_writer *writer, const record *next) {
    char *line = format_record(next);
    if (!repeats(writer, line)) {
        end_repeat(writer);
        if (!repeats(writer, line))
            write_line(writer, line);
    }
    char **slot = &writer->recent[writer->records++ % TRACE_WINDOW];
    free(*slot);
    *slot = line;
}

void flush_writer(trace_writer *writer) {
    end_repeat(writer);
    for (size_t i = 0; i < TRACE_WINDOW; i++) {
        free(writer->recent[i]);
        writer->recent[i] = NULL;
    }
}
