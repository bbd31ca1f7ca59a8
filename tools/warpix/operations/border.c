#include "operations/border.h"

#include "console/report.h"

static bool parse_border(const char *text, void *field) {
    static const char *const names[] = {"constant",   "replicate", "reflect",
                                        "reflect101", "wrap",      NULL};
    return (*(wpx_border *)field = place_among(text, names)) != WPX_BORDER_DEFAULT;
}

const value_kind border_value = {parse_border, "constant, replicate, reflect, reflect101 or wrap"};

bool check_border(const border_settings *border) {
    return border->value.count == 0 || border->mode == WPX_BORDER_CONSTANT ||
           REFUSE("--border-value is '%s', but the border is not constant: add --border constant",
                  border->value.text);
}

bool border_fits(const border_settings *border, wpx_format format) {
    return channel_values_fit("--border-value", &border->value, format);
}

meaning_pixel outside_of(const border_settings *border) {
    return (meaning_pixel){border->value.values, border->value.count};
}
