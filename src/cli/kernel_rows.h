/* Finds the rows in a kernel's text, among titles, comments and brackets. */
#ifndef WPX_CLI_KERNEL_ROWS_H
#define WPX_CLI_KERNEL_ROWS_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/report.h"

#define BLANKS " \t\n"
#define DIGITS "0123456789"
#define FIELD_ENDS BLANKS ",;\""
#define WEIGHT_CHARACTERS DIGITS "+-./eE"

typedef struct kernel_row {
    char *text; /* weights and their separators, with neither at its end */
    int line;   /* from 1 */
} kernel_row;

typedef struct kernel_rows {
    const char *source; /* what messages call the text */
    kernel_row *items;
    int count;
    bool has_brackets;
    /* The last title, which could be a mistyped row. */
    struct {
        int line;
        int fields;
        int numbers;
    } title;
    /* Lines, or 0. A number in a title could have been meant to scale the weights. */
    struct {
        int first;
        int last;
    } titles_with_numbers;
} kernel_rows;

#define REFUSE_LINE(rows, line, format, ...)                                                       \
    REFUSE("%s, line %d: " format, (rows)->source, line, __VA_ARGS__)

/* How much of a field a message shows. */
static inline int quoted_length(size_t length) {
    return length < 40 ? (int)length : 40;
}

/* Cuts `text` up in place. The caller frees rows->items, after a failure too. */
bool find_kernel_rows(char *text, kernel_rows *rows);

#endif
