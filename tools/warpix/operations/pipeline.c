#include "operations/pipeline.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "common/failure.h"
#include "console/report.h"
#include "console/stopwatch.h"
#include "pictures/picture_pool.h"

typedef struct device_state {
    wpx_context *context; /* NULL until it is needed */
    picture_pool pool;
} device_state;

struct workspace {
    const pipeline *chain;
    int32_t threads;
    device_state cpu;
    device_state gpu;
    picture_set *gpu_maps;  /* for each step, uploaded once */
    picture_shape *results; /* of each step */
    int64_t most_scratch;
    stopwatch watch;
    const operation *refuser; /* whose parameters or pictures the library would not take */
};

/* What any thread has learned of the GPU, for --device auto. */
static atomic_bool gpu_is_started;
static atomic_bool gpu_is_missing;

static wpx_status open_device(workspace *self, wpx_device device) {
    device_state *state = device == WPX_DEVICE_CUDA ? &self->gpu : &self->cpu;
    if (state->context)
        return WPX_OK;
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = device,
                                 .gpu = self->chain->device.gpu, .threads = self->threads};
    self->watch = start_stopwatch(self->chain->verbose);
    wpx_status status = wpx_context_create(&state->context, &params);
    if (status == WPX_OK)
        report_lap(&self->watch, "device", wpx_context_description(state->context));
    return status;
}

workspace *open_workspace(const pipeline *chain, int32_t threads) {
    size_t steps = (size_t)chain->step_count;
    workspace *self = calloc(1, sizeof *self);
    if (self)
        *self = (workspace){chain, threads, .gpu_maps = calloc(steps, sizeof *self->gpu_maps),
                            .results = calloc(steps, sizeof *self->results)};
    if (!self || !self->gpu_maps || !self->results)
        report("out of memory");
    else if (chain->device.device == WPX_DEVICE_CUDA &&
             open_device(self, WPX_DEVICE_CUDA) != WPX_OK)
        report("--device cuda:%d: %s", chain->device.gpu, wpx_last_error());
    else
        return self;
    close_workspace(self);
    return NULL;
}

void release_buffers(workspace *self) {
    empty_pool(&self->cpu.pool);
    empty_pool(&self->gpu.pool);
    for (int i = 0; self->gpu_maps && i < self->chain->step_count; i++)
        free_pictures(&self->gpu_maps[i]);
}

void close_workspace(workspace *self) {
    if (!self)
        return;
    release_buffers(self);
    wpx_context_destroy(self->cpu.context);
    wpx_context_destroy(self->gpu.context);
    free(self->gpu_maps);
    free(self->results);
    free(self);
}

void describe_changes(const pipeline *chain, wpx_save_params *params) {
    for (const pipeline_step *step = chain->steps; step < chain->steps + chain->step_count;
         step++) {
        params->changes |= step->operation->changes;
        if (step->operation->add_changes)
            step->operation->add_changes(step->settings, params);
    }
}

bool fit_pipeline(workspace *self, picture_shape *shape) {
    for (int i = 0; i < self->chain->step_count; i++) {
        const pipeline_step *step = &self->chain->steps[i];
        if (step->operation->fit && !step->operation->fit(step->settings, shape))
            return false;
        self->results[i] = *shape;
    }
    return true;
}

/* Waits only if the stage's time is printed. The stream keeps the stages in order. */
static wpx_status finish_stage(workspace *self, const device_state *on, const char *stage_name,
                               const char *detail) {
    if (self->chain->verbose)
        WPX_TRY(wpx_context_synchronize(on->context));
    report_lap(&self->watch, stage_name, detail);
    return WPX_OK;
}

/* Moves *current to the memory of `to`. */
static wpx_status transfer(workspace *self, device_state *to, const picture_set **current) {
    bool is_upload = to == &self->gpu;
    const picture_set *copy = NULL;
    WPX_TRY(
        take_from_pool(&to->pool, is_upload ? to->context : NULL, shape_of(*current), NULL, &copy));
    WPX_TRY(copy_pictures(self->gpu.context, *current, copy));
    *current = copy;
    return finish_stage(self, &self->gpu, is_upload ? "upload" : "download", "");
}

static wpx_status find_maps(workspace *self, const device_state *on, const pipeline_step *step,
                            const wpx_image **maps) {
    const picture_set *loaded = step->operation->maps(step->settings);
    picture_set *uploaded = &self->gpu_maps[step - self->chain->steps];
    *maps = on == &self->gpu ? uploaded->images : loaded->images;
    if (on != &self->gpu || uploaded->count > 0)
        return WPX_OK;
    WPX_TRY(allocate_pictures(on->context, uploaded, shape_of(loaded)));
    WPX_TRY(copy_pictures(on->context, loaded, uploaded));
    return finish_stage(self, on, "upload", "maps");
}

