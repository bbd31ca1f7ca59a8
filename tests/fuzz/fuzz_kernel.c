/* Kernel text. */
#include <float.h>
#include <math.h>
#include <stdarg.h>

#include "checks.h"
#include "console/report.h"
#include "operations/kernel_text.h"

/* In place of the command's, which print. */
void report(const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    check_message(message);
}

bool succeeded(wpx_status status) {
    return accepted(status);
}

static void check_reads_as(const char *text, const kernel *expected) {
    kernel read = {0};
    CHECK(parse_kernel("again", text, &read));
    CHECK(read.width == expected->width && read.height == expected->height);
    CHECK(same_bytes(read.weights, expected->weights,
                     (size_t)read.width * (size_t)read.height * sizeof(double)));
    free(read.weights);
}

static void check_round_trip(const kernel *read) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    CHECK(stream);
    for (int32_t i = 0; i < read->width * read->height; i++) {
        CHECK(fabs(read->weights[i]) <= FLT_MAX);
        fprintf(stream, "%.16e%c", read->weights[i], (i + 1) % read->width ? ' ' : '\n');
    }
    CHECK(fclose(stream) == 0);
    check_reads_as(text, read);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    CHECK(text);
    kernel read = {0};
    if (parse_kernel("fuzz", text, &read)) {
        CHECK(read.width > 0 && read.height > 0 && (size_t)read.width * read.height <= size);
        check_round_trip(&read);
        check_reads_as((const char *)as_windows_saves((wpx_content){data, size}).data, &read);
    }
    free(read.weights);
    free(text);
    return 0;
}
