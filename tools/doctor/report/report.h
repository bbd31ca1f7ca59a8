/* A diagnosis for people, for tools, and as a page. The caller checks the stream for errors. */
#ifndef WPX_DOCTOR_REPORT_REPORT_H
#define WPX_DOCTOR_REPORT_REPORT_H

#include <stdio.h>

#include "doctor/diagnosis.h"

void write_text_report(FILE *stream, const diagnosis *found);
void write_json_report(FILE *stream, const diagnosis *found);
void write_html_report(FILE *stream, const diagnosis *found);

#endif
