#include "cli/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "cli/report.h"
#include "text/text.h"

#define BLANKS " \t"

/* Takes a path from malloc, or the NULL of a failed one. */
static bool add_input(input_list *inputs, char *path) {
    if (path && inputs->count == inputs->capacity) {
        size_t capacity = 2 * inputs->capacity + 16;
        char **grown = reallocarray(inputs->paths, capacity, sizeof *grown);
        if (grown) {
            inputs->paths = grown;
            inputs->capacity = capacity;
        }
    }
    if (!path || inputs->count == inputs->capacity) {
        free(path);
        return REFUSE("out of memory for the inputs' names");
    }
    inputs->paths[inputs->count++] = path;
    return true;
}

/* Hidden files include the "._" twins that macOS leaves, and unfinished outputs. */
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* A broken link counts, so that it is reported. */
static bool is_picture_file(const char *path) {
    struct stat file;
    return (stat(path, &file) != 0 || S_ISREG(file.st_mode)) && wpx_seems_picture(path);
}

static bool add_entries(input_list *inputs, const char *folder, struct dirent **entries,
                        int count) {
    const char *first_other = NULL;
    int others = 0;
    for (int i = 0; i < count; i++) {
        char *path = NULL;
        if (asprintf(&path, "%s%s%s", folder, separator_after(folder), entries[i]->d_name) < 0)
            return add_input(inputs, NULL);
        if (!is_picture_file(path)) {
            first_other = others++ == 0 ? entries[i]->d_name : first_other;
            free(path);
        } else if (!add_input(inputs, path)) {
            return false;
        }
    }
    if (others == count)
        return REFUSE("%s: the folder holds no picture (folders inside it are not searched)",
                      folder);
    if (others == 1)
        report("%s: left out '%s', which is no picture file", folder, first_other);
    else if (others > 1)
        report("%s: left out '%s' and %d more that are no picture files", folder, first_other,
               others - 1);
    return true;
}

static bool add_folder(input_list *inputs, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return REFUSE("%s: cannot read: %s", folder, strerror(errno));
    inputs->is_plural = true;
    bool ok = add_entries(inputs, folder, entries, count);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return ok;
}

static bool add_file_or_folder(input_list *inputs, const char *path) {
    return is_folder(path) ? add_folder(inputs, path) : add_input(inputs, strdup(path));
}

/* NULL for a blank line or a comment. Spreadsheets and file managers put quotes around names. */
static const char *name_in_line(char *line) {
    char *start = line + strspn(line, BLANKS);
    char *end = strchr(start, '\0');
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    /* A camera or a person may well start a name with it. */
    struct stat file;
    if (start[0] == '#' && stat(start, &file) != 0)
        return NULL;
    if (end - start >= 2 && strchr("\"'", start[0]) && end[-1] == start[0]) {
        end[-1] = '\0';
        start++;
    }
    return start[0] ? start : NULL;
}

static wpx_status take_text(wpx_bytes file, void *text) {
    return wpx_text_from_bytes(file, text);
}

static bool add_list(input_list *inputs, const char *list) {
    char *text = NULL;
    bool ok = succeeded(wpx_parse_file(list, take_text, &text));
    size_t earlier = inputs->count;
    inputs->is_plural = true;
    for (char *rest = text; ok && rest;) {
        const char *name = name_in_line(strsep(&rest, "\n"));
        ok = !name || add_file_or_folder(inputs, name);
    }
    free(text);
    return ok && (inputs->count > earlier ||
                  REFUSE("%s: the list names no file: put one on each line", list));
}

bool gather_inputs(const job *asked, input_list *inputs) {
    if (asked->inputs.count == 0 && !asked->list)
        return REFUSE("%s needs an input file: see 'warpix %s --help'", asked->command_name,
                      asked->command_name);
    inputs->is_plural = asked->inputs.count > 1;
    for (int i = 0; i < asked->inputs.count; i++)
        if (!add_file_or_folder(inputs, asked->inputs.items[i]))
            return false;
    return !asked->list || add_list(inputs, asked->list);
}

void free_inputs(input_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->paths[i]);
    free(inputs->paths);
}
