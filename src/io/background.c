/* The colour that shows through a transparent picture. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <warpix/io.h>

#include "base/error.h"

static const struct {
    const char *name;
    const char *numbers;
} names[] = {
    {"white", "255"},   {"black", "0"},       {"grey", "128"},     {"gray", "128"},
    {"red", "255,0,0"}, {"green", "0,128,0"}, {"blue", "0,0,255"},
};

/* #rrggbb or #rgb, as in CSS. */
static bool read_hexadecimal(const char *digits, double rgb[3]) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || (length != 3 && length != 6))
        return false;
    unsigned long number = strtoul(digits, NULL, 16);
    unsigned long levels = length == 3 ? 16 : 256;
    for (int c = 2; c >= 0; c--, number /= levels)
        rgb[c] = (double)(number % levels) / (double)(levels - 1);
    return true;
}

static bool read_numbers(const char *text, double rgb[3]) {
    for (int count = 1; count <= 3; count++) {
        text += strspn(text, " ");
        size_t length = strspn(text, "0123456789");
        unsigned long number = strtoul(text, NULL, 10);
        if (length == 0 || number > UINT8_MAX)
            return false;
        for (int c = count - 1; c < 3; c++)
            rgb[c] = (double)number / UINT8_MAX;
        if (text[length] != ',')
            return text[length] == '\0' && count != 2;
        text += length + 1;
    }
    return false;
}

wpx_status wpx_read_background(const char *text, double *rgb) {
    if (!rgb)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "background: rgb is NULL");
    text = text ? text : "white";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(text, names[i].name) == 0)
            text = names[i].numbers;
    if (text[0] == '#' ? read_hexadecimal(text + 1, rgb) : read_numbers(text, rgb))
        return WPX_OK;
    return WPX_FAIL(
        WPX_ERROR_ARGUMENT,
        "the background is '%.64s': give white, black, grey, red, green, blue, #rrggbb, or "
        "one or three whole numbers from 0 to 255",
        text);
}
