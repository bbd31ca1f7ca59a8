/* The larger parts of the page. Findings have the anchors "finding-1" and so on, steps "step-1". */
#ifndef WPX_DOCTOR_REPORT_HTML_H
#define WPX_DOCTOR_REPORT_HTML_H

#include <stdio.h>

#include "doctor/diagnosis.h"

void write_html_style(FILE *stream);
void write_html_buffers(FILE *stream, const diagnosis *found);
/* Needs at least one step. */
void write_html_timeline(FILE *stream, const diagnosis *found);

#endif
