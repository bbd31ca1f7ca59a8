#include "cli/help.h"

void print_version(void) {
    printf("warpix %s\n", wpx_version());
}

void print_overview(FILE *stream) {
    (void)fputs("Usage: warpix COMMAND [options] [FILE...]\n"
                "       warpix --help | --version\n\n"
                "Image operations that give the same bytes on the CPU and on a GPU.\n"
                "Reads and writes PNG, JPEG, Netpbm and PFM.\n\n"
                "Commands:\n",
                stream);
    for (const command *row = commands; row->name; row++)
        (void)fprintf(stream, "  %-10s%s\n", row->name, row->summary);
    (void)fprintf(stream,
                  "\nExample:\n  warpix %s %s\n\n"
                  "'warpix COMMAND --help' lists a command's options.\n",
                  commands[0].name, commands[0].example);
}

static void print_option(const option *row) {
    char spelling[64];
    (void)snprintf(spelling, sizeof spelling, "%s%s%s %s", row->short_name ? row->short_name : "",
                   row->short_name ? ", " : "", row->name,
                   row->placeholder ? row->placeholder : "");
    printf("  %-24s %s\n", spelling, row->help);
}

void print_command_help(const command *self, const option_group *groups, int group_count) {
    printf("Usage: warpix %s %s\n\n%s.\n%s\n\nOptions:\n", self->name, self->usage, self->summary,
           self->details);
    for (int i = 0; i < group_count; i++)
        for (const option *row = groups[i].options; row->name; row++)
            print_option(row);
    print_option(&(option){"--help", .help = "print this help", .short_name = "-h"});
    printf("\nExample:\n  warpix %s %s\n", self->name, self->example);
}
