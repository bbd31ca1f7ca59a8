/* One task, from its input files to its output files. */
#ifndef WPX_BATCH_PROCESS_H
#define WPX_BATCH_PROCESS_H

#include "batch/tasks.h"
#include "pictures/tensor_file.h"

typedef enum task_outcome {
    TASK_DONE,
    TASK_SKIPPED,
    TASK_FAILED,    /* and reported */
    TASK_NEEDS_ROOM /* nothing was written: run it again with no share */
} task_outcome;

typedef struct task_setting {
    const job *asked;
    const task_list *tasks;
    size_t tasks_left;    /* this one included */
    int64_t memory_share; /* the bytes that it may use beside other tasks; 0 if it runs alone */
    tensor_file *shared_tensor; /* or NULL */
} task_setting;

task_outcome process_task(const task_setting *setting, const task *self, workspace *space);

#endif
