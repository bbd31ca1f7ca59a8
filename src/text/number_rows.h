/* Text that is rows of numbers, as programs print them and spreadsheets save them. */
#ifndef WPX_TEXT_NUMBER_ROWS_H
#define WPX_TEXT_NUMBER_ROWS_H

#include "text/text.h"

#define WPX_MAX_ROW_NUMBERS 8

typedef struct wpx_number_row {
    double numbers[WPX_MAX_ROW_NUMBERS]; /* the first of them; they need not be finite */
    int32_t count;                       /* of all */
    int32_t line;
} wpx_number_row;

typedef struct wpx_number_rows {
    wpx_number_row *items;
    int32_t count;
    size_t heading_bytes; /* the comments and titles above the first row */
} wpx_number_rows;

/* `text` is from wpx_text_from_bytes, and is rewritten. There may be no rows. Free `items`, after a
 * failure too. */
wpx_status wpx_parse_number_rows(char *text, wpx_number_rows *rows);

#endif
