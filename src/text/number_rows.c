#include "text/number_rows.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v\x1a["
#define WORD_ENDS BLANKS ";\""

typedef struct span {
    const char *at;
    const char *end;
} span;

typedef struct row_reader {
    wpx_number_rows *rows;
    int32_t capacity;
    int line;
    /* What the text has shown of its decimal marks. */
    bool has_points;
    bool has_sure_comma; /* one that cannot be a mark of thousands */
    span first_comma;
    int first_comma_line;
} row_reader;

static bool is_among(char character, const char *set) {
    return character != '\0' && strchr(set, character);
}

static size_t length_of(span text) {
    return (size_t)(text.end - text.at);
}

/* Windows prints infinity as 1.#INF, and a spreadsheet's failed cell is #N/A or such as #DIV/0!. */
static bool is_in_value(span line, const char *hash) {
    size_t name = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return (name > 0 && hash > line.at && hash[-1] == '.') || strncmp(hash, "#N/A", 4) == 0 ||
           (name > 2 && is_among(hash[name + 1], "!?") && is_among(hash[name + 2], ",;\t\"\n"));
}

static span without_comment(span line) {
    if (strncmp(line.at, "```", 3) == 0)
        return (span){line.at, line.at};
    for (const char *at = line.at; at < line.end; at++) {
        if ((*at == '#' && !is_in_value(line, at)) || *at == '%' || (*at == '/' && at[1] == '/'))
            return (span){line.at, at};
    }
    return line;
}

/* Steps over the "K = np.array(" before a bracketed matrix. */
static span without_assignment(span line) {
    const char *bracket = memchr(line.at, '[', length_of(line));
    if (bracket && bracket > line.at &&
        !is_among(line.at[strspn(line.at, BLANKS)], WPX_DIGITS "+-."))
        line.at = bracket;
    return line;
}

/* Commas are decimal marks where something else parts the numbers, and each follows a digit and
 * leads to one. */
static bool commas_part_numbers(span row) {
    bool is_quoted = false;
    int words = 0;
    for (const char *at = row.at; at < row.end; at++) {
        is_quoted ^= *at == '"';
        bool follows_digit = at > row.at && is_among(at[-1], WPX_DIGITS);
        if (*at == ',' && !is_quoted && !(follows_digit && is_among(at[1], WPX_DIGITS)))
            return true;
        words += !is_among(*at, WORD_ENDS) && (at == row.at || is_among(at[-1], WORD_ENDS));
    }
    return words < 2;
}

/* Takes the next word from `row`, and counts the commas and semicolons before it. */
static bool next_word(span *row, bool commas_part, span *word, int *separators) {
    for (*separators = 0; row->at < row->end; row->at++) {
        if (strncmp(row->at, "\"\"", 2) == 0)
            row->at++;
        else if (is_among(*row->at, ";,"))
            ++*separators;
        else if (!is_among(*row->at, BLANKS))
            break;
    }
    if (row->at == row->end)
        return false;
    const char *closing = *row->at == '"' ? memchr(row->at + 1, '"', length_of(*row) - 1) : NULL;
    if (closing) {
        *word = (span){row->at + 1 + strspn(row->at + 1, " "), closing};
        row->at = closing + 1;
        return true;
    }
    word->at = row->at++;
    while (row->at < row->end && !is_among(*row->at, BLANKS ";") &&
           !(commas_part && *row->at == ','))
        row->at++;
    word->end = row->at;
    return true;
}

static void note_decimal_mark(row_reader *reader, span word) {
    reader->has_points |= memchr(word.at, '.', length_of(word)) != NULL;
    const char *comma = memchr(word.at, ',', length_of(word));
    if (!comma)
        return;
    if (!reader->first_comma.at) {
        reader->first_comma = word;
        reader->first_comma_line = reader->line;
    }
    const char *whole = word.at + is_among(*word.at, "+-");
    reader->has_sure_comma |= *whole == '0' || comma - whole > 3 || word.end - comma != 4;
}

