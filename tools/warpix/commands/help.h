/* Help, made from the tables of commands and options. */
#ifndef WPX_COMMANDS_HELP_H
#define WPX_COMMANDS_HELP_H

#include <stdio.h>

#include "commands/commands.h"

extern const char synopsis[];
extern const char introduction[];

void print_version(void);
void print_overview(FILE *stream);
void print_command_help(const command *self);

#endif
