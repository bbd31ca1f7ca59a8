/* The table of commands. */
#ifndef WPX_CLI_COMMANDS_H
#define WPX_CLI_COMMANDS_H

#include "cli/operation.h"

typedef struct command {
    const char *name;
    const char *summary;
    const char *usage;   /* what follows the name */
    const char *details; /* a paragraph for the command's help */
    const char *example; /* what follows the name */
    /* Takes the arguments after the name, and returns the exit status. */
    int (*run)(const struct command *self, argument_list arguments);
    const operation *operation; /* for run_operation; otherwise NULL */
} command;

/* Ends with {0}. */
extern const command commands[];

/* NULL if there is none of that name. */
const command *find_command(const char *name);

int run_cloud(const command *self, argument_list arguments);
int run_diff(const command *self, argument_list arguments);
int run_doctor(const command *self, argument_list arguments);
int run_info(const command *self, argument_list arguments);
int run_operation(const command *self, argument_list arguments);

#endif
