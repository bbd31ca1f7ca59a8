/* What only an API call's parameters tell: pitches, stated directions, arguments and flags. */
#ifndef WPX_DOCTOR_RECORD_PARAMETERS_H
#define WPX_DOCTOR_RECORD_PARAMETERS_H

#include <sanitizer.h>

#include "doctor/record/this_call.h"

void read_parameters(api_call *call, const Sanitizer_CallbackData *data);
void record_success(const Sanitizer_CallbackData *data);
uint64_t gpu_architecture(void);

#endif
