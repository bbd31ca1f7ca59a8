/* warpix man: the manual page, in roff, made from the tables of commands and options. */
#include <stdlib.h>

#include "batch/job.h"
#include "commands/help.h"
#include "console/report.h"
#include "pictures/files.h"

/* So that roff prints each character as it is, and a line is never taken for a request. */
static void put_text(const char *text) {
    (void)fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\n')
            (void)fputs("\n\\&", stdout);
        else if (*text == '\'')
            (void)fputs("\\(aq", stdout);
        else if (*text == '\\')
            (void)fputs("\\e", stdout);
        else
            printf("%s%c", *text == '-' ? "\\" : "", *text);
    }
}

static void put_line(const char *request, const char *text) {
    (void)fputs(request, stdout);
    put_text(text);
    putchar('\n');
}

static void put_options(const option *options) {
    for (const option *row = options; row->name; row++) {
        (void)fputs(".TP\n\\fB", stdout);
        if (row->short_name) {
            put_text(row->short_name);
            (void)fputs(", ", stdout);
        }
        put_text(row->name);
        if (row->placeholder) {
            (void)fputs(" \\fI", stdout);
            put_text(row->placeholder);
        }
        put_line("\\fR\n", row->help);
    }
}

static void put_command(const command *row) {
    printf(".SS warpix %s ", row->name);
    put_line("", row->usage);
    put_text(row->summary);
    put_line(".\n", row->details);
    if (row->notes)
        put_line("", row->notes);
    /* The operations' shared options have a section of their own. */
    option_tables tables = options_of(row);
    for (int i = 0; i < (row->operation ? 1 : tables.count); i++)
        put_options(tables.items[i]);
    if (!row->example)
        return;
    printf(".PP\n.EX\nwarpix %s ", row->name);
    put_line("", row->example);
    puts(".EE");
}

int run_manual(const command *self, argument_list arguments) {
    parse_outcome outcome = parse_command(self, NULL, &arguments);
    if (outcome != PARSE_OK)
        return exit_status_of(outcome);
    if (arguments.count > 0) {
        report("man takes no argument: leave out '%s'", arguments.items[0]);
        return EXIT_ERROR;
    }
    printf(".TH WARPIX 1 \"\" \"warpix %s\" \"User Commands\"\n", wpx_version());
    puts(".SH NAME\nwarpix \\- image operations with the same bytes on the CPU and on a GPU");
    put_line(".SH SYNOPSIS\n.nf\n", synopsis);
    put_line(".fi\n.SH DESCRIPTION\n", introduction);
    puts(".SH COMMANDS");
    for (const command *row = commands; row->name; row++)
        put_command(row);
    puts(".SH OPTIONS OF EVERY OPERATION");
    put_options(job_options);
    put_options(load_options);
    put_line(".SH EXAMPLE\n", "Several operations on each picture, with no file between them:");
    put_line(".PP\n.EX\n", "warpix blur --sigma 2 --then gamma --gamma 0.8 photos/ -o out/");
    puts(".EE");
    put_line(".SH EXIT STATUS\n", "0 for success; 1 when diff finds a difference or doctor a "
                                  "mistake;\n2 for any error, with a message on standard error.");
    return EXIT_SUCCESS;
}
