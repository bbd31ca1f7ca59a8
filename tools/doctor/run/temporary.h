#ifndef WPX_DOCTOR_RUN_TEMPORARY_H
#define WPX_DOCTOR_RUN_TEMPORARY_H

#include <stdio.h>

/* TMPDIR, or /tmp. */
const char *temporary_folder(void);

/* Like tmpfile, but it heeds TMPDIR, and no program inherits it. */
FILE *temporary_file(void);

#endif
