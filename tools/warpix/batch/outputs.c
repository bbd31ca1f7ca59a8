#include "batch/outputs.h"

#include <string.h>
#include <strings.h>

#include "common/failure.h"
#include "console/report.h"
#include "operations/tensor.h"

static bool is_jpeg(const char *format) {
    return wpx_file_format_holds(format) & WPX_HOLDS_QUALITY;
}

/* Of an output that is named after its input. NULL: it follows the input's content. */
static const char *named_format(const job *asked, const task *self) {
    const char *extension = wpx_picture_extension(self->output);
    if (asked->save.format)
        return asked->save.format;
    return extension[0] ? extension + 1 : NULL;
}

/* For raw frames or a tensor. */
static bool check_plain_output(const job *asked, const char *path) {
    const char *extension = strrchr(basename(path), '.');
    if (gives_tensor(asked) && !is_stream_output(path) &&
        strcasecmp(extension ? extension : "", ".npy") != 0)
        return REFUSE("%s: to-tensor writes NumPy's format: name a .npy, or a folder such as out/",
                      path);
    if (wpx_picture_extension(path)[0] && asked->load.yuv.output)
        return REFUSE("%s: --yuv-out writes raw frames, not a picture: name a .yuv", path);
    if (is_standard_path(path) && isatty(STDOUT_FILENO))
        return REFUSE("-: standard output is a terminal: redirect it, or name a file");
    return succeeded(wpx_output_check(path));
}

static bool check_named_outputs(const job *asked, const task_list *tasks, int32_t planes) {
    if (!check_clashes(asked, tasks, planes))
        return false;
    for (int32_t plane = 0; plane < planes; plane++) {
        char name[PATH_MAX];
        name_output(tasks->items, plane, name);
        if (!(asked->load.yuv.output || gives_tensor(asked)
                  ? check_plain_output(asked, name)
                  : check_picture_output(name, &asked->save)))
            return false;
    }
    return true;
}

bool check_outputs(const job *asked, const task_list *tasks) {
    /* Only the picture tells how many planes there will be. */
    if (!tasks->named_after_inputs)
        return check_named_outputs(asked, tasks, 1);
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

tensor_file tensor_for(const job *asked, const char *path, int64_t count) {
    const pipeline_step *last = asked->pipeline.steps[asked->pipeline.step_count - 1];
    return (tensor_file){path, count, has_channels_last(last), option_in_samples(last),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
}

bool output_exists(const task *self) {
    char name[PATH_MAX];
    name_output(self, 0, name);
    struct stat file;
    return !is_stream_output(name) && stat(name, &file) == 0 && S_ISREG(file.st_mode);
}

/* NULL: as the output's name says. */
static const char *format_for(const task_outputs *self, const wpx_file_info *source) {
    if (!self->tasks->named_after_inputs)
        return self->asked->save.format;
    const char *format = named_format(self->asked, self->task);
    return format ? format : source->format;
}

bool output_keeps_palette(const task_outputs *self, const wpx_file_info *source) {
    return !self->asked->load.yuv.output &&
           wpx_save_keeps_palette(source, self->task->output, format_for(self, source));
}

bool name_outputs(task_outputs *self, int32_t planes, const wpx_file_info *source) {
    bool is_named = self->tasks->named_after_inputs;
    if (planes > 1 && !is_named && !check_named_outputs(self->asked, self->tasks, planes))
        return false;
    const char *format = gives_tensor(self->asked) ? NULL : format_for(self, source);
    if (is_named && !self->asked->save.format && is_jpeg(format) && !is_jpeg(source->format))
        return REFUSE("%s: the content is %s, which an output of that name would make a lossy "
                      "JPEG: rename it, or choose with --format",
                      self->task->inputs[0], source->format);
    for (self->count = 0; self->count < planes; self->count++) {
        struct output *next = &self->items[self->count];
        name_output(self->task, self->count, next->name);
        next->format = format;
        next->replaced_input = -1;
        for (int32_t i = 0; self->asked->in_place && i < self->task->input_count; i++)
            if (is_same_file(self->task->inputs[i], next->name))
                next->replaced_input = i;
    }
    return true;
}

wpx_status create_outputs(task_outputs *self, int32_t pages) {
    if (self->shared_tensor && pages > 1)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: it has %d pages, but each of several inputs is one picture of the "
                        "tensor: pick one with --page, or write to a folder",
                        self->task->inputs[0], pages);
    if (gives_tensor(self->asked)) {
        self->tensor = tensor_for(self->asked, self->task->output, pages);
        return WPX_OK;
    }
    for (struct output *next = self->items; next < self->items + self->count; next++)
        WPX_TRY(self->asked->load.yuv.output
                    ? wpx_output_create(next->name, &next->frames, &next->stream)
                    : create_pages(next->name, next->format, pages, &next->writer));
    return WPX_OK;
}

bool check_new_band(const task_outputs *self, const meant_set *result) {
    const struct output *output = self->items;
    const char *extension = wpx_picture_extension(output->name);
    const char *format = output->format ? output->format : extension + (extension[0] == '.');
    uint32_t holds = wpx_file_format_holds(format);
    wpx_save_params done = {0};
    describe_changes(&self->asked->pipeline, &done);
    if (!(done.changes & WPX_CHANGE_REORDERED) || holds == 0 || (holds & WPX_HOLDS_BAND) ||
        wpx_format_channels(result->set->images[0].format) % 2 || result->meanings[0].has_alpha)
        return true;
    return REFUSE(
        "%s: the last channel is not alpha, and this format has no other place for it: write a "
        ".tif or .pam, or add --premultiply to make it alpha",
        output->name);
}

/* Whose metadata the output takes. A plane without georeferencing lies where the others do. */
static const wpx_file_info *main_source(const task_outputs *self, wpx_file_info *const *sources) {
    for (int32_t i = 0; i < self->task->input_count; i++)
        if (sources[i]->is_georeferenced)
            return sources[i];
    return sources[0];
}

static wpx_save_params params_for(const task_outputs *self, const struct output *output,
                                  const meant_set *results, wpx_file_info *const *sources) {
    const meaning *result = &results->meanings[output - self->items];
    wpx_save_params params = self->asked->save;
    params.in_place = output->replaced_input >= 0;
    params.info = params.in_place ? sources[output->replaced_input] : main_source(self, sources);
    if (!params.info->record)
        params.info = NULL;
    if (self->tasks->named_after_inputs && !is_jpeg(output->format))
        params.quality = 0;
    describe_changes(&self->asked->pipeline, &params);
    if (params.changes & WPX_CHANGE_RESIZED)
        memcpy(params.box, results->box, sizeof params.box);
    /* Planes of unlike depths fit only the full range that they were loaded in. */
    for (int32_t i = 1; i < self->task->input_count; i++)
        if (sources[i]->maxval != sources[0]->maxval && !self->asked->load.raw_numbers)
            params.changes |= WPX_CHANGE_CONVERTED;
    params.nodata = result->has_nodata ? &result->nodata : NULL;
    if (!result->has_nodata)
        params.changes |= WPX_CHANGE_UNMARKED;
    params.last_channel = result->has_alpha ? WPX_LAST_CHANNEL_ALPHA : WPX_LAST_CHANNEL_BAND;
    bool has_old_bands = !(params.changes & WPX_CHANGE_RECOLORED);
    params.bands = params.changes & WPX_CHANGE_REORDERED && has_old_bands ? result->bands : NULL;
    return params;
}

static wpx_status add_frame(const task_outputs *self, struct output *output,
                            const meant_set *result, const wpx_file_info *source) {
    ptrdiff_t index = output - self->items;
    wpx_image picture = result->set->images[index];
    picture.alpha = result->meanings[index].has_alpha ? WPX_ALPHA_STRAIGHT : WPX_ALPHA_DEFAULT;
    if (self->pages == 0)
        output->first_frame = shape_of(result->set);
    if (picture.width != output->first_frame.width || picture.height != output->first_frame.height)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: the pages differ in size, which raw frames cannot say: pick one with "
                        "--page",
                        output->name);
    if (source->profile && self->asked->save.metadata != WPX_METADATA_NONE)
        (void)snprintf(output->notices.text, sizeof output->notices.text,
                       "to fit raw frames, the colour profile was dropped\n");
    return write_raw_frame(output->name, &self->asked->load.yuv, &picture,
                           self->asked->pipeline.background, output->stream);
}

