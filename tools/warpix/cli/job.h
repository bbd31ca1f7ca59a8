/* What the arguments of an operation's command ask for. */
#ifndef WPX_CLI_JOB_H
#define WPX_CLI_JOB_H

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/pipeline.h"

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

/* Reads the steps that --then parts, and the files that their options name. Prints a step's help
 * if it is asked for. The caller frees the job, whatever the outcome. */
parse_outcome parse_job(const command *first, argument_list arguments, job *self);
void free_job(job *self);

bool takes_planes(const job *self);
bool gives_planes(const job *self);

#endif
