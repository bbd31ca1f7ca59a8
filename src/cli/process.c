#include "cli/process.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/files.h"
#include "cli/report.h"
#include "cli/stopwatch.h"

typedef struct task_run {
    const job *asked;
    const task_list *tasks;
    const task *task;
    picture_set source;
    wpx_file_info *info; /* the first input's */
    stopwatch watch;
} task_run;

/* Where several tasks print, each line says whose it is. */
static void report_about_input(const task_run *run) {
    report_about(run->tasks->named_after_inputs ? run->task->inputs[0] : NULL);
}

static void lap(task_run *run, const char *stage, const char *detail) {
    report_about_input(run);
    report_lap(&run->watch, stage, detail);
    report_about(NULL);
}

static bool is_jpeg(const char *format) {
    return strcasecmp(format, "jpg") == 0 || strcasecmp(format, "jpeg") == 0;
}

/* Of an output that is named after its input. NULL: it follows the input's content. */
static const char *named_format(const job *asked, const task *self) {
    const char *extension = wpx_picture_extension(self->output);
    if (asked->save.format)
        return asked->save.format;
    return extension[0] ? extension + 1 : NULL;
}

static bool check_named_outputs(const task_run *run, int32_t planes) {
    if (!check_clashes(run->asked, run->tasks, planes))
        return false;
    for (int32_t plane = 0; plane < planes; plane++) {
        char name[PATH_MAX];
        name_output(run->task, plane, name);
        if (!check_picture_output(name, &run->asked->save))
            return false;
    }
    return true;
}

bool check_outputs(const job *asked, const task_list *tasks) {
    /* Only the picture tells how many planes there will be. */
    if (!tasks->named_after_inputs)
        return check_named_outputs(&(task_run){asked, tasks, .task = tasks->items}, 1);
    bool quality_applies = asked->save.quality == 0;
    for (size_t i = 0; i < tasks->count && !quality_applies; i++) {
        const char *format = named_format(asked, &tasks->items[i]);
        quality_applies = !format || is_jpeg(format);
    }
    if (!quality_applies)
        return REFUSE("--quality is %d, but no output is a JPEG: leave it out, or add --format jpg",
                      asked->save.quality);
    return check_clashes(asked, tasks, gives_planes(asked) ? MAX_PICTURES : 1);
}

static bool output_exists(const task *self) {
    char name[PATH_MAX];
    name_output(self, 0, name);
    struct stat file;
    return !wpx_output_is_stream(name) && stat(name, &file) == 0 && S_ISREG(file.st_mode);
}

/* A pipe cannot be read again, so it is never put off. */
static task_outcome load_first_input(task_run *run, int64_t pixel_share) {
    const char *path = run->task->inputs[0];
    wpx_load_params params = run->asked->load.params;
    struct stat file;
    bool can_wait = pixel_share > 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    if (can_wait && pixel_share < (params.max_pixels ? params.max_pixels : WPX_DEFAULT_MAX_PIXELS))
        params.max_pixels = pixel_share;
    wpx_status status = wpx_load(path, &run->source.images[0], &params, &run->info);
    if (can_wait && (status == WPX_ERROR_LIMIT || status == WPX_ERROR_OUT_OF_MEMORY))
        return TASK_NEEDS_ROOM;
    return report_load(status, path, &run->asked->load, run->info) ? TASK_DONE : TASK_FAILED;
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

static bool load_other_planes(task_run *run) {
    char *const *paths = run->task->inputs;
    wpx_image *planes = run->source.images;
    for (int32_t i = 0; i < run->source.count; i++)
        if ((i > 0 && !load_picture(paths[i], &planes[i], &run->asked->load)) ||
            !check_plane(paths[i], &planes[i], paths[0], planes))
            return false;
    return true;
}

static bool finish_loading(task_run *run) {
    const char *path = run->task->inputs[0];
    if (run->info->page_count > 1 && is_same_file(path, run->task->output))
        return REFUSE("%s: replacing it would lose %d of its pages: choose another name", path,
                      run->info->page_count - 1);
    if (takes_planes(run->asked) && !load_other_planes(run))
        return false;
    const wpx_image *image = &run->source.images[0];
    char detail[64];
    (void)snprintf(detail, sizeof detail, "%s, %dx%d, %s", run->info->format, image->width,
                   image->height, wpx_format_name(image->format));
    lap(run, "load", detail);
    return true;
}

static wpx_save_params save_params_of(const task_run *run) {
    wpx_save_params params = run->asked->save;
    params.profile = run->info->profile;
    params.profile_bytes = run->info->profile_bytes;
    if (run->tasks->named_after_inputs) {
        const char *format = named_format(run->asked, run->task);
        params.format = format ? format : run->info->format;
        params.quality = is_jpeg(params.format) ? params.quality : 0;
    }
    return params;
}

/* No file is replaced until all are written. Plane 0 comes last: --skip-existing looks for it. */
static bool save_outputs(task_run *run, const picture_set *result) {
    wpx_save_params params = save_params_of(run);
    char names[MAX_PICTURES][PATH_MAX];
    wpx_output_file outputs[MAX_PICTURES];
    wpx_status status = WPX_OK;
    int32_t written = 0;
    run->watch = start_stopwatch(run->watch.verbose);
    while (written < result->count && status == WPX_OK) {
        name_output(run->task, written, names[written]);
        status = wpx_save_unpublished(&result->images[written], names[written], &params,
                                      &outputs[written]);
        if (status == WPX_OK)
            report_file_notice(names[written++]);
    }
    while (written-- > 0) {
        wpx_status published = wpx_output_publish(&outputs[written], status);
        if (status == WPX_OK)
            status = wpx_name_failure(published, names[written]);
    }
    if (status == WPX_OK)
        lap(run, "save", "");
    return succeeded(status);
}

static const picture_set *compute(const task_run *run, size_t tasks_left, workspace *space) {
    const picture_set *result = NULL;
    picture_shape shape = shape_of(&run->source);
    report_about_input(run);
    if (fit_pipeline(space, &shape) && (shape.count == 1 || run->tasks->named_after_inputs ||
                                        check_named_outputs(run, shape.count)))
        result = run_pipeline(space, run->tasks->named_after_inputs ? NULL : run->task->inputs[0],
                              &run->source, tasks_left);
    report_about(NULL);
    return result;
}

task_outcome process_task(const task_setting *setting, const task *self, workspace *space) {
    if (setting->asked->skip_existing && output_exists(self))
        return TASK_SKIPPED;
    task_run run = {setting->asked, setting->tasks, self, .source.count = self->input_count,
                    .watch = start_stopwatch(setting->asked->pipeline.verbose)};
    task_outcome outcome = load_first_input(&run, setting->pixel_share);
    if (outcome == TASK_DONE) {
        const picture_set *result =
            finish_loading(&run) ? compute(&run, setting->tasks_left, space) : NULL;
        free_pictures(&run.source);
        outcome = result && save_outputs(&run, result) ? TASK_DONE : TASK_FAILED;
    }
    wpx_file_free(run.info);
    return outcome;
}
