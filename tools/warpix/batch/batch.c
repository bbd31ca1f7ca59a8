/* Each worker takes whole tasks, so while one decodes, others compute and encode, and memory holds
 * one picture for each worker however many there are to do. */
#include "batch/batch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "batch/outputs.h"
#include "batch/progress.h"
#include "console/report.h"
#include "pictures/files.h"

typedef struct batch {
    const job *asked;
    const task_list *tasks;
    atomic_size_t next_task;
    int64_t memory_share;
    /* Tasks hold it as readers. One that needs more than its share runs alone, as the writer. */
    pthread_rwlock_t room;
    progress progress;
    tensor_file *tensor; /* that all the tasks fill, or NULL */
    struct worker *workers;
    int32_t worker_count;
} batch;

typedef struct worker {
    batch *batch;
    workspace *space;
    pthread_t thread;
} worker;

static task_outcome run_task(const worker *self, size_t index) {
    batch *shared = self->batch;
    const task *next = &shared->tasks->items[index];
    task_setting setting = {shared->asked, shared->tasks, shared->tasks->count - index,
                            shared->memory_share, shared->tensor};
    pthread_rwlock_rdlock(&shared->room);
    task_outcome outcome = process_task(&setting, next, self->space);
    pthread_rwlock_unlock(&shared->room);
    if (outcome != TASK_NEEDS_ROOM)
        return outcome;
    setting.memory_share = 0;
    pthread_rwlock_wrlock(&shared->room);
    for (int32_t i = 0; i < shared->worker_count; i++)
        release_buffers(shared->workers[i].space);
    outcome = process_task(&setting, next, self->space);
    release_buffers(self->space);
    pthread_rwlock_unlock(&shared->room);
    return outcome;
}

static void *work(void *argument) {
    const worker *self = argument;
    batch *shared = self->batch;
    for (size_t i = shared->next_task++; i < shared->tasks->count; i = shared->next_task++) {
        task_outcome outcome = run_task(self, i);
        count_outcome(&shared->progress, outcome);
        /* A tensor that lacks a picture is of no use. */
        if (outcome == TASK_FAILED && shared->tensor)
            shared->next_task = shared->tasks->count;
    }
    return NULL;
}

/* The caller is the first worker. If a thread is refused, the others take on its tasks. */
static void run_workers(batch *shared) {
    worker *workers = shared->workers;
    int32_t started = 1;
    for (; started < shared->worker_count; started++) {
        workers[started].batch = shared;
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    workers[0].batch = shared;
    work(&workers[0]);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
}

/* A container that passes its limit is killed, and sees no failed allocation. */
static int64_t memory_limit(void) {
    int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    FILE *group = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!group)
        return machine;
    char line[32];
    int64_t limit = fgets(line, sizeof line, group) ? strtoll(line, NULL, 10) : 0;
    (void)fclose(group);
    return limit > 0 && limit < machine ? limit : machine;
}

/* The workers together stay within half of the memory. */
static int64_t memory_share_of(int32_t workers) {
    return workers > 1 ? memory_limit() / 2 / workers : 0;
}

/* In place of finish_progress, since the tensor is written whole or not at all. */
static bool finish_shared_tensor(batch *shared) {
    if (shared->progress.outcomes[TASK_FAILED] == 0)
        return finish_progress(&shared->progress) && succeeded(finish_tensor(shared->tensor));
    show_status_line("");
    discard_tensor(shared->tensor);
    return false;
}

static bool run_tasks(const job *asked, const task_list *tasks, size_t unreadable) {
    int32_t threads = wpx_cpu_threads(asked->pipeline.threads);
    int32_t count = tasks->count < (size_t)threads ? (int32_t)tasks->count : threads;
    const char *output = tasks->items[0].output;
    tensor_file tensor;
    if (tasks->share_output)
        tensor = tensor_for(asked, output, (int64_t)tasks->count);
    /* A pipe takes the pictures only in order. */
    if (tasks->share_output && is_stream_output(output))
        count = 1;
    worker *workers = calloc((size_t)count, sizeof *workers);
    if (!workers)
        return REFUSE("out of memory");
    batch shared = {asked,
                    tasks,
                    .memory_share = memory_share_of(count),
                    .room = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                    .tensor = tasks->share_output ? &tensor : NULL,
                    .workers = workers,
                    .worker_count = count};
    bool ok = true;
    for (int32_t i = 0; i < count && ok; i++) {
        workers[i].space = open_workspace(&asked->pipeline,
                                          count == 1 ? asked->pipeline.threads : threads / count);
        ok = workers[i].space != NULL;
    }
    ok = ok && make_output_folder(tasks);
    if (ok) {
        shared.progress = start_progress(tasks->count, unreadable);
        run_workers(&shared);
        ok = shared.tensor ? finish_shared_tensor(&shared) : finish_progress(&shared.progress);
    }
    for (int32_t i = 0; i < count; i++)
        close_workspace(workers[i].space);
    free(workers);
    return ok;
}

bool run_job(const job *asked) {
    input_list inputs = {0};
    task_list tasks = {0};
    bool ok = gather_inputs(asked, &inputs) && name_tasks(asked, &inputs, &tasks) &&
              check_outputs(asked, &tasks) && run_tasks(asked, &tasks, inputs.unreadable);
    free_tasks(&tasks);
    free_inputs(&inputs);
    return ok;
}