static wpx_status add_to_tensor(task_outputs *self, const meant_set *result) {
    tensor_item item = {result->set->images, self->task->inputs[0], result->last_type};
    return self->shared_tensor
               ? put_in_tensor(self->shared_tensor, self->task - self->tasks->items, item)
               : put_in_tensor(&self->tensor, self->pages++, item);
}

wpx_status add_page(task_outputs *self, const meant_set *result, wpx_file_info *const *sources) {
    if (gives_tensor(self->asked))
        return add_to_tensor(self, result);
    for (int32_t i = 0; i < self->count; i++) {
        struct output *next = &self->items[i];
        if (next->frames) {
            WPX_TRY(add_frame(self, next, result, sources[0]));
            continue;
        }
        wpx_save_params params = params_for(self, next, result, sources);
        wpx_status status = wpx_stack_add(next->writer, &result->set->images[i], &params);
        if (status != WPX_OK && strcmp(wpx_last_error_data()->parameter, "changes") == 0)
            return WPX_FAIL(status,
                            "%s: page 0 keeps the input's depth, but the result on page %d does "
                            "not fit that: add --then convert to store every page in the full type",
                            next->name, self->pages);
        WPX_TRY(status);
        keep_notice(&next->notices);
    }
    self->pages++;
    return WPX_OK;
}

/* Plane 0 comes last, since --skip-existing looks for it. */
wpx_status finish_outputs(task_outputs *self) {
    if (gives_tensor(self->asked))
        return finish_tensor(&self->tensor);
    while (self->count > 0) {
        const struct output *next = &self->items[--self->count];
        WPX_TRY(next->frames ? wpx_output_finish(next->frames) : wpx_stack_finish(next->writer));
    }
    return WPX_OK;
}

void report_output_notices(task_outputs *self) {
    for (struct output *next = self->items; next < self->items + MAX_PICTURES; next++)
        report_notices(next->name, &next->notices);
}

void discard_outputs(task_outputs *self) {
    discard_tensor(&self->tensor);
    while (self->count > 0) {
        wpx_stack_discard(self->items[--self->count].writer);
        wpx_output_discard(self->items[self->count].frames);
    }
}
