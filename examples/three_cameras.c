/* Three cameras, a metre apart, face a wall 2 m away. One call makes one cloud of them all. */
#include "common.h"

enum {
    CAMERAS = 3,
    WIDTH = 1280,
    HEIGHT = 720
};

int main(void) {
    wpx_context *context = open_best_device();
    wpx_image depth;
    wpx_image color;
    check(wpx_image_alloc(context, &depth, WIDTH, HEIGHT, WPX_U16C1, WPX_MEMORY_DEFAULT));
    check(wpx_image_alloc(context, &color, WIDTH, HEIGHT, WPX_U8C4, WPX_MEMORY_DEFAULT));
    check(wpx_fill(context, &depth, (double[]){2000}, 1));
    check(wpx_fill(context, &color, (double[]){10, 20, 30, 255}, 4));

    wpx_camera_params cameras[CAMERAS];
    wpx_rgbd frames[CAMERAS];
    for (int i = 0; i < CAMERAS; i++) {
        cameras[i] = (wpx_camera_params){
            WPX_PARAMS_INIT(camera),
            .intrinsics = {WIDTH, HEIGHT, .fx = 1000, .fy = 1000, .cx = 639.5, .cy = 359.5},
            .depth_unit = 0.001,
            .camera_to_world = {{{1, 0, 0, i}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
        frames[i] = (wpx_rgbd){&depth, &color};
    }

    wpx_rig *rig;
    wpx_cloud *cloud;
    wpx_cloud *on_host;
    wpx_cloud_params in_host_memory = {WPX_PARAMS_INIT(cloud), .memory = WPX_MEMORY_HOST};
    check(wpx_rig_create(context, cameras, CAMERAS, &rig));
    check(wpx_cloud_create(context, rig, NULL, &cloud));
    check(wpx_cloud_create(context, rig, &in_host_memory, &on_host));

    /* For each set of frames: */
    wpx_cloud_counts counts;
    check(wpx_deproject(context, rig, frames, CAMERAS, cloud));
    check(wpx_cloud_copy(context, cloud, on_host));
    check(wpx_cloud_read_counts(context, on_host, &counts));
    wpx_point_rgba last = ((wpx_point_rgba *)wpx_cloud_points(on_host))[counts.total - 1];
    printf("%d points, the last at %.3f %.3f %.3f, coloured %d %d %d\n", counts.total, last.x,
           last.y, last.z, last.r, last.g, last.b);

    wpx_cloud_destroy(on_host);
    wpx_cloud_destroy(cloud);
    wpx_rig_destroy(rig);
    wpx_image_free(&color);
    wpx_image_free(&depth);
    wpx_context_destroy(context);
}
