/* Follows each thread into and out of CUDA's API, and records the calls that fail. */
#ifndef WPX_DOCTOR_RECORD_CALLS_H
#define WPX_DOCTOR_RECORD_CALLS_H

#include <sanitizer.h>

void on_api(const Sanitizer_CallbackData *data);

#endif
