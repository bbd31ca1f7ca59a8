/* A job's input files, with each folder and list replaced by what it holds. */
#ifndef WPX_BATCH_INPUTS_H
#define WPX_BATCH_INPUTS_H

#include "batch/job.h"

typedef struct input_list {
    char **paths;
    size_t count;
    size_t capacity;
    size_t unreadable; /* pictures in folders that were left out, and reported */
    bool is_plural;    /* there may be several, even if there is one today */
} input_list;

/* Fills a zeroed list with at least one path, or reports why not. The caller frees it either way.
 */
bool gather_inputs(const job *asked, input_list *inputs);
void free_inputs(input_list *inputs);

/* Whether the output, which need not exist, is a folder for these inputs' results. */
bool means_folder(const char *output, const input_list *inputs);

/* Whether several inputs all go into one tensor's file. */
bool fills_one_tensor(const job *asked, const input_list *inputs);

#endif
