/* The program never calls setlocale, so the decimal point is always '.'. */
#include "args/values.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <warpix/warp.h>

#include "console/report.h"

#define REAL_ALPHABET "0123456789+-.eE"
#define A_NUMBER "a finite number, such as 1.5 or -2"

/* Returns the number's end, or NULL. `alphabet` keeps out what strtod would also take: spaces,
 * hexadecimal, "inf" and "nan". */
static const char *read_number(const char *text, const char *alphabet, double *number) {
    char *end = NULL;
    errno = 0;
    *number = strtod(text, &end);
    return errno == 0 && end != text && end == text + strspn(text, alphabet) ? end : NULL;
}

/* Reads up to `most` numbers separated by commas. Returns their count, or 0 for anything else. */
static int parse_list(const char *text, const char *alphabet, int most, double *numbers) {
    for (int count = 1; count <= most; count++) {
        const char *end = read_number(text, alphabet, &numbers[count - 1]);
        if (!end)
            return 0;
        if (*end != ',')
            return *end == '\0' ? count : 0;
        text = end + 1;
    }
    return 0;
}

int parse_reals(const char *text, int most, double *numbers) {
    return parse_list(text, REAL_ALPHABET, most, numbers);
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

int place_among(const char *text, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i + 1;
    return 0;
}

bool parse_text(const char *text, void *field) {
    *(const char **)field = text;
    return text[0] != '\0';
}

static bool parse_non_negative(const char *text, void *field) {
    return parse_reals(text, 1, field) == 1 && *(double *)field >= 0;
}

static bool parse_number(const char *text, void *field) {
    return parse_reals(text, 1, field) == 1;
}

static bool parse_optional(const char *text, void *field) {
    wpx_optional *number = field;
    number->given = 1;
    return parse_number(text, &number->value);
}

static bool parse_point(const char *text, void *field) {
    double numbers[2];
    if (parse_reals(text, 2, numbers) != 2)
        return false;
    *(optional_point *)field = (optional_point){WPX_GIVEN(numbers[0]), WPX_GIVEN(numbers[1])};
    return true;
}

static const char *const type_names[] = {"u8", "u16", "f32", NULL};

const char *type_name(wpx_type type) {
    return type_names[type - 1];
}

static bool parse_type(const char *text, void *field) {
    return (*(wpx_type *)field = place_among(text, type_names)) != WPX_TYPE_DEFAULT;
}

static bool parse_interpolation(const char *text, void *field) {
    static const char *const names[] = {"nearest", "linear", "cubic", NULL};
    return (*(wpx_interpolation *)field = place_among(text, names)) != WPX_INTERPOLATION_DEFAULT;
}

static bool parse_channels(const char *text, void *field) {
    channel_values *list = field;
    list->text = text;
    list->count = parse_reals(text, 4, list->values);
    return list->count > 0;
}

static bool parse_channels_or_nan(const char *text, void *field) {
    channel_values *list = field;
    *list = (channel_values){.text = text};
    while (list->count < 4) {
        double *value = &list->values[list->count++];
        size_t length = strcspn(text, ",");
        if (length == 3 && strncasecmp(text, "nan", length) == 0)
            *value = NAN;
        else if (read_number(text, REAL_ALPHABET, value) != text + length)
            return false;
        if (text[length] == '\0')
            return true;
        text += length + 1;
    }
    return false;
}

bool channel_values_fit(const char *option_name, const channel_values *list, wpx_format format) {
    int channels = wpx_format_channels(format);
    bool leaves_out_alpha = list->count == 3 && channels == 4;
    if (list->count > 1 && list->count != channels && !leaves_out_alpha)
        return REFUSE("%s is '%s', but the picture has %d channel%s: give one value, "
                      "or one for each channel",
                      option_name, list->text, channels, channels == 1 ? "" : "s");
    wpx_type type = wpx_format_type(format);
    double most = type == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
    for (int c = 0; c < list->count; c++) {
        double value = list->values[c];
        if (type == WPX_TYPE_F32 && fabs(value) > FLT_MAX)
            return REFUSE("%s is '%s': give numbers that a 32-bit float holds", option_name,
                          list->text);
        if (type != WPX_TYPE_F32 && (value < 0 || value > most || value != floor(value)))
            return REFUSE("%s is '%s', but the picture is %s: give whole numbers from "
                          "0 to %.0f",
                          option_name, list->text, wpx_format_name(format), most);
    }
    return true;
}

const value_kind path_value = {parse_text, "a file name"};
const value_kind non_negative_value = {parse_non_negative,
                                       "a finite number that is not negative, such as 1.5"};
const value_kind number_value = {parse_number, A_NUMBER};
const value_kind optional_value = {parse_optional, A_NUMBER};
const value_kind point_value = {parse_point, "two numbers, X,Y, such as 2,0"};
const value_kind type_value = {parse_type, "u8, u16 or f32"};
const value_kind interpolation_value = {parse_interpolation, "nearest, linear or cubic"};
const value_kind channels_value = {parse_channels,
                                   "one number, or one for each channel, such as 255,128,0"};
const value_kind channels_or_nan_value = {
    parse_channels_or_nan,
    "one number, or one for each channel, such as 255,128,0; or nan for floats"};
