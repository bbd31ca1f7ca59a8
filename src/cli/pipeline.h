/* Takes pictures in host memory through operations, with one upload and one download at most. */
#ifndef WPX_CLI_PIPELINE_H
#define WPX_CLI_PIPELINE_H

#include "cli/device.h"
#include "cli/operation.h"

typedef struct pipeline_step {
    const operation *operation;
    const void *settings;
    picture_shape result; /* set by fit_pipeline */
} pipeline_step;

typedef struct pipeline {
    pipeline_step *steps;
    int step_count;
    device_choice device;
    int32_t threads;
    bool verbose;
} pipeline;

/* Takes *shape from the source's to the result's, or reports the step that does not fit. */
bool fit_pipeline(const pipeline *self, picture_shape *shape);

/* Runs a pipeline that has been fitted to `source`. On success *result holds new images in host
 * memory. A failure has been reported, under an option's name or else under `name`. */
bool run_pipeline(const pipeline *self, const char *name, const picture_set *source,
                  picture_set *result);

#endif
