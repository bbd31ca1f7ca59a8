#include "operations/kernel_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t,;\""
#define BRACKETS "[]{}"

/* "10%" and a spreadsheet's errors are faults, which must not pass for comments. */
static void blank_comment(char *line) {
    const char *first = line + strspn(line, " \t\"");
    for (char *at = line; *at; at++) {
        bool follows_blank = at == first || (at > line && strchr(BLANKS, at[-1]));
        bool marks_line = at == first && (*at == '%' || wpx_starts_with(at, "```"));
        if ((*at == '#' && follows_blank && !wpx_is_error_cell(at)) || marks_line ||
            wpx_starts_with(at, "//")) {
            char *start = at == first ? line : at;
            memset(start, ' ', strlen(start));
            return;
        }
    }
}

/* Blanks what code puts around the brackets: "k = np.array(" and ", dtype=float32)". */
static void blank_code(char *line) {
    size_t before = 0;
    while (isalnum((unsigned char)line[before]) ||
           (line[before] && strchr(" \t_.=(", line[before])))
        before++;
    bool is_code =
        isalpha((unsigned char)line[strspn(line, BLANKS)]) && strcspn(line, "=(") < before;
    if (is_code && (line[before] == '[' || line[before] == '{'))
        memset(line, ' ', before);

    char *closing = strrchr(line, ']');
    char *after = closing ? closing + 1 : line;
    after += strspn(after, " \t,");
    char *end = strchr(after, ')');
    if (end && (end == after || wpx_starts_with(after, "dtype=")))
        memset(after, ' ', (size_t)(end - after) + 1);
}

typedef struct field_tally {
    int fields;
    int numbers;
    int leading_numbers;
    int words;
} field_tally;

static field_tally tally_fields(const char *line) {
    field_tally tally = {0};
    while (*(line += strspn(line, SEPARATORS BRACKETS))) {
        size_t length = strcspn(line, SEPARATORS BRACKETS);
        char *end = NULL;
        (void)strtod(line, &end);
        bool has_digit = strcspn(line, WPX_DIGITS SEPARATORS BRACKETS) < length;
        /* "nan", "inf" and errors count, so that a row of them is refused rather than skipped. */
        bool is_number = end == line + length || wpx_is_error_cell(line) ||
                         (has_digit && strspn(line, WPX_DIGITS "+-./") >= length);
        tally.leading_numbers += is_number && tally.leading_numbers == tally.fields;
        tally.numbers += is_number;
        tally.words += !is_number && (!has_digit || isalpha((unsigned char)*line));
        tally.fields++;
        line += length;
    }
    return tally;
}

/* A first row with a slip in it must not vanish as a title. */
static bool is_title(const char *line, field_tally tally) {
    const char *opening = strpbrk(line, "[{");
    bool opens_row = opening && tally_fields(opening).leading_numbers > 1;
    return tally.words > 0 && 2 * tally.numbers <= tally.fields && tally.leading_numbers < 2 &&
           !opens_row;
}

