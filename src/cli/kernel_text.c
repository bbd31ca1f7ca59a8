/* Decides what commas mean, and turns rows into weights. */
#include "cli/kernel_text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/kernel_rows.h"
#include "cli/values.h"

#define DIGITS "0123456789"
#define MAX_TEXT_BYTES (16 << 20)
#define MAX_QUOTED 40 /* bytes of a field in a message */

/* What the whole text shows of its commas. A tight one, between digits, could be a decimal mark. */
typedef struct comma_evidence {
    bool semicolons;       /* between weights */
    bool quoted_commas;    /* "0,25" */
    bool points;           /* so no comma is a decimal mark */
    bool loose_commas;     /* 1, 2 or 1,-2 */
    bool chains;           /* 1,2,1 */
    bool blanks;           /* as the only thing between two weights */
    bool padded_pairs;     /* 1,05 or -0,5, which nobody writes for two weights */
    int pairs;             /* fields with a tight comma */
    int pairs_from_zero;   /* 0,25 */
    int pairs_like_groups; /* 1,000 */
    const char *first_pair;
    int first_pair_line;
} comma_evidence;

static void weigh_pair(comma_evidence *seen, const char *start, const char *comma, int line) {
    const char *whole = start + strspn(start, "+-");
    size_t decimals = strspn(comma + 1, DIGITS);
    if (seen->pairs++ == 0) {
        seen->first_pair = start;
        seen->first_pair_line = line;
    }
    seen->chains |= comma[1 + strspn(comma + 1, DIGITS "eE+-")] == ',' &&
                    strspn(comma + 2 + strspn(comma + 1, DIGITS "eE+-"), DIGITS "+-") > 0;
    seen->padded_pairs |= (comma[1] == '0' && decimals > 1) || (start[0] == '-' && whole[0] == '0');
    seen->pairs_from_zero += whole[0] == '0';
    seen->pairs_like_groups += whole[0] != '0' && decimals == 3 && tolower(comma[4]) != 'e';
}

static void weigh_row(comma_evidence *seen, const kernel_row *row) {
    const char *at = row->text + strspn(row->text, BLANKS ",;\"");
    bool has_quotes = strchr(row->text, '"');
    seen->points |= strchr(at, '.') != NULL;
    while (*at) {
        const char *field = at;
        at += strcspn(at, BLANKS ",;\"");
        size_t gap = strspn(at, BLANKS ",;\"");
        bool has_comma = strcspn(at, ",") < gap;
        if (gap == 1 && has_comma && isdigit((unsigned char)at[-1]) &&
            isdigit((unsigned char)at[1])) {
            weigh_pair(seen, field, at, row->line);
            seen->quoted_commas |= has_quotes && field > row->text && field[-1] == '"';
        } else if (at[gap] != '\0') {
            seen->semicolons |= strcspn(at, ";") < gap;
            seen->loose_commas |= has_comma;
            seen->blanks |= !has_comma;
        }
        at += gap;
    }
}

/* Each is the set of characters that part a row's cells. */
#define BY_SEMICOLONS ";"
#define BY_COMMAS ","
#define BY_BLANKS ""

/* NULL, after a message, if the text can be read in two ways. */
static const char *choose_separator(const kernel_rows *rows) {
    comma_evidence seen = {0};
    for (int i = 0; i < rows->count; i++)
        weigh_row(&seen, &rows->items[i]);
    bool could_be_decimal = seen.pairs > 0 && !seen.points && !seen.chains;
    bool could_be_thousands = seen.pairs > 0 && seen.pairs_like_groups == seen.pairs;
    const char *separator = BY_COMMAS;
    bool is_ambiguous = false;
    if (seen.semicolons) {
        separator = BY_SEMICOLONS;
        is_ambiguous = seen.pairs > 0 && seen.points;
    } else if (seen.quoted_commas) {
        is_ambiguous = could_be_thousands || seen.points;
    } else if (seen.blanks && seen.pairs > 0) {
        separator = BY_BLANKS;
        is_ambiguous = !could_be_decimal || could_be_thousands || seen.loose_commas;
    } else if (could_be_decimal) {
        is_ambiguous = seen.padded_pairs || (!rows->has_brackets && !seen.loose_commas &&
                                             seen.pairs_from_zero == seen.pairs);
    }
    if (!is_ambiguous)
        return separator;
    size_t length = strspn(seen.first_pair, DIGITS "+-.,eE/");
    (void)REFUSE_LINE(rows, seen.first_pair_line,
                      "the comma in '%.*s' can be read in two ways: write decimals with a point, "
                      "thousands with no mark, and a space after a comma between weights",
                      (int)(length < MAX_QUOTED ? length : MAX_QUOTED), seen.first_pair);
    return NULL;
}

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
    return isfinite(*weight);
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
           REFUSE_LINE(reader->rows, line,
                       "'%.*s' is not a weight: give a finite number, such as -2, 0.25 or 1/9, or "
                       "start a comment with '#'",
                       (int)(length < MAX_QUOTED ? length : MAX_QUOTED), start);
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
                "row on its own and use one separator",
                ';');
        has_hole = separators > 1;
    }
    return !has_hole || REFUSE_LINE(reader->rows, row->line, "a cell is empty: write %d in it", 0);
}

static bool read_rows(const kernel_rows *rows, kernel *result) {
    if (rows->count == 0)
        return REFUSE("%s has no weights: give rows of numbers, such as 1 2 1", rows->source);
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
    return result->width != rows->doubtful_width ||
           REFUSE_LINE(rows, rows->doubtful_line,
                       "this is a title or a mistyped row: give %d numbers, or start it with '#'",
                       result->width);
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
