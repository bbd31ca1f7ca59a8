#include "cli/pipeline.h"

#include "cli/report.h"
#include "cli/stopwatch.h"

/* One attempt on one device. */
typedef struct pipeline_run {
    wpx_context *context;
    bool on_gpu;
    picture_set current; /* the latest stage's pictures */
    picture_set next;
    picture_set maps; /* the current step's */
    stopwatch watch;
    const operation *refuser; /* whose parameters or pictures the library would not take */
} pipeline_run;

/* Waits for the stage, so that its time is its own, and makes its pictures the current ones. */
static wpx_status finish_stage(pipeline_run *run, const char *stage, const char *detail) {
    wpx_status status = wpx_context_synchronize(run->context);
    if (status != WPX_OK)
        return status;
    report_lap(&run->watch, stage, detail);
    status = free_pictures(&run->current);
    run->current = run->next;
    run->next = (picture_set){0};
    return status;
}

static wpx_status transfer(pipeline_run *run, wpx_memory memory, const char *stage) {
    wpx_status status = copy_pictures(run->context, &run->current, &run->next, memory);
    return status == WPX_OK ? finish_stage(run, stage, "") : status;
}

static wpx_status fetch_maps(pipeline_run *run, const pipeline_step *step) {
    wpx_status status = free_pictures(&run->maps);
    if (status != WPX_OK || !step->operation->maps)
        return status;
    const picture_set *maps = step->operation->maps(step->settings);
    if (!run->on_gpu)
        return view_pictures(maps, &run->maps);
    status = copy_pictures(run->context, maps, &run->maps, WPX_MEMORY_DEVICE);
    if (status == WPX_OK)
        status = wpx_context_synchronize(run->context);
    if (status == WPX_OK)
        report_lap(&run->watch, "upload", "maps");
    return status;
}

static wpx_status compute(pipeline_run *run, const pipeline_step *step) {
    wpx_status status = fetch_maps(run, step);
    if (status == WPX_OK)
        status = allocate_pictures(run->context, &run->next, step->result, WPX_MEMORY_DEFAULT);
    if (status != WPX_OK)
        return status;
    operands images = {run->current.images, run->next.images, run->maps.images, run->current.count,
                       run->next.count};
    status = step->operation->apply(run->context, step->settings, &images);
    if (status == WPX_ERROR_ARGUMENT || status == WPX_ERROR_MISMATCH)
        run->refuser = step->operation;
    return status == WPX_OK ? finish_stage(run, "compute", wpx_context_last_kernel(run->context))
                            : status;
}

static wpx_status run_stages(const pipeline *self, pipeline_run *run) {
    report_lap(&run->watch, "device", wpx_context_description(run->context));
    wpx_status status = run->on_gpu ? transfer(run, WPX_MEMORY_DEVICE, "upload") : WPX_OK;
    for (int i = 0; i < self->step_count && status == WPX_OK; i++)
        status = compute(run, &self->steps[i]);
    return run->on_gpu && status == WPX_OK ? transfer(run, WPX_MEMORY_HOST, "download") : status;
}

/* On success run->current is the result. Everything else has been freed. */
static wpx_status run_on(const pipeline *self, wpx_device device, const picture_set *source,
                         pipeline_run *run) {
    *run = (pipeline_run){.on_gpu = device == WPX_DEVICE_CUDA,
                          .watch = start_stopwatch(self->verbose)};
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = device,
                                 .gpu = self->device.gpu, .threads = self->threads};
    /* Views, so that the source survives for a second attempt. */
    wpx_status status = view_pictures(source, &run->current);
    if (status == WPX_OK)
        status = wpx_context_create(&run->context, &params);
    if (status == WPX_OK)
        status = run_stages(self, run);
    if (status != WPX_OK)
        free_pictures(&run->current);
    free_pictures(&run->next);
    free_pictures(&run->maps);
    wpx_context_destroy(run->context);
    return status;
}

static bool prefers_gpu(const pipeline *self, picture_shape shape) {
    double cpu_seconds = 0;
    double bytes = bytes_in(shape);
    for (int i = 0; i < self->step_count; i++) {
        const pipeline_step *step = &self->steps[i];
        if (step->operation->cpu_seconds)
            cpu_seconds += step->operation->cpu_seconds(step->settings, shape);
        if (step->operation->maps)
            bytes += bytes_in(shape_of(step->operation->maps(step->settings)));
        shape = step->result;
    }
    return gpu_should_finish_first(cpu_seconds, bytes + bytes_in(shape), self->threads);
}

static wpx_status run_on_quicker_device(const pipeline *self, const picture_set *source,
                                        pipeline_run *run) {
    if (prefers_gpu(self, shape_of(source))) {
        wpx_status status = run_on(self, WPX_DEVICE_CUDA, source, run);
        /* A missing or full GPU is no reason to fail, but any other fault should be seen. */
        if (status != WPX_ERROR_UNAVAILABLE && status != WPX_ERROR_OUT_OF_MEMORY)
            return status;
        if (self->verbose)
            report("using the CPU, though a GPU would be quicker: %s", wpx_last_error());
    }
    return run_on(self, WPX_DEVICE_CPU, source, run);
}

bool fit_pipeline(const pipeline *self, picture_shape *shape) {
    for (int i = 0; i < self->step_count; i++) {
        pipeline_step *step = &self->steps[i];
        if (step->operation->fit && !step->operation->fit(step->settings, shape))
            return false;
        step->result = *shape;
    }
    return true;
}

bool run_pipeline(const pipeline *self, const char *name, const picture_set *source,
                  picture_set *result) {
    pipeline_run run;
    wpx_device device = self->device.device;
    wpx_status status = device == WPX_DEVICE_DEFAULT ? run_on_quicker_device(self, source, &run)
                                                     : run_on(self, device, source, &run);
    *result = run.current;
    if (status == WPX_OK)
        return true;
    if (run.refuser && report_under_option(run.refuser->options, wpx_last_error()))
        return false;
    if (device == WPX_DEVICE_CUDA && !run.refuser)
        return REFUSE("--device cuda:%d: %s", self->device.gpu, wpx_last_error());
    return REFUSE("%s: %s", name, wpx_last_error());
}
