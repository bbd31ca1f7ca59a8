#include "doctor/run/tool.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "doctor/run/temporary.h"

FILE *filter_through(char *const *arguments, FILE *input) {
    FILE *output = temporary_file();
    bool ok = output && fseek(input, 0, SEEK_SET) == 0;
    if (ok) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        pid_t child = 0;
        int status = -1;
        ok = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
             waitpid(child, &status, 0) == child && status == 0 && fseek(output, 0, SEEK_SET) == 0;
        posix_spawn_file_actions_destroy(&actions);
    }
    fclose(input);
    if (output && !ok)
        fclose(output);
    return ok ? output : NULL;
}
