/* Turns rows into weights. */
#include "cli/kernel_text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/kernel_marks.h"
#include "cli/values.h"

#define MAX_TEXT_BYTES (16 << 20)

/* A decimal number, with a point or a comma, or a fraction of two. */
static bool parse_weight(const char *field, size_t length, double *weight) {
    char text[128];
    if (length >= sizeof text)
        return false;
    memcpy(text, field, length);
    text[length] = '\0';
    for (char *comma = text; (comma = strchr(comma, ','));)
        *comma = '.';
    char *divisor_text = text;
    double divisor = 1;
    if (!number_value.parse(strsep(&divisor_text, "/"), weight) ||
        (divisor_text && !number_value.parse(divisor_text, &divisor)) || divisor == 0)
        return false;
    *weight /= divisor;
    return fabs(*weight) <= FLT_MAX;
}

static bool refuse_field(const kernel_rows *rows, int line, const char *field, size_t length) {
    return REFUSE_LINE(rows, line,
                       "'%.*s' is not a weight: give a number that a 32-bit float holds, such as "
                       "-2, 0.25 or 1/9, or start a comment with '# '",
                       quoted_length(length), field);
}

/* Comes first, since the blank after a stray word would be blamed on the commas. */
static bool check_for_words(const kernel_rows *rows, const kernel_row *row) {
    for (const char *at = row->text; *(at += strspn(at, FIELD_ENDS));) {
        size_t length = strcspn(at, FIELD_ENDS);
        if (strspn(at, WEIGHT_CHARACTERS) < length)
            return refuse_field(rows, row->line, at, length);
        at += length;
    }
    return true;
}

/* pandas writes "0,1,2" above a table whose columns have no names. */
static bool check_for_column_numbers(const kernel_rows *rows) {
    const kernel_row *first = &rows->items[0];
    if (rows->has_brackets || first->line == rows->items[rows->count - 1].line)
        return true;
    char *at = first->text + (first->text[0] == ',');
    int columns = 0;
    while (isdigit((unsigned char)*at) && strtol(at, &at, 10) == columns) {
        if (++columns >= 3 && *at == '\0')
            return REFUSE_LINE(rows, first->line,
                               "'%.*s' could be column numbers: save the table without a header "
                               "or an index, or write 0.0 for 0 if these are weights",
                               quoted_length(strlen(first->text)), first->text);
        at += *at == ',';
    }
    return true;
}

/* A title that has a row's width or holds a number is never dropped in silence. */
static bool check_title(const kernel_rows *rows, int32_t width) {
    bool is_like_row = rows->title.fields == width || rows->title.numbers == width;
    if (is_like_row && 2 * rows->title.numbers == rows->title.fields)
        return REFUSE_LINE(
            rows, rows->title.line,
            "this is a title or a mistyped row: give %d number%s, or start it with '# '", width,
            width == 1 ? "" : "s");
    int first = rows->titles_with_numbers.first;
    int last = rows->titles_with_numbers.last;
    if (first < last)
        report("%s, lines %d to %d: skipped as titles, so their numbers are not used", rows->source,
               first, last);
    else if (first)
        report("%s, line %d: skipped as a title, so its numbers are not used", rows->source, first);
    if (is_like_row && rows->title.line != last)
        report("%s, line %d: skipped as a title", rows->source, rows->title.line);
    return true;
}

typedef struct weight_reader {
    const kernel_rows *rows;
    const char *separator;
    double *next;
} weight_reader;

/* Reads the field at *at, and steps past it. Within quotes a comma parts nothing. */
static bool read_field(weight_reader *reader, int line, const char **at) {
    const char *start = *at;
    size_t length = strcspn(start, *reader->separator == ',' ? BLANKS ";," : BLANKS ";");
    *at = start + length;
    const char *closing = *start == '"' ? strchr(start + 1, '"') : NULL;
    if (closing) {
        start += 1 + strspn(start + 1, " ");
        for (length = (size_t)(closing - start); length > 0 && start[length - 1] == ' ';)
            length--;
        *at = closing + 1;
    }
    return parse_weight(start, length, reader->next++) ||
           refuse_field(reader->rows, line, start, length);
}

