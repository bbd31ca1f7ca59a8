/* The kinds of value that options take. Parsing is strict: all of the text, and nothing lost. */
#ifndef WPX_ARGS_VALUES_H
#define WPX_ARGS_VALUES_H

#include <stdbool.h>
#include <warpix/image.h>

typedef struct value_kind {
    /* Stores the value in `field`, or returns false. */
    bool (*parse)(const char *text, void *field);
    /* Completes "give ..." in the message for a refused value. */
    const char *expected;
} value_kind;

/* Spells a numeric macro inside a string literal. */
#define SPELL(number) SPELL_EXPANDED(number)
#define SPELL_EXPANDED(number) #number

#define TYPE_CHOICES "u8 u16 f32"
#define INTERPOLATION_CHOICES "nearest linear cubic"

extern const value_kind path_value;            /* const char * */
extern const value_kind non_negative_value;    /* double */
extern const value_kind number_value;          /* double */
extern const value_kind optional_value;        /* wpx_optional */
extern const value_kind point_value;           /* optional_point */
extern const value_kind type_value;            /* wpx_type */
extern const value_kind interpolation_value;   /* wpx_interpolation */
extern const value_kind channels_value;        /* channel_values */
extern const value_kind channels_or_nan_value; /* likewise */

typedef struct optional_point {
    wpx_optional x;
    wpx_optional y;
} optional_point;

typedef struct channel_values {
    double values[4];
    int count; /* 0: not given */
    const char *text;
} channel_values;

/* Refuses, under the option's name, values that are not one pixel of that format. */
bool channel_values_fit(const char *option_name, const channel_values *list, wpx_format format);

/* Stores any text but the empty one in a const char *. */
bool parse_text(const char *text, void *field);

/* Counts from 1 among `names`, which end with NULL; 0 if `text` is none of them. That is its value
 * in one of the library's enums, if the names are in the enum's order. */
int place_among(const char *text, const char *const *names);

const char *type_name(wpx_type type);

/* Up to `most` finite numbers, separated by commas. Returns their count, or 0 for anything else. */
int parse_reals(const char *text, int most, double *numbers);

/* Exactly `count` whole numbers from `least` to `most`, separated by commas. */
bool parse_integers(const char *text, int count, int32_t least, int32_t most, int32_t *numbers);

#endif
