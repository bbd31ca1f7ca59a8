#include "cli/job.h"

#include <stdlib.h>

#include "cli/help.h"
#include "cli/report.h"

static bool parse_quality(const char *text, void *field) {
    return parse_integers(text, 1, 1, 100, field);
}

static bool parse_format(const char *text, void *field) {
    *(const char **)field = text + (text[0] == '.');
    return wpx_is_picture_format(text) && text[text[0] == '.'] != '.';
}

static bool parse_list(const char *text, void *field) {
    return !*(const char **)field && parse_text(text, field);
}

static bool parse_colour(const char *text, void *field) {
    double rgb[3];
    return parse_text(text, field) && wpx_read_background(text, rgb) == WPX_OK;
}

static bool parse_metadata(const char *text, void *field) {
    static const char *const names[] = {"all", "none", NULL};
    return (*(wpx_metadata *)field = place_among(text, names)) != WPX_METADATA_DEFAULT;
}

static const value_kind colour_value = {
    parse_colour, "a name such as black, '#rrggbb', or one or three numbers from 0 to 255"};
static const value_kind metadata_value = {parse_metadata, "all or none"};
static const value_kind list_value = {parse_list, "one file, once; join several lists with cat"};
static const value_kind quality_value = {parse_quality, "a whole number from 1 to 100"};
static const value_kind format_value = {parse_format,
                                        "png, jpg, tif, pbm, pgm, ppm, pnm, pam or pfm"};
static const value_kind operation_value = {parse_text, "an operation, such as swirl"};

#define FIELD(name) .offset = offsetof(job, name)

const option job_options[] = {
    {"--output", "FILE|FOLDER", &path_value, FIELD(output), .short_name = "-o",
     .help = "a .png, .jpg, .tif, .pgm, .ppm, .pam, .pfm...; or -"},
    {"--then", "OPERATION", &operation_value, .ends_step = true,
     .help = "pass the result on to another operation"},
    {"--premultiply", FIELD(pipeline.premultiply),
     .help = "take a last band of no stated meaning as alpha"},
    {"--no-premultiply", FIELD(pipeline.no_premultiply),
     .help = "filter each channel alone, not weighed by alpha"},
    {"--background", "COLOUR", &colour_value, FIELD(save.background), .choices = "white black",
     .help = "where an output has no alpha (default: white)"},
    {"--metadata", "all|none", &metadata_value, FIELD(save.metadata), .choices = "all none",
     .help = "also keep the location and the like, or keep nothing"},
    {"--full-range", FIELD(full_range), .help = "white is the type's largest value, at any depth"},
    {"--list", "FILE", &list_value, FIELD(list),
     .help = "more inputs, one on each line, or from find -print0"},
    {"--format", "EXTENSION", &format_value, FIELD(save.format),
     .choices = "png jpg tif pbm pgm ppm pnm pam pfm",
     .help = "of the outputs in a folder, or on standard output"},
    {"--quality", "Q", &quality_value, FIELD(save.quality),
     .help = "JPEG: 1 to 100 (default: a JPEG input's, or 95)"},
    {"--skip-existing", FIELD(skip_existing), .help = "leave out the inputs whose output exists"},
    {"--in-place", FIELD(in_place), .help = "allow outputs to replace their inputs"},
    {"--device", "DEVICE", &device_value, FIELD(pipeline.device), .choices = DEVICE_CHOICES,
     .help = "auto (default: the quicker), cpu, cuda or cuda:N"},
    {"--threads", "N", &threads_value, FIELD(pipeline.threads),
     .help = "most CPU threads (default: every core)"},
    {"--verbose", FIELD(pipeline.verbose), .help = "print the device, the kernels and times"},
    {0},
};

bool takes_planes(const job *self) {
    return self->pipeline.steps[0].operation->takes_planes;
}

bool gives_planes(const job *self) {
    return self->pipeline.steps[self->pipeline.step_count - 1].operation->gives_planes;
}

static bool add_step(job *self, const command *named) {
    const operation *chosen = named->operation;
    pipeline *chain = &self->pipeline;
    if (!chosen)
        return REFUSE("--then is '%s', which makes no picture of another: run it alone",
                      named->name);
    if (chain->step_count > 0 && chosen->takes_planes)
        return REFUSE("--then is '%s', which takes several pictures: put it first", named->name);
    if (chain->step_count > 0 && gives_planes(self))
        return REFUSE("--then is '%s', but the step before it gives several pictures: put that "
                      "one last",
                      named->name);
    /* calloc may answer a size of 0 with NULL. */
    void *settings = calloc(1, chosen->settings_size + 1);
    if (!settings)
        return REFUSE("out of memory");
    chain->steps[chain->step_count++] = (pipeline_step){named->name, chosen, settings};
    return true;
}

/* Leaves the file names at the start of `arguments`, whose array the job's inputs share. */
static parse_outcome parse_steps(const command *named, argument_list arguments, job *self) {
    self->inputs.items = arguments.items;
    while (named && add_step(self, named)) {
        const pipeline_step *step = &self->pipeline.steps[self->pipeline.step_count - 1];
        const option_group groups[] = {{step->operation->options, step->settings},
                                       {job_options, self},
                                       {load_options, &self->load}};
        argument_list rest;
        parse_outcome outcome =
            parse_step(named->name, groups, sizeof groups / sizeof *groups, &arguments, &rest);
        if (outcome == PARSE_HELP)
            print_command_help(named);
        for (int i = 0; i < arguments.count; i++)
            self->inputs.items[self->inputs.count++] = arguments.items[i];
        if (outcome != PARSE_OK || rest.count == 0)
            return outcome;
        named = find_command(rest.items[0]);
        arguments = (argument_list){rest.items + 1, rest.count - 1};
    }
    return PARSE_REFUSED;
}

static bool settle_options(job *self) {
    pipeline *chain = &self->pipeline;
    if (self->full_range && self->load.raw_numbers)
        return REFUSE("--raw-numbers and --full-range contradict each other: leave one out");
    if (chain->premultiply && chain->no_premultiply)
        return REFUSE("--premultiply and --no-premultiply contradict each other: leave one out");
    return succeeded(wpx_read_background(self->save.background, chain->background));
}

parse_outcome parse_job(const command *first, argument_list arguments, job *self) {
    *self = (job){.command_name = first->name,
                  .pipeline.steps = calloc((size_t)arguments.count + 1, sizeof(pipeline_step)),
                  .load = DEFAULT_LOAD_SETTINGS,
                  .save = {WPX_PARAMS_INIT(save)}};
    if (!self->pipeline.steps) {
        report("out of memory");
        return PARSE_REFUSED;
    }
    parse_outcome outcome = parse_steps(first, arguments, self);
    if (outcome == PARSE_OK && !settle_options(self))
        outcome = PARSE_REFUSED;
    for (int i = 0; i < self->pipeline.step_count && outcome == PARSE_OK; i++) {
        const pipeline_step *step = &self->pipeline.steps[i];
        if (step->operation->prepare && !step->operation->prepare(step->settings))
            outcome = PARSE_REFUSED;
    }
    return outcome;
}

void free_job(job *self) {
    for (int i = 0; i < self->pipeline.step_count; i++) {
        const pipeline_step *step = &self->pipeline.steps[i];
        if (step->operation->release)
            step->operation->release(step->settings);
        free(step->settings);
    }
    free(self->pipeline.steps);
}
