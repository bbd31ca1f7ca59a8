/* The definition of a cloud, one pixel at a time. */
#include "rgbd/deproject.h"
#include "rgbd/point.h"
#include "rgbd/shadow.h"

static float raw_at(wpx_depth_row from, int32_t column) {
    const wpx_frame *depth = &from.capture->depth;
    return wpx_load_sample(wpx_row(depth, from.row), column, depth->type);
}

static uint32_t is_valid(wpx_depth_row from, int32_t column) {
    return wpx_in_range(from.camera, from.capture->depth.type, raw_at(from, column)) &
           wpx_has_ray(wpx_ray_at(from.camera, column, from.row).x);
}

static int32_t count(wpx_depth_row from) {
    int32_t valid = 0;
    for (int32_t x = 0; x < from.camera->width; x++)
        valid += is_valid(from, x) != 0;
    return valid;
}

static void sight(wpx_depth_row from, wpx_row_sights sights) {
    for (int32_t x = 0; x < from.camera->width; x++) {
        wpx_spot spot = wpx_spot_at(from.camera, &from.capture->depth, x, from.row);
        sights.x[x] = spot.x;
        sights.y[x] = spot.y;
        sights.depth[x] = spot.depth;
    }
}

static void read_colors(wpx_depth_row from, uint32_t *colors) {
    for (int32_t x = 0; x < from.camera->width; x++)
        colors[x] = wpx_color_at(&from.capture->color, from.capture->is_bgr, x, from.row);
}

static void write_points(wpx_depth_row from, const uint32_t *colors, wpx_row_output to) {
    size_t point_bytes = sizeof(uint32_t) * wpx_point_words(to.layout);
    for (int32_t x = 0, made = 0; x < from.camera->width && made < to.count; x++) {
        uint32_t valid = is_valid(from, x);
        if (!valid && !to.organized)
            continue;
        uint32_t words[WPX_MOST_POINT_WORDS];
        wpx_xyz ray = wpx_ray_at(from.camera, x, from.row);
        wpx_lay_out_point(to.layout, valid,
                          wpx_place(from.camera, to.to_world, ray, raw_at(from, x)), colors[x],
                          words);
        memcpy(to.points + made * point_bytes, words, point_bytes);
        if (to.sources)
            to.sources[made] = (wpx_source_pixel){(uint16_t)x, (uint16_t)from.row};
        made++;
    }
}

const wpx_row_kernels wpx_reference_rows = {count, sight, read_colors, write_points};
