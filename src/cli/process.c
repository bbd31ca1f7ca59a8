/* What every operation's command does: read the options, load, run the pipeline, save. */
#include <stdlib.h>

#include "cli/files.h"
#include "cli/help.h"
#include "cli/pipeline.h"
#include "cli/report.h"

typedef struct job_settings {
    job_files files;
    pipeline pipeline;
} job_settings;

static bool parse_quality(const char *text, void *field) {
    return parse_integers(text, 1, 1, 100, field);
}

static const value_kind quality_value = {parse_quality, "a whole number from 1 to 100"};

#define FIELD(name) .offset = offsetof(job_settings, name)

static const option job_options[] = {
    {"--output", "FILE", &path_value, FIELD(files.output), .short_name = "-o",
     .help = "a .png, .jpg, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"},
    {"--in-place", FIELD(files.in_place), .help = "allow the output to replace the input"},
    {"--quality", "Q", &quality_value, FIELD(files.save.quality),
     .help = "for a JPEG output: 1 to 100 (default: 95)"},
    {"--device", "DEVICE", &device_value, FIELD(pipeline.device),
     .help = "auto (default: the quicker), cpu, cuda or cuda:N"},
    {"--threads", "N", &threads_value, FIELD(pipeline.threads),
     .help = "most CPU threads (default: every core)"},
    {"--verbose", FIELD(pipeline.verbose), .help = "print the device, the kernel and times"},
    {0},
};

static bool process(const job_settings *job, const operation *chosen, const void *settings) {
    const job_files *files = &job->files;
    picture_set source = {0};
    picture_set result = {0};
    bool ok = check_outputs(chosen, settings, files, 1) &&
              load_inputs(chosen, files, job->pipeline.verbose, &source);
    picture_shape shape = shape_of(&source);
    /* Only the picture tells how many planes there will be. */
    ok = ok && fit_pipeline(&job->pipeline, &shape) &&
         (shape.count == 1 || check_outputs(chosen, settings, files, shape.count)) &&
         run_pipeline(&job->pipeline, files->inputs.items[0], &source, &result);
    free_pictures(&source);
    ok = ok && save_outputs(chosen, files, job->pipeline.verbose, &result);
    free_pictures(&result);
    return ok;
}

static bool parse_and_process(const command *self, void *settings, argument_list arguments) {
    const operation *chosen = self->operation;
    pipeline_step step = {.operation = chosen, .settings = settings};
    job_settings job = {.files.save = {WPX_PARAMS_INIT(save)},
                        .pipeline = {.steps = &step, .step_count = 1}};
    const option_group groups[] = {{chosen->options, settings}, {job_options, &job}};
    const int group_count = sizeof groups / sizeof *groups;

    parse_outcome outcome = parse_options(self->name, groups, group_count, &arguments);
    if (outcome == PARSE_HELP) {
        print_command_help(self, groups, group_count);
        return true;
    }
    job.files.inputs = arguments;
    return outcome == PARSE_OK && check_file_names(self->name, chosen, &job.files) &&
           (!chosen->prepare || chosen->prepare(settings)) && process(&job, chosen, settings);
}

int run_operation(const command *self, argument_list arguments) {
    survive_failed_writes();
    const operation *chosen = self->operation;
    /* calloc may answer a size of 0 with NULL. */
    void *settings = calloc(1, chosen->settings_size + 1);
    bool ok = settings ? parse_and_process(self, settings, arguments) : REFUSE("out of memory");
    if (settings && chosen->release)
        chosen->release(settings);
    free(settings);
    return ok ? EXIT_SUCCESS : EXIT_ERROR;
}
