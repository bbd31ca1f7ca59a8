/* Decides whether a kernel's commas part weights or mark decimals. */
#ifndef WPX_OPERATIONS_KERNEL_MARKS_H
#define WPX_OPERATIONS_KERNEL_MARKS_H

#include "operations/kernel_rows.h"

/* What parts a row's cells, besides blanks: ";", "," or "". Fails if the text can be read in two
 * ways. */
wpx_status choose_separator(const kernel_rows *rows, const char **separator);

#endif
