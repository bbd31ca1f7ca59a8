/* Turns rows into weights. */
#include "cli/kernel_text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "cli/kernel_marks.h"
#include "cli/report.h"

typedef struct kernel_request {
    const char *source; /* what notices call the text */
    kernel *result;
} kernel_request;

/* A decimal number, or a fraction of two. */
static bool parse_weight(const char *field, size_t length, double *weight) {
    const char *slash = memchr(field, '/', length);
    size_t above = slash ? (size_t)(slash - field) : length;
    double divisor = 1;
    if (!wpx_parse_cell(field, above, weight) ||
        (slash && !wpx_parse_cell(slash + 1, length - above - 1, &divisor)) || !isnormal(divisor))
        return false;
    *weight /= divisor;
    return fabs(*weight) <= FLT_MAX;
}

static wpx_status refuse_field(int line, const char *field, size_t length) {
    return WPX_FAIL_LINE(line,
                         "'%s' is not a weight: give a number that a 32-bit float holds, such as "
                         "-2, 0.25 or 1/9, or start a comment with '# '",
                         wpx_quote(field, length).text);
}

/* Comes first, since the blank after a stray word would be blamed on the commas. */
static wpx_status check_for_words(const kernel_row *row) {
    for (const char *at = row->text; *(at += strspn(at, FIELD_ENDS));) {
        size_t length = strcspn(at, FIELD_ENDS);
        if (strspn(at, WEIGHT_CHARACTERS) < length)
            return refuse_field(row->line, at, length);
        at += length;
    }
    return WPX_OK;
}

/* pandas writes "0,1,2" above a table whose columns have no names. */
static wpx_status check_for_column_numbers(const kernel_rows *rows) {
    const kernel_row *first = &rows->items[0];
    if (rows->has_brackets || first->line == rows->items[rows->count - 1].line)
        return WPX_OK;
    char *at = first->text + (first->text[0] == ',');
    int columns = 0;
    while (isdigit((unsigned char)*at) && strtol(at, &at, 10) == columns) {
        if (++columns >= 3 && *at == '\0')
            return WPX_FAIL_LINE(first->line,
                                 "'%s' could be column numbers: save the table without a header "
                                 "or an index, or write 0.0 for 0 if these are weights",
                                 wpx_quote(first->text, strlen(first->text)).text);
        at += *at == ',';
    }
    return WPX_OK;
}

/* A title that has a row's width or holds a number is never dropped in silence. */
static wpx_status check_title(const char *source, const kernel_rows *rows, int32_t width) {
    bool is_like_row = rows->title.fields == width || rows->title.numbers == width;
    if (is_like_row && 2 * rows->title.numbers == rows->title.fields)
        return WPX_FAIL_LINE(
            rows->title.line,
            "this is a title or a mistyped row: give %d number%s, or start it with '# '", width,
            width == 1 ? "" : "s");
    int first = rows->titles_with_numbers.first;
    int last = rows->titles_with_numbers.last;
    if (first < last)
        report("%s: lines %d to %d: skipped as titles, so their numbers are not used", source,
               first, last);
    else if (first)
        report("%s: line %d: skipped as a title, so its numbers are not used", source, first);
    if (is_like_row && rows->title.line != last)
        report("%s: line %d: skipped as a title", source, rows->title.line);
    return WPX_OK;
}

typedef struct weight_reader {
    const char *separator;
    double *next;
} weight_reader;

/* Reads the field at *at, and steps past it. Within quotes a comma parts nothing. */
static wpx_status read_field(weight_reader *reader, int line, const char **at) {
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
    return parse_weight(start, length, reader->next++) ? WPX_OK : refuse_field(line, start, length);
}

/* How many separators stand among the blanks at *at, which it steps past. */
static int skip_gap(const char **at, const char *separator) {
    int count = 0;
    for (; **at && (strchr(BLANKS ";", **at) || **at == *separator); ++*at)
        count += !strchr(BLANKS, **at);
    return count;
}

/* `margin` is how many empty cells start each row, as a spreadsheet's unused columns do. */
static wpx_status read_row(weight_reader *reader, const kernel_row *row, int margin) {
    const char *at = row->text;
    int separators = skip_gap(&at, reader->separator);
    bool has_hole = separators != margin;
    while (*at && !has_hole) {
        WPX_TRY(read_field(reader, row->line, &at));
        separators = skip_gap(&at, reader->separator);
        if (*at && separators == 0 && *reader->separator == ';')
            return WPX_FAIL_LINE(
                row->line,
                "both blanks and '%c' part the weights: with several lines, put each "
                "row on its own, use one separator, and write thousands with no space",
                ';');
        has_hole = separators > 1;
    }
    return has_hole ? WPX_FAIL_LINE(row->line, "a cell is empty: write %d in it", 0) : WPX_OK;
}

static wpx_status read_rows(const char *source, const kernel_rows *rows, kernel *result) {
    if (rows->count == 0)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "there are no weights: give rows of numbers, such as 1 2 1");
    for (int i = 0; i < rows->count; i++)
        WPX_TRY(check_for_words(&rows->items[i]));
    WPX_TRY(check_for_column_numbers(rows));
    weight_reader reader = {.next = result->weights};
    WPX_TRY(choose_separator(rows, &reader.separator));
    const char *first = rows->items[0].text;
    int margin = skip_gap(&first, reader.separator);
    for (int i = 0; i < rows->count; i++) {
        const double *start = reader.next;
        WPX_TRY(read_row(&reader, &rows->items[i], margin));
        int32_t width = (int32_t)(reader.next - start);
        if (i > 0 && width != result->width)
            return WPX_FAIL_LINE(
                rows->items[i].line,
                "row %d has %d weight%s, but row 1 has %d: make the rows equally long", i + 1,
                width, width == 1 ? "" : "s", result->width);
        result->width = width;
    }
    result->height = rows->count;
    return check_title(source, rows, result->width);
}

static wpx_status parse_bytes(wpx_bytes bytes, void *request) {
    const kernel_request *asked = request;
    char *text = NULL;
    WPX_TRY(wpx_text_from_bytes(bytes, &text));
    kernel_rows rows = {0};
    asked->result->weights = malloc(bytes.size * sizeof(double));
    wpx_status status = asked->result->weights ? find_kernel_rows(text, &rows) : WPX_FAIL_MEMORY();
    if (status == WPX_OK)
        status = read_rows(asked->source, &rows, asked->result);
    free(rows.items);
    free(text);
    return status;
}

bool parse_kernel(const char *source, const char *text, kernel *result) {
    wpx_bytes bytes = {(const uint8_t *)text, strlen(text)};
    return succeeded(
        wpx_name_failure(parse_bytes(bytes, &(kernel_request){source, result}), source));
}

bool read_kernel_file(const char *path, kernel *result) {
    return succeeded(wpx_parse_file(path, parse_bytes, &(kernel_request){path, result}));
}
