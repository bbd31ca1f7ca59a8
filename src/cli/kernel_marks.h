/* Decides whether a kernel's commas part weights or mark decimals. */
#ifndef WPX_CLI_KERNEL_MARKS_H
#define WPX_CLI_KERNEL_MARKS_H

#include "cli/kernel_rows.h"

/* What parts a row's cells, besides blanks: ";", "," or "". NULL, after a message, if the text can
 * be read in two ways. */
const char *choose_separator(const kernel_rows *rows);

#endif
