/* The program never calls setlocale, so the decimal point is always '.'. */
#include "cli/values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <warpix/base.h>

/* Reads up to `most` numbers separated by commas. Returns their count, or 0 for anything else.
 * `alphabet` keeps out what strtod would also take: spaces, hexadecimal, "inf" and "nan". */
static int parse_list(const char *text, const char *alphabet, int most, double *numbers) {
    for (int count = 1; count <= most; count++) {
        char *end = NULL;
        errno = 0;
        numbers[count - 1] = strtod(text, &end);
        if (errno != 0 || end == text || end != text + strspn(text, alphabet))
            return 0;
        if (*end != ',')
            return *end == '\0' ? count : 0;
        text = end + 1;
    }
    return 0;
}

static int parse_reals(const char *text, int most, double *numbers) {
    return parse_list(text, "0123456789+-.eE", most, numbers);
}

bool parse_integers(const char *text, int count, int32_t least, int32_t most, int32_t *numbers) {
    double parsed[4];
    if (parse_list(text, "0123456789+-", 4, parsed) != count)
        return false;
    for (int i = 0; i < count; i++) {
        if (parsed[i] < least || parsed[i] > most)
            return false;
        numbers[i] = (int32_t)parsed[i];
    }
    return true;
}

static bool parse_path(const char *text, void *field) {
    *(const char **)field = text;
    return text[0] != '\0';
}

static bool parse_non_negative(const char *text, void *field) {
    return parse_reals(text, 1, field) == 1 && *(double *)field >= 0;
}

static bool parse_border(const char *text, void *field) {
    static const char *const names[] = {
        [WPX_BORDER_CONSTANT] = "constant", [WPX_BORDER_REPLICATE] = "replicate",
        [WPX_BORDER_REFLECT] = "reflect",   [WPX_BORDER_REFLECT101] = "reflect101",
        [WPX_BORDER_WRAP] = "wrap",
    };
    for (wpx_border border = WPX_BORDER_CONSTANT; border <= WPX_BORDER_WRAP; border++) {
        if (strcmp(text, names[border]) == 0) {
            *(wpx_border *)field = border;
            return true;
        }
    }
    return false;
}

static bool parse_channels(const char *text, void *field) {
    channel_values *list = field;
    list->text = text;
    list->count = parse_reals(text, 4, list->values);
    return list->count > 0;
}

const value_kind path_value = {parse_path, "a file name"};
const value_kind non_negative_value = {parse_non_negative,
                                       "a finite number that is not negative, such as 1.5"};
const value_kind border_value = {parse_border, "constant, replicate, reflect, reflect101 or wrap"};
const value_kind channels_value = {parse_channels,
                                   "one number, or one for each channel, such as 255,128,0"};