/* Mostly words, unlike a row with a slip of the finger in it. */
static bool is_title(span row) {
    int words = 0;
    int numbers = 0;
    span word;
    double number = 0;
    for (int separators = 0; next_word(&row, true, &word, &separators); words++)
        numbers += wpx_parse_cell(word.at, length_of(word), &number);
    return numbers < 2 ? numbers < words : 3 * numbers <= words;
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

static wpx_status read_row(row_reader *reader, span text) {
    if (reader->rows->count == 0 && is_title(text))
        return WPX_OK;
    bool commas_part = commas_part_numbers(text);
    wpx_number_row row = {.line = reader->line};
    span word;
    for (int separators = 0; next_word(&text, commas_part, &word, &separators); row.count++) {
        double number = 0;
        if (row.count > 0 && separators > 1)
            return WPX_FAIL_LINE(row.line, "the cell after number %d is empty: fill it", row.count);
        if (!wpx_parse_cell(word.at, length_of(word), &number))
            return WPX_FAIL_LINE(row.line,
                                 "'%s' is not a number: write one such as -0.25 or 1e-3, or start "
                                 "a comment with '#'",
                                 wpx_quote(word.at, length_of(word)).text);
        note_decimal_mark(reader, word);
        if (row.count < WPX_MAX_ROW_NUMBERS)
            row.numbers[row.count] = number;
    }
    return row.count > 0 ? append(reader, &row) : WPX_OK;
}

/* "1/16", "0.5 *" or "1000 x", but not the size "3 x 3". */
static bool holds_factor(span line) {
    const char *first = line.at + strspn(line.at, " \t(");
    for (const char *at = line.at; at < line.end && *at != '['; at++) {
        if (!is_among(*at, WPX_DIGITS))
            continue;
        const char *sign = at + 1 + strspn(at + 1, " \t.)");
        bool is_times = strncmp(sign, "\u00d7", strlen("\u00d7")) == 0;
        if (sign >= line.end || !(is_times || is_among(*sign, "*x/")))
            continue;
        const char *next = sign + (is_times ? strlen("\u00d7") : 1);
        next += strspn(next, *sign == '/' ? " \t." WPX_DIGITS : " \t.");
        bool ends = next >= line.end || *next == '[';
        if (*sign == '/' ? ends && first + strspn(first, " ." WPX_DIGITS) == sign
                         : ends || (*sign != 'x' && !is_among(*next, WPX_DIGITS "*")))
            return true;
    }
    return false;
}

/* A closing bracket ends a row too, as in [[1, 0], [0, 1]]. */
static wpx_status read_line(row_reader *reader, span line) {
    line = without_comment(line);
    if (reader->rows->count == 0 && holds_factor(line))
        return WPX_FAIL_LINE(reader->line,
                             "'%s' looks like a factor: multiply it into the numbers, or start a "
                             "title with '#'",
                             wpx_quote(line.at, length_of(line)).text);
    if (reader->rows->count == 0)
        line = without_assignment(line);
    for (const char *bracket; (bracket = memchr(line.at, ']', length_of(line)));
         line.at = bracket + 1 + (bracket[1] == ')'))
        WPX_TRY(read_row(reader, (span){line.at, bracket}));
    return read_row(reader, line);
}

wpx_status wpx_parse_number_rows(char *text, wpx_number_rows *rows) {
    wpx_make_plain(text);
    *rows = (wpx_number_rows){0};
    row_reader reader = {.rows = rows};
    for (const char *at = text; *at; at += *at == '\n') {
        span line = {at, strchrnul(at, '\n')};
        if (rows->count == 0)
            rows->heading_bytes = (size_t)(at - text);
        reader.line++;
        WPX_TRY(read_line(&reader, line));
        at = line.end;
    }
    if (reader.first_comma.at && (reader.has_points || !reader.has_sure_comma))
        return WPX_FAIL_LINE(reader.first_comma_line,
                             "the comma in '%s' can be read in two ways: write decimals with a "
                             "point, and thousands with no mark",
                             wpx_quote(reader.first_comma.at, length_of(reader.first_comma)).text);
    return WPX_OK;
}
