/* A kernel's weights, from text as people type it and as spreadsheets, NumPy, MATLAB and libvips
 * save it. */
#ifndef WPX_OPERATIONS_KERNEL_TEXT_H
#define WPX_OPERATIONS_KERNEL_TEXT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct kernel {
    double *weights; /* by rows */
    int32_t width;
    int32_t height;
    double offset; /* a libvips matrix's, to be added to each result; otherwise 0 */
} kernel;

/* These fill a zeroed kernel, whose weights the caller frees, after a failure too. A failure has
 * been reported with its line, under `source` or `path`. */
bool parse_kernel(const char *source, const char *text, kernel *result);
bool read_kernel_file(const char *path, kernel *result);

#endif
