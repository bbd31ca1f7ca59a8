/* Finds the rows in a kernel's text, among titles, comments and brackets. */
#ifndef WPX_OPERATIONS_KERNEL_ROWS_H
#define WPX_OPERATIONS_KERNEL_ROWS_H

#include "text/text.h"

#define BLANKS " \t\n"
#define FIELD_ENDS BLANKS ",;\""
#define WEIGHT_CHARACTERS WPX_DIGITS "+-./eE"

typedef struct kernel_row {
    char *text; /* weights and their separators, with neither at its end */
    int line;   /* from 1 */
    int tabs;   /* those at its end too */
} kernel_row;

typedef struct kernel_rows {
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

/* Cuts up `text`, which is from wpx_text_from_bytes. Free rows->items, after a failure too. */
wpx_status find_kernel_rows(char *text, kernel_rows *rows);

#endif
