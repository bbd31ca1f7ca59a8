/* From a trace to a diagnosis. */
#ifndef WPX_DOCTOR_RULES_EXAMINE_H
#define WPX_DOCTOR_RULES_EXAMINE_H

#include <stdio.h>

#include "doctor/diagnosis.h"

/* Returns NULL, or a message to free. Free the diagnosis in either case. */
char *examine_trace(FILE *trace, diagnosis *found);
void free_diagnosis(diagnosis *found);

#endif
