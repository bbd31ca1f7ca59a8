#include "operations/kernel_marks.h"

#include <ctype.h>
#include <string.h>

/* The fields that have one kind of mark between their digits. */
typedef struct marked_fields {
    int count;
    int like_thousands; /* 1,000 or 1.000 */
    const char *first;
    int first_line;
} marked_fields;

/* What the whole text shows of its marks. */
typedef struct mark_evidence {
    int fields;
    marked_fields points;
    marked_fields pairs;  /* 1,5: a comma between digits could be a decimal mark */
    marked_fields quoted; /* "1,5" */
    int pairs_from_zero;  /* 0,25 */
    bool padded_pairs;    /* 1,05 or -0,5, which nobody writes for two weights */
    bool chains;          /* 1,2,1 */
    bool loose_commas;    /* 1, 2 or 1,-2 */
    bool semicolons;      /* between weights */
    bool blanks;          /* as the only thing between two weights */
} mark_evidence;

static void count_mark(marked_fields *seen, const char *field, const char *mark, int line) {
    if (seen->count++ == 0) {
        seen->first = field;
        seen->first_line = line;
    }
    const char *whole = field + strspn(field, "+-");
    seen->like_thousands += whole < mark && mark - whole <= 3 && *whole != '0' &&
                            strspn(mark + 1, WPX_DIGITS) == 3 &&
                            tolower((unsigned char)mark[4]) != 'e';
}

static bool could_be_thousands(const marked_fields *seen) {
    return seen->count > 0 && seen->like_thousands == seen->count;
}

static void weigh_pair(mark_evidence *seen, const char *field, const char *comma, int line) {
    const char *whole = field + strspn(field, "+-");
    const char *end = comma + 1 + strspn(comma + 1, WPX_DIGITS "eE+-");
    count_mark(&seen->pairs, field, comma, line);
    seen->chains |= *end == ',' && strspn(end + 1, WPX_DIGITS "+-") > 0;
    seen->padded_pairs |= (comma[1] == '0' && isdigit((unsigned char)comma[2])) ||
                          (field[0] == '-' && whole[0] == '0');
    seen->pairs_from_zero += whole[0] == '0';
}

static void weigh_row(mark_evidence *seen, const kernel_row *row) {
    const char *at = row->text + strspn(row->text, FIELD_ENDS);
    while (*at) {
        const char *field = at;
        at += strcspn(at, FIELD_ENDS);
        seen->fields++;
        const char *point = memchr(field, '.', (size_t)(at - field));
        if (point)
            count_mark(&seen->points, field, point, row->line);
        size_t gap = strspn(at, FIELD_ENDS);
        bool has_comma = memchr(at, ',', gap) != NULL;
        if (gap == 1 && has_comma && isdigit((unsigned char)at[-1]) &&
            isdigit((unsigned char)at[1])) {
            weigh_pair(seen, field, at, row->line);
            if (field > row->text && field[-1] == '"')
                count_mark(&seen->quoted, field, at, row->line);
        } else if (at[gap] != '\0') {
            seen->semicolons |= memchr(at, ';', gap) != NULL;
            seen->loose_commas |= has_comma;
            seen->blanks |= !has_comma;
        }
        at += gap;
    }
}

static wpx_status refuse_mark(const marked_fields *seen, const char *mark, const char *remedy) {
    return WPX_FAIL_LINE(seen->first_line, "the %s in '%s' can be read in two ways: %s", mark,
                         wpx_quote(seen->first, strspn(seen->first, WEIGHT_CHARACTERS ",")).text,
                         remedy);
}

static wpx_status refuse_comma(const marked_fields *seen) {
    return refuse_mark(seen, "comma",
                       "write decimals with a point, thousands with no mark, and a space after a "
                       "comma between weights");
}

wpx_status choose_separator(const kernel_rows *rows, const char **separator) {
    mark_evidence seen = {0};
    for (int i = 0; i < rows->count; i++)
        weigh_row(&seen, &rows->items[i]);
    bool has_pairs = seen.pairs.count > 0;
    bool has_points = seen.points.count > 0;
    bool could_be_decimal = has_pairs && !has_points && !seen.chains;

    *separator = ",";
    if (seen.semicolons) {
        *separator = ";";
        if (has_pairs && has_points)
            return refuse_comma(&seen.pairs);
        /* Spreadsheets that part cells with ';' write 4000 as 4.000, and 4 as 4. */
        if (could_be_thousands(&seen.points) && seen.points.count < seen.fields)
            return refuse_mark(&seen.points, "point",
                               "write thousands with no mark, or add a 0 to the decimals");
        return WPX_OK;
    }
    if (seen.quoted.count > 0)
        return has_points || could_be_thousands(&seen.quoted) ? refuse_comma(&seen.quoted) : WPX_OK;
    if (seen.blanks && has_pairs) {
        *separator = "";
        return !could_be_decimal || could_be_thousands(&seen.pairs) || seen.loose_commas
                   ? refuse_comma(&seen.pairs)
                   : WPX_OK;
    }
    bool looks_like_one_column =
        !rows->has_brackets && !seen.loose_commas && seen.pairs_from_zero == seen.pairs.count;
    return could_be_decimal && (seen.padded_pairs || looks_like_one_column)
               ? refuse_comma(&seen.pairs)
               : WPX_OK;
}
