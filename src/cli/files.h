/* A command's input and output files. Functions that return false have reported why. */
#ifndef WPX_CLI_FILES_H
#define WPX_CLI_FILES_H

#include "cli/operation.h"
#include "io/files.h"

typedef struct job_files {
    argument_list inputs;
    const char *output; /* for planes, a pattern with a %d */
    bool in_place;
    wpx_save_params save;
} job_files;

/* Makes a closed pipe or a file size limit a failed write, with a message and a clean-up. */
void survive_failed_writes(void);

/* By identity, so that links and other spellings count. */
bool is_same_file(const char *first_path, const char *second_path);

/* Checks that the operation has as many names as it takes. Touches no file. */
bool check_file_names(const char *command_name, const operation *chosen, const job_files *files);

/* Checks that the first `count` outputs can be written, and would replace neither each other nor a
 * file that the job reads, those named in the operation's `settings` included. */
bool check_outputs(const operation *chosen, const void *settings, const job_files *files,
                   int32_t count);

/* Fills an empty set, which the caller frees, after a failure too. */
bool load_inputs(const operation *chosen, const job_files *files, bool verbose, picture_set *set);

/* Saves a picture that is no operation's result, and reports what had to change. */
bool save_picture(const char *path, const wpx_image *picture);

bool save_outputs(const operation *chosen, const job_files *files, bool verbose,
                  const picture_set *set);

#endif
