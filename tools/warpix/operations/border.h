/* The options --border and --border-value, for every operation that looks beyond the edge. */
#ifndef WPX_OPERATIONS_BORDER_H
#define WPX_OPERATIONS_BORDER_H

#include <warpix/image.h>

#include "operations/operation.h"

typedef struct border_settings {
    wpx_border mode;
    channel_values value;
} border_settings;

extern const value_kind border_value; /* wpx_border */

/* Rows for a table of options, whose struct `settings` has a field `border`. */
#define BORDER_OPTIONS(settings, value_help)                                                       \
    BORDER_MODE_OPTION(settings, "constant|replicate|reflect|reflect101 (default)|wrap"),          \
        BORDER_VALUE_OPTION(settings, value_help)
#define BORDER_MODE_OPTION(settings, mode_help)                                                    \
    {                                                                                              \
        "--border", "MODE", &border_value, offsetof(settings, border.mode),                        \
            .choices = "constant replicate reflect reflect101 wrap", .help = (mode_help)           \
    }
#define BORDER_VALUE_OPTION(settings, value_help)                                                  \
    {                                                                                              \
        "--border-value", "V[,V...]", &channels_value, offsetof(settings, border.value),           \
            .help = value_help ": one, or one per channel (default: 0)"                            \
    }

/* Refuses a value that the border would not use. */
bool check_border(const border_settings *border);

/* Refuses values that do not suit the picture. */
bool border_fits(const border_settings *border, wpx_format format);

/* The value, as the operations take it. */
meaning_pixel outside_of(const border_settings *border);

#endif
