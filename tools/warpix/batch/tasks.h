/* A job's work, as tasks: which inputs become which outputs. Functions that return false have
 * reported why. */
#ifndef WPX_BATCH_TASKS_H
#define WPX_BATCH_TASKS_H

#include <limits.h>

#include "batch/inputs.h"

typedef struct task {
    char *const *inputs; /* several only for planes */
    int32_t input_count;
    int32_t number_at; /* where a plane's number goes in the output's name, or -1 */
    char *output;
} task;

typedef struct task_list {
    task *items;
    size_t count;
    const char *folder;      /* that the outputs go to, or NULL */
    bool named_after_inputs; /* in a folder, or in place */
    bool share_output;       /* each is one picture of a tensor */
} task_list;

/* Fills a zeroed list, which the caller frees either way. Touches no file. */
bool name_tasks(const job *asked, const input_list *inputs, task_list *tasks);
void free_tasks(task_list *tasks);

/* As mkdir -p, if the outputs go to a folder and there is an input to read. */
bool make_output_folder(const task_list *tasks);

/* The name of the output, or of one of its planes. */
void name_output(const task *self, int32_t plane, char name[PATH_MAX]);

/* Refuses outputs, of `planes` for each task, that would replace each other or a file that the job
 * reads. */
bool check_clashes(const job *asked, const task_list *tasks, int32_t planes);

#endif