/* Under --premultiply, the last of 2 or 4 channels is alpha at every step. */
static void claim_alpha(const pipeline *chain, meant_set *pictures) {
    if (chain->premultiply && wpx_format_channels(pictures->set->images[0].format) % 2 == 0)
        pictures->meanings[0].has_alpha = true;
}

static wpx_status compute(workspace *self, device_state *on, int index, meant_set *current) {
    const pipeline *chain = self->chain;
    const pipeline_step *step = &chain->steps[index];
    const picture_set *source = current->set;
    WPX_TRY(take_from_pool(&on->pool, on->context, self->results[index], source, &current->set));
    meant_image src[MAX_PICTURES];
    meant_image dst[MAX_PICTURES];
    for (int i = 0; i < MAX_PICTURES; i++) {
        src[i] = (meant_image){&source->images[i], current->meanings[i]};
        dst[i] = (meant_image){.image = &current->set->images[i]};
    }
    meaning_call call = {on->context,
                         src,
                         dst,
                         .channels_alone = chain->no_premultiply,
                         .background = chain->background,
                         .most_scratch = self->most_scratch};
    const wpx_image *maps = NULL;
    if (step->operation->maps)
        WPX_TRY(find_maps(self, on, step, &maps));
    wpx_status status = step->operation->apply(&call, step->settings, maps);
    if (status == WPX_ERROR_ARGUMENT || status == WPX_ERROR_MISMATCH)
        self->refuser = step->operation;
    WPX_TRY(status);
    for (int i = 0; i < MAX_PICTURES; i++)
        current->meanings[i] = dst[i].meaning;
    claim_alpha(chain, current);
    return finish_stage(self, on, "compute", call.kernel);
}

static wpx_status run_on(workspace *self, wpx_device device, meant_set *current) {
    device_state *on = device == WPX_DEVICE_CUDA ? &self->gpu : &self->cpu;
    WPX_TRY(open_device(self, device));
    self->watch = start_stopwatch(self->chain->verbose);
    if (on == &self->gpu)
        WPX_TRY(transfer(self, on, &current->set));
    for (int i = 0; i < self->chain->step_count; i++)
        WPX_TRY(compute(self, on, i, current));
    return on == &self->gpu ? transfer(self, &self->cpu, &current->set) : WPX_OK;
}

static work_estimate estimate_work(const workspace *self, picture_shape shape,
                                   size_t pictures_left) {
    work_estimate work = {.transfer_bytes = bytes_in(shape), .repeats = (double)pictures_left};
    for (int i = 0; i < self->chain->step_count; i++) {
        const pipeline_step *step = &self->chain->steps[i];
        if (step->operation->cpu_seconds)
            work.cpu_seconds += step->operation->cpu_seconds(step->settings, shape);
        if (step->operation->maps)
            work.transfer_bytes +=
                bytes_in(shape_of(step->operation->maps(step->settings))) / work.repeats;
        shape = self->results[i];
    }
    work.transfer_bytes += bytes_in(shape);
    return work;
}

static wpx_status run_on_quicker_device(workspace *self, work_estimate work, meant_set *current) {
    meant_set source = *current;
    if (!gpu_is_missing && gpu_should_finish_first(work, self->chain->threads, gpu_is_started)) {
        wpx_status status = run_on(self, WPX_DEVICE_CUDA, current);
        /* A missing or full GPU is no reason to fail, but any other fault should be seen. */
        if (status != WPX_ERROR_UNAVAILABLE && status != WPX_ERROR_OUT_OF_MEMORY) {
            gpu_is_started = true;
            return status;
        }
        if (!self->gpu.context || status == WPX_ERROR_UNAVAILABLE)
            gpu_is_missing = true;
        if (self->chain->verbose)
            report("using the CPU, though a GPU would be quicker: %s", wpx_last_error());
        release_buffers(self);
        *current = source;
    }
    return run_on(self, WPX_DEVICE_CPU, current);
}

void report_pipeline_failure(const workspace *self, const char *name) {
    const device_choice *choice = &self->chain->device;
    if (self->refuser && report_under_option(self->refuser->options, wpx_last_error()))
        return;
    if (choice->device == WPX_DEVICE_CUDA && !self->refuser)
        report("--device cuda:%d: %s", choice->gpu, wpx_last_error());
    else
        report("%s%s%s", name ? name : "", name ? ": " : "", wpx_last_error());
}

wpx_status run_pipeline(workspace *self, meant_set *pictures, size_t pictures_left,
                        int64_t most_scratch) {
    wpx_device device = self->chain->device.device;
    work_estimate work = estimate_work(self, shape_of(pictures->set), pictures_left);
    if (self->threads == 0)
        self->threads = threads_worth_starting(work);
    self->refuser = NULL;
    self->most_scratch = most_scratch;
    claim_alpha(self->chain, pictures);
    wpx_status status = device == WPX_DEVICE_DEFAULT ? run_on_quicker_device(self, work, pictures)
                                                     : run_on(self, device, pictures);
    if (status != WPX_OK)
        release_buffers(self);
    return status;
}
