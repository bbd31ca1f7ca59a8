#include "cli/border.h"

#include "cli/report.h"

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

void spread_border_value(const border_settings *border, const operands *images, double values[4]) {
    int channels = wpx_format_channels(images->src->format);
    for (int c = 0; c < channels; c++)
        values[c] = border->value.values[border->value.count > 1 ? c : 0];
    for (int c = 0; images->opaque > 0 && c < channels - 1; c++)
        values[c] *= values[channels - 1] / images->opaque;
}
