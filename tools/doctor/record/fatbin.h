#ifndef WPX_DOCTOR_RECORD_FATBIN_H
#define WPX_DOCTOR_RECORD_FATBIN_H

#include "doctor/trace/record.h"

/* Fills `built_for` with the architectures that a program or library holds GPU code for. */
void list_architectures(const char *path, record *to);

#endif
