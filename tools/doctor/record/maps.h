#ifndef WPX_DOCTOR_RECORD_MAPS_H
#define WPX_DOCTOR_RECORD_MAPS_H

#include "doctor/record/watch.h"

/* Waits for the launch, puts what it touched into its record, and wipes the marks. */
void collect_maps(watch *from, Sanitizer_StreamHandle stream, record *launch);

#endif
