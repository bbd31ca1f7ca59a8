/* What the arguments of an operation's command ask for. */
#ifndef WPX_BATCH_JOB_H
#define WPX_BATCH_JOB_H

#include "operations/pipeline.h"
#include "pictures/files.h"

typedef struct job {
    const char *command_name; /* the first step's */
    pipeline pipeline;
    argument_list inputs;
    const char *list;
    const char *output;
    bool in_place;
    bool skip_existing;
    bool full_range;
    load_settings load;
    wpx_save_params save;
} job;

/* The options that belong to the whole job, in whichever step they stand. */
extern const option job_options[];

void free_job(job *self);

bool takes_planes(const job *self);
bool gives_planes(const job *self);
bool gives_tensor(const job *self);

#endif
