#include "cli/files.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"
#include "cli/stopwatch.h"

#define NUMBER_MARK "%d"

static bool check_input_count(const char *command_name, const operation *chosen,
                              const job_files *files) {
    argument_list inputs = files->inputs;
    if (inputs.count == 0)
        return REFUSE("%s needs an input file: see 'warpix %s --help'", command_name, command_name);
    if (inputs.count > 1 && !chosen->takes_planes)
        return REFUSE("%s takes one input, but '%s' follows '%s': %s", command_name,
                      inputs.items[1], inputs.items[0],
                      files->output ? "run it once for each, and quote a value that has spaces"
                                    : "name the output with -o");
    if (inputs.count > MAX_PICTURES)
        return REFUSE("%s has %d inputs: give one for each channel, up to %d", command_name,
                      inputs.count, MAX_PICTURES);
    return true;
}

bool check_file_names(const char *command_name, const operation *chosen, const job_files *files) {
    if (!check_input_count(command_name, chosen, files))
        return false;
    if (!files->output)
        return REFUSE("%s needs an output file: add -o %s", command_name,
                      chosen->gives_planes ? "PATTERN, such as plane%d.pgm" : "FILE");
    if (strlen(files->output) >= PATH_MAX)
        return REFUSE("%s: the name is too long: keep it under %d bytes", files->output, PATH_MAX);
    const char *mark = strstr(files->output, NUMBER_MARK);
    if (chosen->gives_planes && (!mark || strstr(mark + 1, NUMBER_MARK)))
        return REFUSE("--output is '%s': give a name with one %%d for the channel's number, such "
                      "as plane%%d.pgm",
                      files->output);
    return true;
}

static void name_output(const operation *chosen, const char *output, int32_t index,
                        char name[PATH_MAX]) {
    const char *mark = chosen->gives_planes ? strstr(output, NUMBER_MARK) : NULL;
    if (mark)
        (void)snprintf(name, PATH_MAX, "%.*s%d%s", (int)(mark - output), output, index,
                       mark + strlen(NUMBER_MARK));
    else
        (void)snprintf(name, PATH_MAX, "%s", output);
}

void survive_failed_writes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool is_same_file(const char *first_path, const char *second_path) {
    struct stat first;
    struct stat second;
    return stat(first_path, &first) == 0 && stat(second_path, &second) == 0 &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_read(const char *path, const operation *chosen, const void *settings,
                    argument_list inputs) {
    for (int i = 0; i < inputs.count; i++)
        if (is_same_file(inputs.items[i], path))
            return true;
    for (const option *row = chosen->options; row->name; row++) {
        const char *named = path_given_to(row, settings);
        if (named && is_same_file(named, path))
            return true;
    }
    return false;
}

bool check_outputs(const operation *chosen, const void *settings, const job_files *files,
                   int32_t count) {
    char names[MAX_PICTURES][PATH_MAX];
    for (int32_t i = 0; i < count; i++) {
        name_output(chosen, files->output, i, names[i]);
        if (!files->in_place && is_read(names[i], chosen, settings, files->inputs))
            return REFUSE(
                "%s: the output is also the input: choose another name, or add --in-place",
                names[i]);
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (is_same_file(names[earlier], names[i]))
                return REFUSE("%s and %s are one file: choose other names", names[earlier],
                              names[i]);
        if (!succeeded(wpx_save_check(names[i], &files->save)))
            return false;
    }
    return true;
}

static void report_notice(const char *path) {
    if (*wpx_file_notice())
        report("%s: %s", path, wpx_file_notice());
}

static bool load(const char *path, bool verbose, wpx_image *image) {
    stopwatch watch = start_stopwatch(verbose);
    wpx_file_info *info = NULL;
    if (!succeeded(wpx_load(path, image, NULL, &info)))
        return false;
    char detail[64];
    (void)snprintf(detail, sizeof detail, "%s, %dx%d, %s", info->format, image->width,
                   image->height, wpx_format_name(image->format));
    wpx_file_free(info);
    report_notice(path);
    report_lap(&watch, "load", detail);
    return true;
}

static bool check_plane(const char *path, const wpx_image *plane, const char *first_path,
                        const wpx_image *first) {
    if (wpx_format_channels(plane->format) != 1)
        return REFUSE("%s has %d channels: give grey pictures, such as 'warpix split' writes", path,
                      wpx_format_channels(plane->format));
    if (plane->width != first->width || plane->height != first->height ||
        plane->format != first->format)
        return REFUSE("%s is %dx%d %s, but %s is %dx%d %s: give planes of one size and type", path,
                      plane->width, plane->height, wpx_format_name(plane->format), first_path,
                      first->width, first->height, wpx_format_name(first->format));
    return true;
}

bool load_inputs(const operation *chosen, const job_files *files, bool verbose, picture_set *set) {
    char **paths = files->inputs.items;
    set->count = files->inputs.count;
    for (int32_t i = 0; i < set->count; i++) {
        if (!load(paths[i], verbose, &set->images[i]))
            return false;
        if (chosen->takes_planes && !check_plane(paths[i], &set->images[i], paths[0], set->images))
            return false;
    }
    return true;
}

bool save_picture(const char *path, const wpx_image *picture) {
    if (!succeeded(wpx_save(picture, path, NULL)))
        return false;
    report_notice(path);
    return true;
}

bool save_outputs(const operation *chosen, const job_files *files, bool verbose,
                  const picture_set *set) {
    stopwatch watch = start_stopwatch(verbose);
    char names[MAX_PICTURES][PATH_MAX];
    wpx_output_file outputs[MAX_PICTURES];
    wpx_status status = WPX_OK;
    int32_t written = 0;
    while (written < set->count && status == WPX_OK) {
        name_output(chosen, files->output, written, names[written]);
        status = wpx_save_unpublished(&set->images[written], names[written], &files->save,
                                      &outputs[written]);
        if (status == WPX_OK)
            report_notice(names[written++]);
    }
    while (written-- > 0) {
        wpx_status published = wpx_output_publish(&outputs[written], status);
        if (status == WPX_OK)
            status = wpx_name_failure(published, names[written]);
    }
    if (status == WPX_OK)
        report_lap(&watch, "save", "");
    return succeeded(status);
}
