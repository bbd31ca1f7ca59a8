/* The kinds of value that options take. Parsing is strict: all of the text, and nothing lost. */
#ifndef WPX_CLI_VALUES_H
#define WPX_CLI_VALUES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct value_kind {
    /* Stores the value in `field`, or returns false. */
    bool (*parse)(const char *text, void *field);
    /* Completes "give ..." in the message for a refused value. */
    const char *expected;
} value_kind;

/* Spells a numeric macro inside a string literal. */
#define SPELL(number) SPELL_EXPANDED(number)
#define SPELL_EXPANDED(number) #number

extern const value_kind path_value;         /* const char * */
extern const value_kind non_negative_value; /* double */
extern const value_kind border_value;       /* wpx_border */
extern const value_kind channels_value;     /* channel_values */

typedef struct channel_values {
    double values[4];
    int count; /* 0: not given */
    const char *text;
} channel_values;

/* Exactly `count` whole numbers from `least` to `most`, separated by commas. */
bool parse_integers(const char *text, int count, int32_t least, int32_t most, int32_t *numbers);

#endif
