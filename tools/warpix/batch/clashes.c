/* Finds the outputs that would replace each other or an input. Sorting keeps that quick for a
 * million files. */
#include <stdlib.h>
#include <string.h>

#include "batch/tasks.h"
#include "console/report.h"
#include "pictures/files.h"

/* An existing file that the job reads or writes. */
typedef struct file_use {
    dev_t device;
    ino_t inode;
    const task *user; /* NULL for a file that an option names */
    int32_t plane;    /* of the output; -1 for a file that is read */
} file_use;

typedef struct use_list {
    file_use *items;
    size_t count;
} use_list;

#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

typedef struct destination {
    char *resolved;
    const task *user;
    int32_t plane;
} destination;

static int by_name(const void *first, const void *second) {
    const destination *a = first;
    const destination *b = second;
    int order = strcmp(a->resolved, b->resolved);
    return order ? order : ORDER(a->user, b->user) * MAX_PICTURES + a->plane - b->plane;
}

static bool refuse_sharing(const destination *first, const destination *second) {
    char names[2][PATH_MAX];
    name_output(first->user, first->plane, names[0]);
    name_output(second->user, second->plane, names[1]);
    if (strcmp(names[0], names[1]) != 0)
        return REFUSE("%s and %s are one file: choose other names", names[0], names[1]);
    return REFUSE("%s and %s would both become %s: rename one, or leave it out",
                  first->user->inputs[0], second->user->inputs[0], names[0]);
}

/* By name and not by identity: an output may not exist, and hard links part when one is replaced.
 */
static bool check_destinations(const task_list *tasks, int32_t planes) {
    size_t count = tasks->count * (size_t)planes;
    destination *all = calloc(count, sizeof *all);
    bool ok = all != NULL;
    for (size_t i = 0; i < count && ok; i++) {
        char name[PATH_MAX];
        all[i] = (destination){.user = &tasks->items[i / planes], .plane = (int32_t)(i % planes)};
        name_output(all[i].user, all[i].plane, name);
        ok = succeeded(wpx_output_resolve(name, &all[i].resolved));
    }
    if (ok)
        qsort(all, count, sizeof *all, by_name);
    if (!all)
        report("out of memory for the outputs' names");
    for (size_t i = 1; i < count && ok; i++)
        ok = strcmp(all[i - 1].resolved, all[i].resolved) != 0 ||
             is_stream_output(all[i].resolved) || refuse_sharing(&all[i - 1], &all[i]);
    for (size_t i = 0; all && i < count; i++)
        free(all[i].resolved);
    free(all);
    return ok;
}

static void add_use(use_list *uses, const char *path, const task *user, int32_t plane) {
    struct stat file;
    bool exists = path && (plane < 0 ? stat_input(path, &file) : stat_output(path, &file));
    if (exists && S_ISREG(file.st_mode))
        uses->items[uses->count++] = (file_use){file.st_dev, file.st_ino, user, plane};
}

static size_t count_options(const pipeline *chain) {
    size_t count = 0;
    for (int i = 0; i < chain->step_count; i++)
        for (const option *row = chain->steps[i]->operation->options; row->name; row++)
            count++;
    return count;
}

static void list_uses(const job *asked, const task_list *tasks, int32_t planes, use_list *uses) {
    add_use(uses, asked->list, NULL, -1);
    for (int i = 0; i < asked->pipeline.step_count; i++) {
        const pipeline_step *step = asked->pipeline.steps[i];
        for (const option *row = step->operation->options; row->name; row++)
            add_use(uses, path_given_to(row, step), NULL, -1);
    }
    for (const task *user = tasks->items; user < tasks->items + tasks->count; user++) {
        for (int32_t i = 0; i < user->input_count; i++)
            add_use(uses, user->inputs[i], user, -1);
        bool has_output = !tasks->share_output || user == tasks->items;
        for (int32_t plane = 0; has_output && plane < planes; plane++) {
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
    if (!asked->in_place)
        return REFUSE("%s: the output is also the input: choose another name, or add --in-place",
                      name);
    if (asked->skip_existing)
        return REFUSE("%s: --skip-existing cannot tell a replaced input from a new one: write to "
                      "another folder",
                      name);
    if (!other->user || other->user == output->user)
        return true;
    char *resolved[2] = {NULL, NULL};
    bool ok = succeeded(wpx_output_resolve(name, &resolved[0])) &&
              succeeded(wpx_output_resolve(other->user->inputs[0], &resolved[1])) &&
              (strcmp(resolved[0], resolved[1]) != 0 ||
               REFUSE("%s: the output of %s is also the input %s: write to another folder", name,
                      output->user->inputs[0], other->user->inputs[0]));
    free(resolved[0]);
    free(resolved[1]);
    return ok;
}

static bool is_same(const file_use *first, const file_use *second) {
    return first->device == second->device && first->inode == second->inode;
}

static bool check_uses(const job *asked, const use_list *uses) {
    qsort(uses->items, uses->count, sizeof *uses->items, by_file);
    const file_use *end = uses->items + uses->count;
    for (const file_use *output = uses->items; output < end; output++)
        for (const file_use *other = output + 1;
             output->plane >= 0 && other < end && is_same(output, other); other++)
            if (other->plane < 0 && !check_pair(asked, output, other))
                return false;
    return true;
}

bool check_clashes(const job *asked, const task_list *tasks, int32_t planes) {
    if (!tasks->share_output && !check_destinations(tasks, planes))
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
