#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/help.h"
#include "console/report.h"

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_ERROR;
    }
    if (is_help_option(argv[1])) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        print_version();
        return EXIT_SUCCESS;
    }
    const command *chosen = find_command(argv[1]);
    return chosen ? chosen->run(chosen, (argument_list){argv + 2, argc - 2}) : EXIT_ERROR;
}

int main(int argc, char **argv) {
    int status = list_commands() ? dispatch(argc, argv) : EXIT_ERROR;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        report("standard output: cannot write: %s", strerror(errno));
        return EXIT_ERROR;
    }
    return status;
}
