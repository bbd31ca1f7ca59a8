#include "doctor/report/markup.h"

#include <string.h>

void write_html_text(FILE *stream, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        switch (text[i]) {
        case '&':
            fputs("&amp;", stream);
            break;
        case '<':
            fputs("&lt;", stream);
            break;
        case '>':
            fputs("&gt;", stream);
            break;
        case '"':
            fputs("&quot;", stream);
            break;
        case '\'':
            fputs("&#39;", stream);
            break;
        default:
            fputc(text[i], stream);
        }
    }
}

void write_element(FILE *stream, const char *open, const char *text, const char *close) {
    if (!*text)
        return;
    fputs(open, stream);
    write_html_text(stream, text, strlen(text));
    fputs(close, stream);
}
