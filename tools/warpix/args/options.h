/* Each option is described once. Parsing, messages and help follow from the description. */
#ifndef WPX_ARGS_OPTIONS_H
#define WPX_ARGS_OPTIONS_H

#include <stddef.h>

#include "args/values.h"

/* A table of options ends with {0}. */
typedef struct option {
    const char *name;        /* "--output" */
    const char *placeholder; /* "FILE"; NULL for a switch */
    const value_kind *kind;  /* NULL for a switch, whose field is a bool */
    size_t offset;           /* of its field in the settings */
    const char *help;
    const char *short_name; /* "-o", or NULL */
    /* Each argument up to the next option is a value too, as a shell's pattern gives them. */
    bool takes_several;
    bool ends_step;        /* its value and all that follows are another step's */
    const char *choices;   /* for completion: the values, parted by spaces */
    const char *parameter; /* the library's parameter or operand that it sets, or NULL */
    /* Text that a switch stores in place of true, in a field that its opposite shares. */
    const char *stores;
} option;

/* A table, and the struct that its options fill. */
typedef struct option_group {
    const option *options;
    void *settings;
} option_group;

typedef struct argument_list {
    char **items;
    int count;
} argument_list;

typedef enum parse_outcome {
    PARSE_OK,
    PARSE_HELP,   /* --help was asked for */
    PARSE_REFUSED /* and reported */
} parse_outcome;

bool is_help_option(const char *argument);

/* Fills the groups' settings, and leaves only the file names in `arguments`. If an option ends the
 * step, *rest is its value and the arguments after that; otherwise it is empty. */
parse_outcome parse_step(const char *command_name, const option_group *groups, int group_count,
                         argument_list *arguments, argument_list *rest);

/* The file that this option names in `settings`; NULL if it was not given, or names none. */
const char *path_given_to(const option *row, const void *settings);

/* Reports that the text is no value for this option, and gives false. */
bool refuse_value(const option *row, const char *text);

#endif
