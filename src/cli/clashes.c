/* Finds the outputs that would replace each other or an input. Sorting keeps that quick for a
 * million files. */
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "cli/report.h"
#include "cli/tasks.h"

/* An existing file that the job reads or writes. */
typedef struct file_use {
    dev_t device;
    ino_t inode;
    const task *user; /* NULL for a file that an option names */
    int32_t plane;    /* of the output; -1 for a file that is read */
    bool has_one_name;
} file_use;

typedef struct use_list {
    file_use *items;
    size_t count;
} use_list;

#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

static int by_output_name(const void *first, const void *second) {
    const task *a = first;
    const task *b = second;
    int order = strcmp(a->output, b->output);
    return order ? order : ORDER(a->inputs, b->inputs);
}

static bool check_names(const task_list *tasks) {
    task *sorted = calloc(tasks->count, sizeof *sorted);
    if (!sorted)
        return REFUSE("out of memory for the outputs' names");
    memcpy(sorted, tasks->items, tasks->count * sizeof *sorted);
    qsort(sorted, tasks->count, sizeof *sorted, by_output_name);
    bool ok = true;
    for (size_t i = 1; i < tasks->count && ok; i++) {
        if (strcmp(sorted[i - 1].output, sorted[i].output) != 0)
            continue;
        char name[PATH_MAX];
        name_output(&sorted[i], 0, name);
        ok = REFUSE("%s and %s would both become %s: rename one, or leave it out",
                    sorted[i - 1].inputs[0], sorted[i].inputs[0], name);
    }
    free(sorted);
    return ok;
}

static void add_use(use_list *uses, const char *path, const task *user, int32_t plane) {
    struct stat file;
    bool exists = path && (plane < 0 ? wpx_stat_input(path, &file) : wpx_stat_output(path, &file));
    if (exists && S_ISREG(file.st_mode))
        uses->items[uses->count++] =
            (file_use){file.st_dev, file.st_ino, user, plane, file.st_nlink == 1};
}

static size_t count_options(const pipeline *chain) {
    size_t count = 0;
    for (int i = 0; i < chain->step_count; i++)
        for (const option *row = chain->steps[i].operation->options; row->name; row++)
            count++;
    return count;
}

static void list_uses(const job *asked, const task_list *tasks, int32_t planes, use_list *uses) {
    add_use(uses, asked->list, NULL, -1);
    for (int i = 0; i < asked->pipeline.step_count; i++) {
        const pipeline_step *step = &asked->pipeline.steps[i];
        for (const option *row = step->operation->options; row->name; row++)
            add_use(uses, path_given_to(row, step->settings), NULL, -1);
    }
    for (const task *user = tasks->items; user < tasks->items + tasks->count; user++) {
        for (int32_t i = 0; i < user->input_count; i++)
            add_use(uses, user->inputs[i], user, -1);
        for (int32_t plane = 0; plane < planes; plane++) {
            char name[PATH_MAX];
            name_output(user, plane, name);
            add_use(uses, name, user, plane);
        }
    }
}

/* Among the uses of one file, outputs come first. */
static int by_file(const void *first, const void *second) {
    const file_use *a = first;
    const file_use *b = second;
    if (a->device != b->device)
        return ORDER(a->device, b->device);
    if (a->inode != b->inode)
        return ORDER(a->inode, b->inode);
    return ORDER((uint32_t)a->plane, (uint32_t)b->plane);
}

static bool check_pair(const job *asked, const file_use *output, const file_use *other) {
    char name[PATH_MAX];
    name_output(output->user, output->plane, name);
    /* Hard links, as a tool for duplicates leaves them, part when one of them is replaced. */
    bool may_part = !output->has_one_name && other->user != output->user;
    if (other->plane >= 0) {
        char other_name[PATH_MAX];
        name_output(other->user, other->plane, other_name);
        return may_part || REFUSE("%s and %s are one file: choose other names", name, other_name);
    }
    if (!asked->in_place)
        return REFUSE("%s: the output is also the input: choose another name, or add --in-place",
                      name);
    if (asked->skip_existing)
        return REFUSE("%s: --skip-existing cannot tell a replaced input from a new one: write to "
                      "another folder",
                      name);
    return !other->user || other->user == output->user || may_part ||
           REFUSE("%s: the output of %s is also the input %s: write to another folder", name,
                  output->user->inputs[0], other->user->inputs[0]);
}

static bool check_uses(const job *asked, const use_list *uses) {
    qsort(uses->items, uses->count, sizeof *uses->items, by_file);
    const file_use *first = uses->items;
    for (const file_use *use = first + 1; use < uses->items + uses->count; use++) {
        if (use->device != first->device || use->inode != first->inode)
            first = use;
        else if (first->plane >= 0 && !check_pair(asked, first, use))
            return false;
    }
    return true;
}

bool check_clashes(const job *asked, const task_list *tasks, int32_t planes) {
    if (!check_names(tasks))
        return false;
    size_t most = tasks->count * (size_t)(tasks->items[0].input_count + planes) +
                  count_options(&asked->pipeline) + 1;
    use_list uses = {.items = calloc(most, sizeof *uses.items)};
    if (!uses.items)
        return REFUSE("out of memory for the outputs' names");
    list_uses(asked, tasks, planes, &uses);
    bool ok = check_uses(asked, &uses);
    free(uses.items);
    return ok;
}
