/* Finds the rows in a kernel's text, among titles, comments and brackets. */
#ifndef WPX_CLI_KERNEL_ROWS_H
#define WPX_CLI_KERNEL_ROWS_H

#include <stdbool.h>

#include "cli/report.h"

#define BLANKS " \t\n"

typedef struct kernel_row {
    char *text; /* weights and their separators, with neither at its end */
    int line;   /* from 1 */
} kernel_row;

typedef struct kernel_rows {
    const char *source; /* what messages call the text */
    kernel_row *items;
    int count;
    bool has_brackets;
    /* The last title, if half of it is numbers, such as "Kernel 1": it could be a mistyped row. */
    int doubtful_line;
    int doubtful_width;
} kernel_rows;

#define REFUSE_LINE(rows, line, format, ...)                                                       \
    REFUSE("%s, line %d: " format, (rows)->source, line, __VA_ARGS__)

/* Cuts `text` up in place. The caller frees rows->items, after a failure too. */
bool find_kernel_rows(char *text, kernel_rows *rows);

#endif
