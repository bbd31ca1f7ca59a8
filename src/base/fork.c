#include "base/fork.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fork_depth;

/* A child may load this library after the fork, while its parent's CUDA is already in use. No
 * handler of ours saw that fork, but the kernel marks the process. */
static bool forked_before_loading(void) {
    enum {
        FORKED_WITHOUT_EXEC = 0x40, /* PF_FORKNOEXEC */
        FIELDS_FROM_NAME_TO_FLAGS = 7
    };
    char line[256];
    FILE *stat = fopen("/proc/self/stat", "re");
    if (!stat)
        return false;
    const char *field = fgets(line, sizeof line, stat) ? strrchr(line, ')') : NULL;
    fclose(stat);
    for (int i = 0; field && i < FIELDS_FROM_NAME_TO_FLAGS; i++)
        field = strchr(field + 1, ' ');
    return field && (strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC);
}

static void count_fork(void) {
    fork_depth++;
}

__attribute__((constructor)) static void watch_for_forks(void) {
    fork_depth = forked_before_loading();
    pthread_atfork(NULL, NULL, count_fork);
}

int wpx_fork_depth(void) {
    return fork_depth;
}
