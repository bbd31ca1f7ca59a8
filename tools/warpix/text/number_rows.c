#include "text/number_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "text/cells.h"

#define BLANKS " \t\f\v\x1a["
#define WORD_ENDS BLANKS ";\""
#define LEAST_LABELLED_NUMBERS 7

typedef struct row_reader {
    wpx_number_rows *rows;
    int32_t capacity;
    int line;
    wpx_decimal_marks marks;
} row_reader;

/* Windows prints infinity as 1.#INF, and a spreadsheet's failed cell is #N/A or such as #DIV/0!. */
static bool is_in_value(wpx_span line, const char *hash) {
    size_t name = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return (name > 0 && hash > line.at && hash[-1] == '.') || strncmp(hash, "#N/A", 4) == 0 ||
           (name > 2 && wpx_is_among(hash[name + 1], "!?") &&
            wpx_is_among(hash[name + 2], ",;\t\"\n"));
}

static wpx_span without_comment(wpx_span line) {
    if (strncmp(line.at, "```", 3) == 0)
        return (wpx_span){line.at, line.at};
    for (const char *at = line.at; at < line.end; at++) {
        if ((*at == '#' && !is_in_value(line, at)) || *at == '%' || (*at == '/' && at[1] == '/'))
            return (wpx_span){line.at, at};
    }
    return line;
}

/* Steps over the "K = np.array(" before a bracketed matrix. */
static wpx_span without_assignment(wpx_span line) {
    const char *bracket = memchr(line.at, '[', wpx_length(line));
    if (bracket && bracket > line.at &&
        !wpx_is_among(line.at[strspn(line.at, BLANKS)], WPX_DIGITS "+-."))
        line.at = bracket;
    return line;
}

/* Commas are decimal marks where something else parts the numbers, and each follows a digit and
 * leads to one. */
static bool commas_part_numbers(wpx_span row) {
    bool is_quoted = false;
    int words = 0;
    for (const char *at = row.at; at < row.end; at++) {
        is_quoted ^= *at == '"';
        bool follows_digit = at > row.at && wpx_is_among(at[-1], WPX_DIGITS);
        if (*at == ',' && !is_quoted && !(follows_digit && wpx_is_among(at[1], WPX_DIGITS)))
            return true;
        words += !wpx_is_among(*at, WORD_ENDS) && (at == row.at || wpx_is_among(at[-1], WORD_ENDS));
    }
    return words < 2;
}

/* Takes the next word from `row`, and counts the commas and semicolons before it. */
static bool next_word(wpx_span *row, bool commas_part, wpx_span *word, int *separators) {
    for (*separators = 0; row->at < row->end; row->at++) {
        if (strncmp(row->at, "\"\"", 2) == 0)
            row->at++;
        else if (wpx_is_among(*row->at, ";,"))
            ++*separators;
        else if (!wpx_is_among(*row->at, BLANKS))
            break;
    }
    if (row->at == row->end)
        return false;
    const char *closing = *row->at == '"' ? memchr(row->at + 1, '"', wpx_length(*row) - 1) : NULL;
    if (closing) {
        *word = (wpx_span){row->at + 1 + strspn(row->at + 1, " "), closing};
        row->at = closing + 1;
        return true;
    }
    word->at = row->at++;
    while (row->at < row->end && !wpx_is_among(*row->at, BLANKS ";") &&
           !(commas_part && *row->at == ','))
        row->at++;
    word->end = row->at;
    return true;
}

/* Mostly words, unlike a row with a slip of the finger in it, or with a long note. */
static bool is_title(wpx_span row) {
    int words = 0;
    int numbers = 0;
    int run = 0;
    wpx_span word;
    for (int separators = 0; run < WPX_ROW_RUN && next_word(&row, true, &word, &separators);
         words++) {
        run = wpx_is_number(word) ? run + 1 : 0;
        numbers += run > 0;
    }
    return run < WPX_ROW_RUN && (numbers < 2 ? numbers < words : 3 * numbers <= words);
}

/* Words after a row's numbers. A unit is no note, since it changes what they mean. */
static bool starts_note(wpx_span word) {
    bool has_letter = isalpha((unsigned char)*word.at) || (unsigned char)*word.at > 127;
    wpx_word first;
    return has_letter && wpx_next_word(&word, &first) && wpx_metres_in(first.text) == 0;
}

/* The numbers of a row, without the note after them, whose commas part nothing. */
static wpx_span without_note(wpx_span row) {
    wpx_span rest = row;
    wpx_span word;
    int run = 0;
    for (int separators = 0; next_word(&rest, true, &word, &separators);) {
        if (run >= WPX_ROW_RUN && !wpx_is_number(word) && starts_note(word)) {
            for (row.end = word.at; wpx_is_among(row.end[-1], BLANKS ",;\"");)
                row.end--;
            row.end += *row.end == '"';
            break;
        }
        run = wpx_is_number(word) ? run + 1 : 0;
    }
    return row;
}

