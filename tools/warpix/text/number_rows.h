/* Text that is rows of numbers, as programs print them and spreadsheets save them. */
#ifndef WPX_TEXT_NUMBER_ROWS_H
#define WPX_TEXT_NUMBER_ROWS_H

#include "text/text.h"

#define WPX_MAX_ROW_NUMBERS 17 /* a time and a 4x4 */
#define WPX_ROW_RUN 3          /* So many numbers in succession make a line a row, and no title. */

typedef struct wpx_number_row {
    double numbers[WPX_MAX_ROW_NUMBERS]; /* the first of them; they need not be finite */
    int32_t count;                       /* of all */
    int32_t line;
} wpx_number_row;

typedef struct wpx_number_rows {
    wpx_number_row *items;
    int32_t count;
} wpx_number_rows;

/* `text` is from wpx_text_from_bytes, and is rewritten. Notes after a row's numbers, and a
 * label before a long row, are skipped. There may be no rows. Free `items`, after a
 * failure too. */
wpx_status wpx_parse_number_rows(char *text, wpx_number_rows *rows);

/* `what` completes "the row has 3 numbers, but ... has 4". */
wpx_status wpx_check_row_width(const wpx_number_row *row, int32_t width, const char *what);

#endif
