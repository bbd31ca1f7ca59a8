/* What warpix cloud says about its result. */
#ifndef WPX_CLI_CLOUD_SUMMARY_H
#define WPX_CLI_CLOUD_SUMMARY_H

#include "cli/cloud_compute.h"

typedef struct depth_range {
    int64_t count;
    double nearest; /* metres */
    double farthest;
} depth_range;

typedef struct camera_summary {
    depth_range measured; /* every pixel that holds a depth */
    depth_range points;   /* those that became points */
    double typical_depth; /* the geometric mean of the measured */
    int64_t in_range;     /* of the measured, those well within the depth limits */
    int64_t colored;
} camera_summary;

/* Prints each camera's points and depths on `stream`, and warnings on standard error. */
void print_summary(FILE *stream, const cloud_settings *settings, const cloud_scene *scene,
                   const scene_points *points);

/* Warns of what is probably a mistake, given a summary for each camera. */
void print_warnings(const cloud_settings *settings, const cloud_scene *scene,
                    const camera_summary *summaries);

#endif