/* A picture's name or a date, before numbers that are too many for a matrix's row. */
static wpx_span without_label(wpx_span row) {
    wpx_span rest = row;
    wpx_span word;
    int separators = 0;
    if (!next_word(&rest, true, &word, &separators) || wpx_is_number(word) || *word.at == '#')
        return row;
    wpx_span numbers = {rest.at + strspn(rest.at, ",;"), row.end};
    int count = 0;
    while (next_word(&rest, true, &word, &separators))
        count++;
    return count >= LEAST_LABELLED_NUMBERS && numbers.at < numbers.end ? numbers : row;
}

static wpx_status append(row_reader *reader, const wpx_number_row *row) {
    wpx_number_rows *rows = reader->rows;
    if (rows->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 16;
        wpx_number_row *grown = realloc(rows->items, (size_t)reader->capacity * sizeof *grown);
        if (!grown)
            return WPX_FAIL_MEMORY();
        rows->items = grown;
    }
    rows->items[rows->count++] = *row;
    return WPX_OK;
}

static wpx_status read_row(row_reader *reader, wpx_span text) {
    if (reader->rows->count == 0 && is_title(text))
        return WPX_OK;
    text = without_label(without_note(text));
    bool commas_part = commas_part_numbers(text);
    wpx_number_row row = {.line = reader->line};
    wpx_span word;
    for (int separators = 0; next_word(&text, commas_part, &word, &separators); row.count++) {
        double number = 0;
        if (row.count > 0 && separators > 1)
            return WPX_FAIL_LINE(row.line, "the cell after number %d is empty: fill it", row.count);
        if (!wpx_parse_cell(word.at, wpx_length(word), &number))
            return WPX_FAIL_LINE(row.line,
                                 "'%s' is not a number: write one such as -0.25 or 1e-3, or start "
                                 "a comment with '#'",
                                 WPX_QUOTED(word));
        wpx_note_decimal_mark(&reader->marks, word, row.line);
        if (row.count < WPX_MAX_ROW_NUMBERS)
            row.numbers[row.count] = number;
    }
    return row.count > 0 ? append(reader, &row) : WPX_OK;
}

/* "1/16", "0.5 *" or "1000 x", but not the size "3 x 3". */
static bool holds_factor(wpx_span line) {
    const char *first = line.at + strspn(line.at, " \t(");
    for (const char *at = line.at; at < line.end && *at != '['; at++) {
        if (!wpx_is_among(*at, WPX_DIGITS))
            continue;
        const char *sign = at + 1 + strspn(at + 1, " \t.)");
        bool is_times = strncmp(sign, "\u00d7", strlen("\u00d7")) == 0;
        if (sign >= line.end || !(is_times || wpx_is_among(*sign, "*x/")))
            continue;
        const char *next = sign + (is_times ? strlen("\u00d7") : 1);
        next += strspn(next, *sign == '/' ? " \t." WPX_DIGITS : " \t.");
        bool ends = next >= line.end || *next == '[';
        if (*sign == '/' ? ends && first + strspn(first, " ." WPX_DIGITS) == sign
                         : ends || (*sign != 'x' && !wpx_is_among(*next, WPX_DIGITS "*")))
            return true;
    }
    return false;
}

/* A closing bracket ends a row too, as in [[1, 0], [0, 1]]. */
static wpx_status read_line(row_reader *reader, wpx_span line) {
    line = without_comment(line);
    if (reader->rows->count == 0 && holds_factor(line))
        return WPX_FAIL_LINE(reader->line,
                             "'%s' looks like a factor: multiply it into the numbers, or start a "
                             "title with '#'",
                             WPX_QUOTED(line));
    if (reader->rows->count == 0)
        line = without_assignment(line);
    for (const char *bracket; (bracket = memchr(line.at, ']', wpx_length(line)));
         line.at = bracket + 1 + (bracket[1] == ')'))
        WPX_TRY(read_row(reader, (wpx_span){line.at, bracket}));
    return read_row(reader, line);
}

wpx_status wpx_parse_number_rows(char *text, wpx_number_rows *rows) {
    wpx_make_plain(text);
    *rows = (wpx_number_rows){0};
    row_reader reader = {.rows = rows};
    for (const char *at = text; *at; at += *at == '\n') {
        wpx_span line = {at, strchrnul(at, '\n')};
        reader.line++;
        WPX_TRY(read_line(&reader, line));
        at = line.end;
    }
    return wpx_check_decimal_marks(&reader.marks);
}

wpx_status wpx_check_row_width(const wpx_number_row *row, int32_t width, const char *what) {
    if (row->count != width)
        return WPX_FAIL_LINE(row->line, "the row has %d number%s, but %s has %d", row->count,
                             row->count == 1 ? "" : "s", what, width);
    return WPX_OK;
}
