/* Launches and graphs. Each runs to its end before the program goes on, so one board serves all. */
#ifndef WPX_DOCTOR_RECORD_LAUNCHES_H
#define WPX_DOCTOR_RECORD_LAUNCHES_H

#include <sanitizer.h>

#include "doctor/trace/record.h"

void on_launch(Sanitizer_CallbackId id, const Sanitizer_LaunchData *data);
void on_graph(Sanitizer_CallbackId id, const void *data);

/* Returns false unless a graph is being launched. */
bool add_to_graph(record transfer);

#endif
