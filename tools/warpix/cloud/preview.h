/* Draws a cloud, so that a wrong pose shows at a glance. */
#ifndef WPX_CLOUD_PREVIEW_H
#define WPX_CLOUD_PREVIEW_H

#include <stdbool.h>
#include <warpix/cloud.h>

typedef struct preview_scene {
    const wpx_point_rgba *points; /* those that are NaN are skipped */
    const wpx_cloud_counts *counts;
    const wpx_camera_params *cameras;
    bool tinted; /* a hue for each camera */
} preview_scene;

/* Allocates an RGB picture in host memory. Returns false once it has reported why. */
bool draw_preview(const preview_scene *scene, wpx_image *picture);

#endif
