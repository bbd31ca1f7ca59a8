#ifndef WPX_DOCTOR_RUN_ASSEMBLE_H
#define WPX_DOCTOR_RUN_ASSEMBLE_H

#include <stdbool.h>
#include <stdio.h>

/* Joins the files that the recorder left in `folder` into one trace, with names in place of
 * addresses. `wait_status` is the program's. If it returns false, errno says why. */
bool assemble_trace(const char *folder, char *const *command, int wait_status, FILE *trace);

#endif
