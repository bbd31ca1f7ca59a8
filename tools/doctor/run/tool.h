#ifndef WPX_DOCTOR_RUN_TOOL_H
#define WPX_DOCTOR_RUN_TOOL_H

#include <stdio.h>

/* Runs a program from PATH, with no shell, on the file `input`, which it closes. Returns the
 * output from its start, or NULL if the program is missing or fails. */
FILE *filter_through(char *const *arguments, FILE *input);

#endif
