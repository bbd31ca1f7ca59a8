/* Takes pictures in host memory through operations. They stay on one device from step to step. */
#ifndef WPX_OPERATIONS_PIPELINE_H
#define WPX_OPERATIONS_PIPELINE_H

#include "operations/operation.h"
#include "pictures/device.h"

typedef struct pipeline {
    pipeline_step **steps;
    int step_count;
    device_choice device;
    int32_t threads;
    bool premultiply;
    bool no_premultiply;
    double background[3];
    bool verbose;
} pipeline;

/* Pictures on their way through the steps. */
typedef struct meant_set {
    const picture_set *set;
    meaning meanings[MAX_PICTURES];
    /* Of a result. */
    double box[4];      /* its left, top, right and bottom edges, in the source's pixels */
    wpx_type last_type; /* of the samples that the last step took */
} meant_set;

/* Records in `params` what the steps do to a picture, so that its metadata can follow. */
void describe_changes(const pipeline *chain, wpx_save_params *params);

/* One thread's contexts and buffers, which are kept from one picture to the next. */
typedef struct workspace workspace;

/* With 0 `threads`, the work decides. NULL after a reported failure, such as a GPU that was asked
 * for and is missing. */
workspace *open_workspace(const pipeline *chain, int32_t threads);
void close_workspace(workspace *self);
void release_buffers(workspace *self);

/* Takes *shape from the source's to the result's, or reports the step that does not fit. */
bool fit_pipeline(workspace *self, picture_shape *shape);

/* Runs what has been fitted to *pictures, and points that at the result, which is in host memory
 * and lasts until the next call. `pictures_left` such sources are still to come, which may make
 * starting a GPU worth while. `most_scratch` is as in a meaning_call. */
wpx_status run_pipeline(workspace *self, meant_set *pictures, size_t pictures_left,
                        int64_t most_scratch);

/* Reports its failure, under `name` unless that is NULL. */
void report_pipeline_failure(const workspace *self, const char *name);

#endif
