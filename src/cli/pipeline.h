/* Takes a picture in host memory through operations, with one upload and one download at most. */
#ifndef WPX_CLI_PIPELINE_H
#define WPX_CLI_PIPELINE_H

#include "cli/device.h"
#include "cli/operation.h"

typedef struct pipeline_step {
    const operation *operation;
    const void *settings;
    picture_shape result; /* set by run_pipeline */
} pipeline_step;

typedef struct pipeline {
    pipeline_step *steps;
    int step_count;
    device_choice device;
    int32_t threads;
    bool verbose;
} pipeline;

/* On success *result is a new image in host memory. A failure has been reported, under `name`. */
bool run_pipeline(const pipeline *self, const char *name, const wpx_image *source,
                  wpx_image *result);

#endif
