/* A task's output files, which take its results page by page and appear together at the end.
 * Functions that return false have reported why. */
#ifndef WPX_BATCH_OUTPUTS_H
#define WPX_BATCH_OUTPUTS_H

#include "batch/tasks.h"
#include "pictures/pages.h"
#include "pictures/tensor_file.h"

typedef struct task_outputs {
    const job *asked;
    const task_list *tasks;
    const task *task;
    tensor_file *shared_tensor; /* where the tasks share their output */
    tensor_file tensor;
    int32_t count;
    struct output {
        char name[PATH_MAX];
        const char *format;     /* NULL: as the name says */
        int32_t replaced_input; /* which of the task's inputs it is, or -1 */
        wpx_stack_writer *writer;
        wpx_output *frames; /* takes its place for raw YUV */
        FILE *stream;       /* of those */
        picture_shape first_frame;
        notice_list notices;
    } items[MAX_PICTURES];
    int32_t pages; /* that have been added */
} task_outputs;

/* Refuses the outputs' names and parameters that would fail, as far as that needs no picture. */
bool check_outputs(const job *asked, const task_list *tasks);

/* The file of a job that gives a tensor, with nothing in it yet. */
tensor_file tensor_for(const job *asked, const char *path, int64_t count);

bool output_exists(const task *self);

/* Names an output for each of `planes`, and refuses what only the source could tell. */
bool name_outputs(task_outputs *self, int32_t planes, const wpx_file_info *source);

/* Whether a task's one output would hold the source's palette, if it were given indices. */
bool output_keeps_palette(const task_outputs *self, const wpx_file_info *source);

/* Refuses a format that cannot hold that many pages. */
wpx_status create_outputs(task_outputs *self, int32_t pages);

/* Refuses a band that the steps have made, if the output would drop it. */
bool check_new_band(const task_outputs *self, const meant_set *result);

/* `sources` describe this page of each input. */
wpx_status add_page(task_outputs *self, const meant_set *result, wpx_file_info *const *sources);

/* No file is replaced until all are written. */
wpx_status finish_outputs(task_outputs *self);

/* Reports what the finished outputs had to change. */
void report_output_notices(task_outputs *self);

/* Removes those that are not finished. */
void discard_outputs(task_outputs *self);

#endif
