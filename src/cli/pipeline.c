#include "cli/pipeline.h"

#include "cli/report.h"
#include "cli/stopwatch.h"

/* One attempt on one device. */
typedef struct pipeline_run {
    wpx_context *context;
    wpx_image current; /* the latest stage's picture */
    wpx_image next;
    stopwatch watch;
} pipeline_run;

static picture_shape shape_of(const wpx_image *image) {
    return (picture_shape){image->width, image->height, image->format};
}

static double bytes_of(picture_shape shape) {
    return (double)shape.width * shape.height * wpx_format_pixel_bytes(shape.format);
}

static wpx_status allocate_next(pipeline_run *run, picture_shape shape, wpx_memory memory) {
    return wpx_image_alloc(run->context, &run->next, shape.width, shape.height, shape.format,
                           memory);
}

/* Waits for the stage, so that its time is its own, and makes its picture the current one. */
static wpx_status finish_stage(pipeline_run *run, const char *stage, const char *detail) {
    wpx_status status = wpx_context_synchronize(run->context);
    if (status != WPX_OK)
        return status;
    report_lap(&run->watch, stage, detail);
    status = wpx_image_free(&run->current);
    run->current = run->next;
    run->next = (wpx_image){0};
    return status;
}

static wpx_status transfer(pipeline_run *run, wpx_memory memory, const char *stage) {
    wpx_status status = allocate_next(run, shape_of(&run->current), memory);
    if (status == WPX_OK)
        status = wpx_copy(run->context, &run->current, &run->next);
    return status == WPX_OK ? finish_stage(run, stage, "") : status;
}

static wpx_status compute(pipeline_run *run, const pipeline_step *step) {
    wpx_status status = allocate_next(run, step->result, WPX_MEMORY_DEFAULT);
    if (status == WPX_OK)
        status = step->operation->apply(run->context, step->settings, &run->current, &run->next);
    return status == WPX_OK ? finish_stage(run, "compute", wpx_context_last_kernel(run->context))
                            : status;
}

static wpx_status run_stages(const pipeline *self, pipeline_run *run, bool on_gpu) {
    report_lap(&run->watch, "device", wpx_context_description(run->context));
    wpx_status status = on_gpu ? transfer(run, WPX_MEMORY_DEVICE, "upload") : WPX_OK;
    for (int i = 0; i < self->step_count && status == WPX_OK; i++)
        status = compute(run, &self->steps[i]);
    return on_gpu && status == WPX_OK ? transfer(run, WPX_MEMORY_HOST, "download") : status;
}

static wpx_status run_on(const pipeline *self, wpx_device device, const wpx_image *source,
                         wpx_image *result) {
    pipeline_run run = {.watch = start_stopwatch(self->verbose)};
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = device,
                                 .gpu = self->device.gpu, .threads = self->threads};
    /* A view, so that the source survives for a second attempt. */
    wpx_status status = wpx_image_crop(source, &run.current, 0, 0, source->width, source->height);
    if (status == WPX_OK)
        status = wpx_context_create(&run.context, &params);
    if (status == WPX_OK)
        status = run_stages(self, &run, device == WPX_DEVICE_CUDA);
    if (status == WPX_OK)
        *result = run.current;
    else
        wpx_image_free(&run.current);
    wpx_image_free(&run.next);
    wpx_context_destroy(run.context);
    return status;
}

static bool fit_steps(const pipeline *self, picture_shape shape) {
    for (int i = 0; i < self->step_count; i++) {
        pipeline_step *step = &self->steps[i];
        if (!step->operation->fit(step->settings, &shape))
            return false;
        step->result = shape;
    }
    return true;
}

static bool prefers_gpu(const pipeline *self, picture_shape source) {
    double cpu_seconds = 0;
    picture_shape shape = source;
    for (int i = 0; i < self->step_count; i++) {
        const pipeline_step *step = &self->steps[i];
        if (step->operation->cpu_seconds)
            cpu_seconds += step->operation->cpu_seconds(step->settings, shape);
        shape = step->result;
    }
    return gpu_should_finish_first(cpu_seconds, bytes_of(source) + bytes_of(shape), self->threads);
}

static wpx_status run_on_quicker_device(const pipeline *self, const wpx_image *source,
                                        wpx_image *result) {
    if (prefers_gpu(self, shape_of(source))) {
        wpx_status status = run_on(self, WPX_DEVICE_CUDA, source, result);
        /* A missing or full GPU is no reason to fail, but any other fault should be seen. */
        if (status != WPX_ERROR_UNAVAILABLE && status != WPX_ERROR_OUT_OF_MEMORY)
            return status;
        if (self->verbose)
            report("using the CPU, though a GPU would be quicker: %s", wpx_last_error());
    }
    return run_on(self, WPX_DEVICE_CPU, source, result);
}

bool run_pipeline(const pipeline *self, const char *name, const wpx_image *source,
                  wpx_image *result) {
    if (!fit_steps(self, shape_of(source)))
        return false;
    wpx_device device = self->device.device;
    wpx_status status = device == WPX_DEVICE_DEFAULT ? run_on_quicker_device(self, source, result)
                                                     : run_on(self, device, source, result);
    if (status == WPX_OK)
        return true;
    if (device == WPX_DEVICE_CUDA)
        return REFUSE("--device cuda:%d: %s", self->device.gpu, wpx_last_error());
    return REFUSE("%s: %s", name, wpx_last_error());
}
