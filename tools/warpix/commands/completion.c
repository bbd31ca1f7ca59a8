/* warpix completion: a script for bash, made from the tables of commands and options. */
#include <stdlib.h>
#include <string.h>

#include "commands/help.h"
#include "console/report.h"

/* _warpix_describe has the tables. An empty reply lets bash offer file names. */
static const char logic[] =
    "_warpix() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} options= values= takes= offered= i\n"
    "    COMPREPLY=()\n"
    "    if [[ $word == = ]]; then\n"
    "        word=\n"
    "    elif [[ $last == = ]]; then\n"
    "        last=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "    for ((i = 2; i < COMP_CWORD; i++)); do\n"
    "        [[ ${COMP_WORDS[i]} == -- ]] && return\n"
    "        [[ ${COMP_WORDS[i - 1]} == --then || ${COMP_WORDS[*]:i-2:2} == '--then =' ]] &&\n"
    "            [[ ${COMP_WORDS[i]} != = ]] && command=${COMP_WORDS[i]}\n"
    "    done\n"
    "    ((COMP_CWORD == 1)) && command=\n"
    "    _warpix_describe \"$command\" \"$last\"\n"
    "    if [[ $takes ]]; then\n"
    "        offered=$values\n"
    "    elif [[ $word == -* || -z $command ]]; then\n"
    "        offered=$options\n"
    "    fi\n"
    "    for i in $offered; do\n"
    "        [[ $i == \"$word\"* ]] && COMPREPLY+=(\"$i\")\n"
    "    done\n"
    "    return 0\n"
    "}\n\n"
    "complete -o default -F _warpix warpix\n";

static void put_values(const option *row) {
    printf("        %s%s%s) takes=1 values='%s", row->name, row->short_name ? " | " : "",
           row->short_name ? row->short_name : "", row->choices ? row->choices : "");
    for (const command *next = commands; row->ends_step && next->name; next++)
        if (next->operation && !next->operation->own.takes_planes)
            printf(" %s", next->name);
    puts("' ;;");
}

static void put_command(const command *self) {
    option_tables tables = options_of(self);
    printf("    %s)\n        options='--help", self->name);
    for (int i = 0; i < tables.count; i++)
        for (const option *row = tables.items[i]; row->name; row++)
            if (offers_option(self, row))
                printf(" %s", row->name);
    puts("'\n        case $2 in");
    for (int i = 0; i < tables.count; i++)
        for (const option *row = tables.items[i]; row->name; row++)
            if (row->kind)
                put_values(row);
    puts("        esac ;;");
}

int run_completion(const command *self, argument_list arguments) {
    parse_outcome outcome = parse_command(self, NULL, &arguments);
    if (outcome != PARSE_OK)
        return exit_status_of(outcome);
    for (int i = 0; i < arguments.count; i++) {
        if (strcmp(arguments.items[i], "bash") != 0) {
            report("the shell is '%s': completion has only bash", arguments.items[i]);
            return EXIT_ERROR;
        }
    }
    (void)fputs("# Completion for warpix, as 'warpix completion' prints it.\n\n"
                "# Takes a command and the word before the cursor.\n"
                "_warpix_describe() {\n    case $1 in\n    '')\n        options='--help --version",
                stdout);
    for (const command *row = commands; row->name; row++)
        printf(" %s", row->name);
    puts("' ;;");
    for (const command *row = commands; row->name; row++)
        put_command(row);
    printf("    esac\n}\n\n%s", logic);
    return EXIT_SUCCESS;
}