/* How many separators stand among the blanks at *at, which it steps past. */
static int skip_gap(const char **at, const char *separator) {
    int count = 0;
    for (; **at && (strchr(BLANKS ";", **at) || **at == *separator); ++*at)
        count += !strchr(BLANKS, **at);
    return count;
}

/* `margin` is how many empty cells start each row, as a spreadsheet's unused columns do. */
static bool read_row(weight_reader *reader, const kernel_row *row, int margin) {
    const char *at = row->text;
    int separators = skip_gap(&at, reader->separator);
    bool has_hole = separators != margin;
    while (*at && !has_hole) {
        if (!read_field(reader, row->line, &at))
            return false;
        separators = skip_gap(&at, reader->separator);
        if (*at && separators == 0 && *reader->separator == ';')
            return REFUSE_LINE(
                reader->rows, row->line,
                "both blanks and '%c' part the weights: with several lines, put each "
                "row on its own, use one separator, and write thousands with no space",
                ';');
        has_hole = separators > 1;
    }
    return !has_hole || REFUSE_LINE(reader->rows, row->line, "a cell is empty: write %d in it", 0);
}

static bool read_rows(const kernel_rows *rows, kernel *result) {
    if (rows->count == 0)
        return REFUSE("%s has no weights: give rows of numbers, such as 1 2 1", rows->source);
    for (int i = 0; i < rows->count; i++)
        if (!check_for_words(rows, &rows->items[i]))
            return false;
    if (!check_for_column_numbers(rows))
        return false;
    weight_reader reader = {rows, choose_separator(rows), result->weights};
    if (!reader.separator)
        return false;
    const char *first = rows->items[0].text;
    int margin = skip_gap(&first, reader.separator);
    for (int i = 0; i < rows->count; i++) {
        const double *start = reader.next;
        if (!read_row(&reader, &rows->items[i], margin))
            return false;
        int32_t width = (int32_t)(reader.next - start);
        if (i > 0 && width != result->width)
            return REFUSE_LINE(
                rows, rows->items[i].line,
                "row %d has %d weight%s, but row 1 has %d: make the rows equally long", i + 1,
                width, width == 1 ? "" : "s", result->width);
        result->width = width;
    }
    result->height = rows->count;
    return check_title(rows, result->width);
}

bool parse_kernel(const char *source, const char *text, kernel *result) {
    size_t size = strlen(text);
    if (size > MAX_TEXT_BYTES)
        return REFUSE("%s has %zu bytes: give a kernel of at most %d", source, size,
                      MAX_TEXT_BYTES);
    kernel_rows rows = {.source = source};
    char *copy = strdup(text);
    result->weights = malloc((size + 1) * sizeof *result->weights);
    bool ok = copy && result->weights ? find_kernel_rows(copy, &rows) && read_rows(&rows, result)
                                      : REFUSE("%s: out of memory", source);
    free(rows.items);
    free(copy);
    return ok;
}

static bool parse_stream(const char *path, FILE *stream, kernel *result) {
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', stream);
    bool ok = false;
    if (size < 0 && !feof(stream))
        report("%s: cannot read: %s", path, strerror(errno));
    else if (size > 0 && text[size - 1] == '\0')
        report("%s is not UTF-8 text: save the kernel as plain text or CSV, in UTF-8", path);
    else
        ok = parse_kernel(path, size > 0 ? text : "", result);
    free(text);
    return ok;
}

bool read_kernel_file(const char *path, kernel *result) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return REFUSE("%s: cannot read: %s", path, strerror(errno));
    bool ok = parse_stream(path, stream, result);
    (void)fclose(stream);
    return ok;
}
