#include "batch/tasks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "console/report.h"
#include "pictures/files.h"

#define NUMBER_MARK "%d"

void name_output(const task *self, int32_t plane, char name[PATH_MAX]) {
    if (self->number_at < 0)
        (void)snprintf(name, PATH_MAX, "%s", self->output);
    else
        (void)snprintf(name, PATH_MAX, "%.*s%d%s", self->number_at, self->output, plane,
                       self->output + self->number_at);
}

/* `length` is what asprintf returned for self->output. */
static bool check_named(task *self, int length) {
    if (length < 0) {
        self->output = NULL;
        return REFUSE("out of memory for the outputs' names");
    }
    return length < PATH_MAX - 1 ||
           REFUSE("%s: the name is too long: keep it under %d bytes", self->output, PATH_MAX - 1);
}

static bool name_as_given(const job *asked, const char *output, task *self) {
    if (!gives_planes(asked))
        return check_named(self, asprintf(&self->output, "%s", output));
    const char *mark = strstr(output, NUMBER_MARK);
    if (!mark || strstr(mark + 1, NUMBER_MARK))
        return REFUSE("--output is '%s': give a name with one %%d for the channel's number, such "
                      "as plane%%d.pgm, or a folder",
                      output);
    self->number_at = (int32_t)(mark - output);
    return check_named(self, asprintf(&self->output, "%.*s%s", self->number_at, output,
                                      mark + strlen(NUMBER_MARK)));
}

static bool name_in_folder(const job *asked, task *self) {
    const char *name = basename(self->inputs[0]);
    const char *extension = wpx_picture_extension(name);
    const char *format = asked->load.yuv.output ? "yuv" : asked->save.format;
    if (gives_tensor(asked))
        format = "npy";
    if (asked->load.yuv.input && !format)
        return REFUSE("raw frames do not say what format their outputs should have: add --format");
    if (asked->load.yuv.input && strrchr(name, '.'))
        extension = strrchr(name, '.');
    int length =
        asprintf(&self->output, "%s%s%.*s%s%s%s", asked->output, separator_after(asked->output),
                 (int)(extension - name), name, gives_planes(asked) ? "-" : "", format ? "." : "",
                 format ? format : extension);
    if (gives_planes(asked))
        self->number_at = length - (int)(format ? strlen(format) + 1 : strlen(extension));
    return check_named(self, length);
}

static bool check_output_given(const job *asked, const input_list *inputs) {
    if (asked->output || (asked->in_place && !takes_planes(asked) && !gives_planes(asked)))
        return true;
    if (asked->inputs.count == 2 && !takes_planes(asked))
        return REFUSE("%s has no output, and '%s' is a second input: name the output with -o",
                      asked->command_name, asked->inputs.items[1]);
    const char *what = gives_planes(asked) ? "PATTERN, such as plane%d.pgm" : "FILE";
    return REFUSE("%s needs an output file: add -o %s", asked->command_name,
                  inputs->is_plural && !takes_planes(asked) ? "FOLDER" : what);
}

static bool check_counts(const job *asked, const input_list *inputs, const task_list *tasks) {
    if (takes_planes(asked) && inputs->unreadable > 0)
        return REFUSE("%s would lack a plane: name the planes' files one by one",
                      asked->command_name);
    if (takes_planes(asked))
        return inputs->count <= MAX_PICTURES ||
               REFUSE("%s has %zu inputs: give one for each channel, up to %d", asked->command_name,
                      inputs->count, MAX_PICTURES);
    if (tasks->share_output)
        return inputs->unreadable == 0 ||
               REFUSE("%s would lack a picture: convert it, or name the others with --list",
                      asked->output);
    if (!tasks->named_after_inputs)
        return inputs->count == 1 ||
               REFUSE("--output is '%s', one file, but the input '%s' follows '%s': give a folder, "
                      "such as out/, or quote a value that has spaces",
                      asked->output, inputs->paths[1], inputs->paths[0]);
    for (size_t i = 0; i < inputs->count; i++)
        if (is_standard_path(inputs->paths[i]))
            return REFUSE("-: standard input has no name for its output: give it alone, with -o "
                          "FILE");
    return true;
}

bool name_tasks(const job *asked, const input_list *inputs, task_list *tasks) {
    if (!check_output_given(asked, inputs))
        return false;
    if (asked->output && !takes_planes(asked) && means_folder(asked->output, inputs))
        tasks->folder = asked->output;
    tasks->named_after_inputs = tasks->folder || !asked->output;
    tasks->share_output = fills_one_tensor(asked, inputs);
    if (!check_counts(asked, inputs, tasks))
        return false;
    bool has_one_each = tasks->named_after_inputs || tasks->share_output;
    size_t count = has_one_each && inputs->count > 1 ? inputs->count : 1;
    tasks->items = calloc(count, sizeof *tasks->items);
    if (!tasks->items)
        return REFUSE("out of memory for the outputs' names");
    while (tasks->count < count) {
        task *next = &tasks->items[tasks->count];
        *next = (task){.inputs = &inputs->paths[tasks->count++],
                       .input_count = (int32_t)(inputs->count / count),
                       .number_at = -1};
        bool ok = false;
        if (tasks->folder)
            ok = name_in_folder(asked, next);
        else
            ok = name_as_given(asked, asked->output ? asked->output : next->inputs[0], next);
        if (!ok)
            return false;
    }
    return true;
}

void free_tasks(task_list *tasks) {
    for (size_t i = 0; i < tasks->count; i++)
        free(tasks->items[i].output);
    free(tasks->items);
}

static bool any_input_exists(const task_list *tasks) {
    for (size_t i = 0; i < tasks->count; i++)
        if (access(tasks->items[i].inputs[0], F_OK) == 0)
            return true;
    return false;
}

bool make_output_folder(const task_list *tasks) {
    if (!tasks->folder || !any_input_exists(tasks))
        return true;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/", tasks->folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        /* That could lead back to the inputs, by a way that no check could follow beforehand. */
        bool goes_back = strstr(slash, "/../") != NULL;
        *slash = '\0';
        if (goes_back ? access(path, F_OK) != 0 : mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
            return REFUSE("%s: cannot make the folder: %s", tasks->folder, strerror(errno));
        *slash = '/';
    }
    return access(path, W_OK) == 0 ||
           REFUSE("%s: cannot write into the folder: %s", tasks->folder, strerror(errno));
}
