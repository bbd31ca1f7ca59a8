#include "doctor/run/assemble.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "doctor/heap.h"
#include "doctor/record/folder.h"
#include "doctor/run/symbols.h"

static void put(FILE *trace, record next) {
    char *line = format_record(&next);
    fprintf(trace, "%s\n", line);
    free(line);
}

static bool holds_symbols(const char *line) {
    return strncmp(line, "object ", 7) == 0 || strncmp(line, "frames ", 7) == 0 ||
           strncmp(line, "kernel ", 7) == 0;
}

/* Each record stays one line, since repeats count them. */
static void put_resolved(FILE *trace, const symbols *all, record next) {
    char *site_text = NULL;
    if (next.kind == RECORD_OBJECT) {
        next.text = basename(next.text);
    } else if (next.kind == RECORD_KERNEL && next.id - 1 < all->kernel_count) {
        next.text = all->kernels[next.id - 1];
    } else if (next.kind == RECORD_FRAMES) {
        next = choose_site(all, &next);
        site_text = (char *)next.text;
    }
    put(trace, next);
    free(site_text);
}

/* Gathers the symbols if `trace` is NULL. */
static void pass_over(FILE *process, symbols *all, FILE *trace) {
    char *line = NULL;
    size_t room = 0;
    rewind(process);
    for (ssize_t length; (length = getline(&line, &room, process)) > 0;) {
        if (line[length - 1] != '\n') {
            if (trace)
                put(trace, (record){RECORD_LIMIT, .blind = 1,
                                    .text = "The end of a process, whose record was cut short."});
        } else if (holds_symbols(line)) {
            record next;
            line[length - 1] = 0;
            parse_record(line, &next);
            if (trace)
                put_resolved(trace, all, next);
            else
                gather_symbols(all, &next);
            release_lists(&next);
        } else if (trace) {
            fputs(line, trace);
        }
    }
    free(line);
}

static bool add_process(const char *folder, const char *name, FILE *trace) {
    char *path = formatted("%s/%s", folder, name);
    FILE *process = fopen(path, "re");
    free(path);
    if (!process)
        return false;
    symbols all = {0};
    pass_over(process, &all, NULL);
    look_up_symbols(&all);
    pass_over(process, &all, trace);
    if (all.lacks_tools)
        put(trace, (record){RECORD_LIMIT, .text = "Some names and lines, for which addr2line and "
                                                  "c++filt from binutils are needed."});
    free_symbols(&all);
    bool ok = !ferror(process);
    fclose(process);
    return ok;
}

static int is_process_file(const struct dirent *entry) {
    return strstr(entry->d_name, PROCESS_FILE_SUFFIX) != NULL;
}

static void put_command(FILE *trace, char *const *command) {
    char *text = formatted("%s", command[0]);
    while (*++command) {
        char *longer = formatted("%s %s", text, *command);
        free(text);
        text = longer;
    }
    put(trace, (record){RECORD_COMMAND, .text = text});
    free(text);
}

bool assemble_trace(const char *folder, char *const *command, int wait_status, FILE *trace) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_process_file, alphasort);
    if (count < 0)
        return false;
    fprintf(trace, TRACE_MAGIC " %d\n", TRACE_VERSION);
    put_command(trace, command);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_process(folder, entries[i]->d_name, trace);
        free(entries[i]);
    }
    free(entries);
    if (WIFSIGNALED(wait_status))
        put(trace, (record){RECORD_END, .signal = WTERMSIG(wait_status)});
    else
        put(trace, (record){RECORD_END, .status = WEXITSTATUS(wait_status)});
    return ok && fflush(trace) == 0 && !ferror(trace);
}