/* Unlike the digits in a name such as x0. */
static bool holds_number(const char *line) {
    for (const char *at = line; *at; at++)
        if (isdigit((unsigned char)*at) &&
            (at == line || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')))
            return true;
    return false;
}

/* "1/16", but not the date "1/2/2024". */
static bool holds_fraction(const char *line) {
    const char *slash = strchr(line, '/');
    if (!slash || strchr(slash + 1, '/'))
        return false;
    const char *before = slash;
    while (before > line && strchr(BLANKS ".", before[-1]))
        before--;
    return before > line && isdigit((unsigned char)before[-1]) &&
           isdigit((unsigned char)slash[1 + strspn(slash + 1, BLANKS)]);
}

/* A product whose second factor is not on the line as a number: "0.25 *", but not "3 * 3". */
static bool holds_open_product(const char *line) {
    static const char *const signs[] = {"*", "\u00d7", "\u00b7", "\u22c5", "\\times", "\\cdot"};
    if (line[strspn(line, BLANKS "/")] == '*') /* a bullet, emphasis or a C comment */
        return false;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        for (const char *at = line; (at = strstr(at, signs[i]));) {
            at += strlen(signs[i]);
            if (!isdigit((unsigned char)at[strspn(at, BLANKS)]))
                return true;
        }
    /* The letter counts only after a leading decimal, since "Sobel 3 x" names an axis. */
    const char *number = line + strspn(line, BLANKS "(-");
    size_t length = strspn(number, WPX_DIGITS ".,");
    const char *sign = number + length + strspn(number + length, BLANKS ")");
    return strspn(number, WPX_DIGITS) < length && (*sign == 'x' || *sign == 'X') &&
           sign[1 + strspn(sign + 1, BLANKS ".[{")] == '\0';
}

static void skip_title(char *line, int number, field_tally tally, kernel_rows *rows) {
    rows->title.line = number;
    rows->title.fields = tally.fields;
    rows->title.numbers = tally.numbers;
    if (holds_number(line)) {
        if (!rows->titles_with_numbers.first)
            rows->titles_with_numbers.first = number;
        rows->titles_with_numbers.last = number;
    }
    memset(line, ' ', strlen(line));
}

/* Blanks everything but weights, separators and brackets. Counts the lines that have weights. */
static wpx_status blank_prose(char *text, kernel_rows *rows, int *lines_with_weights) {
    bool is_one_line = !strchr(text, '\n');
    for (int number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        blank_comment(line);
        blank_code(line);
        field_tally tally = tally_fields(line);
        bool is_first = *lines_with_weights == 0;
        bool skips = is_first && !is_one_line && is_title(line, tally);
        if ((is_first && holds_open_product(line)) || (skips && holds_fraction(line)))
            return WPX_FAIL_LINE(number,
                                 "'%s' looks like a factor for the weights: remove it, and scale "
                                 "each weight or add --normalize; or start a title with '# '",
                                 wpx_quote(line, strlen(line)).text);
        if (skips)
            skip_title(line, number, tally, rows);
        else if (tally.fields > 0)
            ++*lines_with_weights;
        if (text)
            text[-1] = '\n';
    }
    return WPX_OK;
}

static void add_row(kernel_rows *rows, char *start, char *end, int line) {
    int tabs = 0;
    for (const char *at = start; at < end; at++)
        tabs += *at == '\t';
    while (end > start && strchr(BLANKS ",;", end[-1]))
        end--;
    *end = '\0';
    if (start[strspn(start, SEPARATORS "\n")] != '\0')
        rows->items[rows->count++] = (kernel_row){start, line, tabs};
}

/* A bracket ends a row. So does a line, except within double brackets, where NumPy wraps rows. */
static wpx_status cut_rows(char *text, bool semicolon_ends_row, kernel_rows *rows) {
    int depth = 0;
    int deepest = 0;
    int line = 1;
    int row_line = 1;
    int opening_line = 1;
    char *start = text;
    for (char *at = text;; at++) {
        char mark = *at;
        bool opens = mark == '[' || mark == '{';
        bool closes = mark == ']' || mark == '}';
        line += mark == '\n';
        if (!opens && !closes && mark != '\0' && !(mark == '\n' && depth < 2) &&
            !(mark == ';' && semicolon_ends_row))
            continue;
        add_row(rows, start, at, row_line);
        if (opens && depth == 0)
            opening_line = line;
        if (opens && depth + 2 <= deepest)
            return WPX_FAIL_LINE(line, "'%c' starts a second matrix: give one", mark);
        depth += opens - closes;
        deepest = depth > deepest ? depth : deepest;
        if (depth < 0)
            return WPX_FAIL_LINE(line, "'%c' closes no bracket: remove it", mark);
        if (mark == '\0')
            return depth == 0
                       ? WPX_OK
                       : WPX_FAIL_LINE(opening_line, "a bracket is never closed: add '%c'", ']');
        rows->has_brackets |= opens;
        start = at + 1;
        row_line = line;
    }
}

wpx_status find_kernel_rows(char *text, kernel_rows *rows) {
    wpx_make_plain(text);
    int lines_with_weights = 0;
    WPX_TRY(blank_prose(text, rows, &lines_with_weights));
    /* A row takes a character, and all but the last another that ends it. */
    rows->items = malloc((strlen(text) / 2 + 1) * sizeof *rows->items);
    if (!rows->items)
        return WPX_FAIL_MEMORY();
    return cut_rows(text, lines_with_weights == 1, rows);
}
