/* One camera as the kernels see it, and the arithmetic that they share. */
#ifndef WPX_RGBD_CAMERA_H
#define WPX_RGBD_CAMERA_H

#include <float.h>

#include "pixel/lanes.h"

/* The first three rows of a wpx_transform. */
typedef struct __attribute__((aligned(16))) wpx_motion {
    float rows[3][4];
} wpx_motion;

typedef struct wpx_color_sensor {
    wpx_motion from_depth;
    int32_t width; /* 0: there is no second sensor */
    int32_t height;
    float fx, fy, cx, cy;
    float distortion[8];
    float reach_squared; /* see wpx_lens_reach */
    /* Half a depth pixel, in this sensor's pixels. */
    float half_width;
    float half_height;
    float rim;            /* how many such halves the shadow of a pixel at an edge reaches */
    int64_t first_shadow; /* this camera's part of a cloud's `shadows` */
} wpx_color_sensor;

typedef struct wpx_camera {
    float cx, cy, inverse_fx, inverse_fy;
    float unit;
    /* In raw units: what is a measurement at all, and what is in range. */
    float most_measured_u16;
    float most_measured;
    float least;
    float most;
    int32_t width;
    int32_t height;
    int32_t first_slot;
    /* With distortion: for each row, the x / z of its pixels and then their y / z. Both are NaN
     * where the lens model has no inverse. */
    const float *rays;
    wpx_color_sensor color;
} wpx_camera;

#define WPX_NAN_BITS 0x7fc00000u
#define WPX_OPAQUE 0xff000000u /* a colour word holds r, g, b and a, from its low byte up */

typedef struct wpx_xyz {
    wpx_reals x, y, z;
} wpx_xyz;

/* Where a depth pixel appears in the second sensor. `depth` is NaN if it does not. */
typedef struct wpx_sight {
    wpx_reals x, y, depth;
} wpx_sight;

WPX_INLINE const float *wpx_row_rays(const wpx_camera *camera, int32_t row) {
    return camera->rays + (int64_t)2 * row * camera->width;
}

/* Depth is u16 or f32. Code for the other types would cost a GPU registers, so they measure
 * nothing. */
WPX_INLINE float wpx_load_depth(const uint8_t *row, int32_t column, wpx_type type) {
    if (type == WPX_TYPE_U16)
        return wpx_load_sample(row, column, WPX_TYPE_U16);
    return type == WPX_TYPE_F32 ? wpx_load_sample(row, column, WPX_TYPE_F32) : 0;
}

WPX_INLINE float wpx_most_measured(const wpx_camera *camera, wpx_type type) {
    return type == WPX_TYPE_U16 ? camera->most_measured_u16 : camera->most_measured;
}

WPX_LANES_INLINE wpx_words wpx_has_ray(wpx_reals ray_x) {
    return wpx_within(ray_x, -FLT_MAX, FLT_MAX);
}

WPX_LANES_INLINE wpx_words wpx_in_range(const wpx_camera *camera, wpx_type type, wpx_reals raw) {
    return wpx_within(raw, camera->least, WPX_MIN(camera->most, wpx_most_measured(camera, type)));
}

WPX_LANES_INLINE wpx_xyz wpx_pinhole_ray(const wpx_camera *camera, wpx_reals column, int32_t row) {
    wpx_xyz ray = {(column - camera->cx) * camera->inverse_fx,
                   wpx_all(((float)row - camera->cy) * camera->inverse_fy), wpx_all(1)};
    return ray;
}

WPX_LANES_INLINE wpx_reals wpx_move_axis(const float *row, wpx_xyz point) {
    return wpx_fma(
        wpx_all(row[0]), point.x,
        wpx_fma(wpx_all(row[1]), point.y, wpx_fma(wpx_all(row[2]), point.z, wpx_all(row[3]))));
}

/* The point at depth `raw` along a ray, moved. */
WPX_LANES_INLINE wpx_xyz wpx_place(const wpx_camera *camera, const wpx_motion *motion, wpx_xyz ray,
                                   wpx_reals raw) {
    wpx_reals z = raw * camera->unit;
    wpx_xyz point = {ray.x * z, ray.y * z, z};
    wpx_xyz moved = {wpx_move_axis(motion->rows[0], point), wpx_move_axis(motion->rows[1], point),
                     wpx_move_axis(motion->rows[2], point)};
    return moved;
}

WPX_LANES_INLINE wpx_reals wpx_or_nan(wpx_words keep, wpx_reals value) {
    return wpx_from_bits((wpx_bits_of(value) & keep) | (~keep & WPX_NAN_BITS));
}

WPX_LANES_INLINE wpx_reals wpx_lens_series(float first, float second, float third,
                                           wpx_reals square) {
    return wpx_fma(
        wpx_fma(wpx_fma(wpx_all(third), square, wpx_all(second)), square, wpx_all(first)), square,
        wpx_all(1));
}

/* A pixel outside the depth range is sighted too, since it still hides what lies behind it. */
WPX_LANES_INLINE wpx_sight wpx_sight_of(const wpx_camera *camera, wpx_type type, wpx_xyz ray,
                                        wpx_reals raw) {
    const float furthest = 0x1p22f; /* pixels; keeps every index within 32 bits */
    const wpx_color_sensor *sensor = &camera->color;
    const float *k = sensor->distortion;
    wpx_xyz point = wpx_place(camera, &sensor->from_depth, ray, raw);
    wpx_reals x = point.x / point.z;
    wpx_reals y = point.y / point.z;
    wpx_reals square = wpx_fma(x, x, y * y);
    wpx_reals gain =
        wpx_lens_series(k[0], k[1], k[4], square) / wpx_lens_series(k[5], k[6], k[7], square);
    /* OpenCV's tangential terms, with the part that is radial gathered into the gain. */
    gain = wpx_fma(wpx_fma(wpx_all(k[2]), y, k[3] * x), wpx_all(2), gain);
    wpx_sight sight = {
        wpx_fma(wpx_fma(x, gain, k[3] * square), wpx_all(sensor->fx), wpx_all(sensor->cx)),
        wpx_fma(wpx_fma(y, gain, k[2] * square), wpx_all(sensor->fy), wpx_all(sensor->cy)),
        point.z};
    sight.depth = wpx_or_nan(
        wpx_within(raw, FLT_MIN, wpx_most_measured(camera, type)) &
            wpx_within(point.z, FLT_MIN, FLT_MAX) & wpx_within(square, 0, sensor->reach_squared) &
            wpx_within(sight.x, -furthest, furthest) & wpx_within(sight.y, -furthest, furthest),
        point.z);
    return sight;
}

WPX_LANES_INLINE wpx_words wpx_swap_red_and_blue(wpx_words color) {
    return (color & 0xff00ff00u) | (color & 0xffu) << 16 | (color >> 16 & 0xffu);
}

#ifdef WPX_ONE_LANE
WPX_LANES_INLINE wpx_xyz wpx_ray_at(const wpx_camera *camera, int32_t column, int32_t row) {
    if (!camera->rays)
        return wpx_pinhole_ray(camera, (float)column, row);
    const float *rays = wpx_row_rays(camera, row);
    wpx_xyz ray = {rays[column], rays[camera->width + column], 1};
    return ray;
}
#endif

#endif
