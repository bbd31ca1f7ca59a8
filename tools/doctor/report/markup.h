/* The only way by which text from the program enters the page. */
#ifndef WPX_DOCTOR_REPORT_MARKUP_H
#define WPX_DOCTOR_REPORT_MARKUP_H

#include <stddef.h>
#include <stdio.h>

void write_html_text(FILE *stream, const char *text, size_t length);

/* `text`, escaped, between two pieces of our own markup. Empty text writes nothing at all. */
void write_element(FILE *stream, const char *open, const char *text, const char *close);

#endif
