/* What every operation's command does: read the options, load, run the pipeline, save. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/help.h"
#include "cli/pipeline.h"
#include "cli/report.h"
#include "cli/stopwatch.h"
#include "io/io.h"

typedef struct job_settings {
    const char *output;
    bool in_place;
    wpx_save_params save;
    pipeline pipeline;
} job_settings;

static bool parse_quality(const char *text, void *field) {
    return parse_integers(text, 1, 1, 100, field);
}

static bool parse_threads(const char *text, void *field) {
    return parse_integers(text, 1, 1, WPX_MAX_THREADS, field);
}

static const value_kind quality_value = {parse_quality, "a whole number from 1 to 100"};
static const value_kind threads_value = {parse_threads,
                                         "a whole number from 1 to " SPELL(WPX_MAX_THREADS)};

#define FIELD(name) .offset = offsetof(job_settings, name)

static const option job_options[] = {
    {"--output", "FILE", &path_value, FIELD(output), .short_name = "-o",
     .help = "a .png, .jpg, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"},
    {"--in-place", FIELD(in_place), .help = "allow the output to replace the input"},
    {"--quality", "Q", &quality_value, FIELD(save.quality),
     .help = "for a JPEG output: 1 to 100 (default: 95)"},
    {"--device", "DEVICE", &device_value, FIELD(pipeline.device),
     .help = "auto (default: the quicker), cpu, cuda or cuda:N"},
    {"--threads", "N", &threads_value, FIELD(pipeline.threads),
     .help = "most CPU threads (default: every core)"},
    {"--verbose", FIELD(pipeline.verbose), .help = "print the device, the kernel and times"},
    {0},
};

/* By identity, so that links and other spellings count. */
static bool is_same_file(const char *first_path, const char *second_path) {
    struct stat first;
    struct stat second;
    return stat(first_path, &first) == 0 && stat(second_path, &second) == 0 &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_files(const char *command_name, const job_settings *job, argument_list inputs) {
    if (inputs.count == 0)
        return REFUSE("%s needs an input file: see 'warpix %s --help'", command_name, command_name);
    if (inputs.count > 1)
        return REFUSE("%s takes one input, but '%s' follows '%s': name the output with -o",
                      command_name, inputs.items[1], inputs.items[0]);
    if (!job->output)
        return REFUSE("%s needs an output file: add -o FILE", command_name);
    if (!job->in_place && is_same_file(inputs.items[0], job->output))
        return REFUSE("%s: the output is also the input: choose another name, or add --in-place",
                      job->output);
    return succeeded(wpx_save_check(job->output, &job->save));
}

static bool load(const job_settings *job, const char *path, wpx_image *image) {
    stopwatch watch = start_stopwatch(job->pipeline.verbose);
    wpx_file_info info;
    if (!succeeded(wpx_load(path, image, &info)))
        return false;
    char detail[64];
    (void)snprintf(detail, sizeof detail, "%s, %dx%d, %s", info.format_name, image->width,
                   image->height, wpx_format_name(image->format));
    report_lap(&watch, "load", detail);
    return true;
}

static bool save(const job_settings *job, const char *path, const wpx_image *image) {
    stopwatch watch = start_stopwatch(job->pipeline.verbose);
    wpx_save_notice notice;
    if (!succeeded(wpx_save(path, image, &job->save, &notice)))
        return false;
    report_lap(&watch, "save", "");
    if (notice.text[0] != '\0')
        report("%s: %s", path, notice.text);
    return true;
}

static bool process_file(const job_settings *job, const char *input, const char *output) {
    wpx_image source;
    wpx_image result = {0};
    bool ok = load(job, input, &source) && run_pipeline(&job->pipeline, input, &source, &result);
    wpx_image_free(&source);
    ok = ok && save(job, output, &result);
    wpx_image_free(&result);
    return ok;
}

static bool parse_and_process(const command *self, void *settings, argument_list arguments) {
    const operation *chosen = self->operation;
    pipeline_step step = {.operation = chosen, .settings = settings};
    job_settings job = {.save = {WPX_PARAMS_INIT(save)},
                        .pipeline = {.steps = &step, .step_count = 1}};
    const option_group groups[] = {{chosen->options, settings}, {job_options, &job}};
    const int group_count = sizeof groups / sizeof *groups;

    parse_outcome outcome = parse_options(self->name, groups, group_count, &arguments);
    if (outcome == PARSE_HELP) {
        print_command_help(self, groups, group_count);
        return true;
    }
    return outcome == PARSE_OK && (!chosen->check || chosen->check(settings)) &&
           check_files(self->name, &job, arguments) &&
           process_file(&job, arguments.items[0], job.output);
}

int run_operation(const command *self, argument_list arguments) {
    /* A closed pipe or a file size limit should be a failed write, with a message and a clean-up.
     */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    void *settings = calloc(1, self->operation->settings_size);
    bool ok = settings ? parse_and_process(self, settings, arguments) : REFUSE("out of memory");
    free(settings);
    return ok ? EXIT_SUCCESS : EXIT_ERROR;
}
