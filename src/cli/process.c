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
    bool can_wait; /* for room to run alone */
    bool needs_room;
} task_run;

/* Whether the task should start again alone, in place of reporting this outcome. */
static bool waits_for_room(task_run *run, wpx_status status) {
    run->needs_room =
        run->can_wait && (status == WPX_ERROR_LIMIT || status == WPX_ERROR_OUT_OF_MEMORY);
    return run->needs_room;
}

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
static bool load_first_input(task_run *run, int64_t pixel_share) {
    const char *path = run->task->inputs[0];
    wpx_load_params params = run->asked->load.params;
    struct stat file;
    run->can_wait = pixel_share > 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    if (run->can_wait &&
        pixel_share < (params.max_pixels ? params.max_pixels : WPX_DEFAULT_MAX_PIXELS))
        params.max_pixels = pixel_share;
    wpx_status status = wpx_load(path, &run->source.images[0], &params, &run->info);
    return !waits_for_room(run, status) && report_load(status, path, &run->asked->load, run->info);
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

/* Even --in-place may not lose the pictures that were not read. */
static bool check_nothing_is_lost(const task_run *run, int32_t planes) {
    bool holds_more = run->info->page_count > 1 || run->info->has_unread_pictures;
    for (int32_t plane = 0; plane < planes && holds_more; plane++) {
        char name[PATH_MAX];
        name_output(run->task, plane, name);
        if (is_same_file(run->task->inputs[0], name))
            return REFUSE("%s: replacing it would lose its other pictures: choose another name",
                          name);
    }
    return true;
}

static bool finish_loading(task_run *run) {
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
    return !waits_for_room(run, status) && succeeded(status);
}

/* Takes *pictures from the source to the result. */
static bool compute(task_run *run, size_t tasks_left, workspace *space,
                    const picture_set **pictures) {
    bool is_named = run->tasks->named_after_inputs;
    picture_shape shape = shape_of(*pictures);
    report_about_input(run);
    bool ok = fit_pipeline(space, &shape);
    report_about(NULL);
    if (!ok || !check_nothing_is_lost(run, shape.count) ||
        (shape.count > 1 && !is_named && !check_named_outputs(run, shape.count)))
        return false;
    report_about_input(run);
    wpx_status status = run_pipeline(space, pictures, tasks_left);
    if (status != WPX_OK && !waits_for_room(run, status))
        report_pipeline_failure(space, is_named ? NULL : run->task->inputs[0]);
    report_about(NULL);
    return status == WPX_OK;
}

task_outcome process_task(const task_setting *setting, const task *self, workspace *space) {
    if (setting->asked->skip_existing && output_exists(self))
        return TASK_SKIPPED;
    task_run run = {setting->asked, setting->tasks, self, .source.count = self->input_count,
                    .watch = start_stopwatch(setting->asked->pipeline.verbose)};
    const picture_set *pictures = &run.source;
    bool ok = load_first_input(&run, setting->pixel_share) && finish_loading(&run) &&
              compute(&run, setting->tasks_left, space, &pictures);
    free_pictures(&run.source);
    ok = ok && save_outputs(&run, pictures);
    wpx_file_free(run.info);
    if (ok)
        return TASK_DONE;
    return run.needs_room ? TASK_NEEDS_ROOM : TASK_FAILED;
}
