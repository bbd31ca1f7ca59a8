/* Clouds whose points are known beforehand. */
#include <float.h>
#include <math.h>

#include "support/rigs.h"

/* A cloud on the suite's device, and its copy on the host. */
typedef struct scene {
    wpx_context *context;
    wpx_rig *rig;
    wpx_cloud *cloud;
    wpx_cloud *copy;
    wpx_image images[6];
    wpx_rgbd frames[3];
    int cameras;
    wpx_cloud_counts counts;
} scene;

static scene open_scene(const wpx_camera_params *cameras, int count, wpx_cloud_params params) {
    scene made = {make_context(suite_device(), NULL, 0), .cameras = count};
    made.rig = make_rig(made.context, cameras, count);
    made.cloud = make_cloud(made.context, made.rig, params);
    params.memory = WPX_MEMORY_HOST;
    made.copy = make_cloud(made.context, made.rig, params);
    return made;
}

/* images[2 * i] is camera i's depth, and the next its colour, if it has any. */
static const void *points_of(scene *shown) {
    for (ptrdiff_t i = 0; i < shown->cameras; i++)
        shown->frames[i] =
            (wpx_rgbd){&shown->images[2 * i],
                       shown->images[2 * i + 1].data ? &shown->images[2 * i + 1] : NULL};
    assert_ok(
        wpx_deproject(shown->context, shown->rig, shown->frames, shown->cameras, shown->cloud));
    assert_ok(wpx_cloud_copy(shown->context, shown->cloud, shown->copy));
    assert_ok(wpx_cloud_read_counts(shown->context, shown->copy, &shown->counts));
    return wpx_cloud_points(shown->copy);
}

static void close_scene(scene *shown) {
    for (int i = 0; i < COUNT(shown->images); i++)
        wpx_image_free(&shown->images[i]);
    wpx_cloud_destroy(shown->cloud);
    wpx_cloud_destroy(shown->copy);
    wpx_rig_destroy(shown->rig);
    wpx_context_destroy(shown->context);
}

static void assert_at(const void *point, double x, double y, double z) {
    float got[3];
    memcpy(got, point, sizeof got);
    if (!(fabs(got[0] - x) + fabs(got[1] - y) + fabs(got[2] - z) < 2e-6))
        fail_msg("a point is at %.7f %.7f %.7f, not %.7f %.7f %.7f", got[0], got[1], got[2], x, y,
                 z);
}

TEST(three_cameras_fill_every_slot) {
    enum {
        WIDTH = 1280,
        HEIGHT = 720
    };
    wpx_camera_params cameras[3];
    for (int i = 0; i < 3; i++) {
        cameras[i] = plain_camera(WIDTH, HEIGHT);
        cameras[i].camera_to_world = shifted_by(i, 0, -i);
    }
    for (int organized = 0; organized < 2; organized++) {
        scene shown = open_scene(cameras, 3, (wpx_cloud_params){.organized = organized});
        for (ptrdiff_t i = 0; i < 3; i++) {
            shown.images[2 * i] = image_of_one(shown.context, WIDTH, HEIGHT, WPX_U16C1,
                                               (double[]){1000.0 * (int)(i + 1)});
            shown.images[2 * i + 1] = image_of_one(shown.context, WIDTH, HEIGHT, WPX_U8C4,
                                                   (double[]){10 + (int)i, 20, 30, 255});
        }
        const wpx_point_rgba *point = points_of(&shown);
        assert_int_equal(shown.counts.total, 2764800);
        assert_int_equal(shown.counts.cameras, 3);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(shown.counts.of_camera[i], WIDTH * HEIGHT);
            for (int v = 0; v < HEIGHT; v++)
                for (int u = 0; u < WIDTH; u++, point++) {
                    assert_at(point, (u - 639.5) * (i + 1) / WIDTH + i,
                              (v - 359.5) * (i + 1) / WIDTH, 1);
                    assert_true(point->r == 10 + i && point->g == 20 && point->b == 30 &&
                                point->a == 255);
                }
        }
        close_scene(&shown);
    }
}

TEST(each_layout_holds_its_colours) {
    wpx_camera_params cameras[] = {plain_camera(1, 1), plain_camera(1, 1), plain_camera(1, 1)};
    cameras[0].depth_unit = 0.0001;
    const wpx_point_rgba rgba[] = {
        {0, 0, 1.2345f, 10, 20, 255, 255}, {0, 0, 2, 30, 20, 10, 255}, {0, 0, 2, 0, 0, 0, 0}};
    for (wpx_point_layout layout = WPX_POINT_RGBA; layout <= WPX_POINT_PCL; layout++) {
        scene shown = open_scene(cameras, 3, (wpx_cloud_params){.layout = layout});
        shown.images[0] = image_of_one(shown.context, 1, 1, WPX_F32C1, (double[]){12345});
        shown.images[1] = image_of_one(shown.context, 1, 1, WPX_U8C4, (double[]){10, 20, 255, 0});
        shown.images[2] = image_of_one(shown.context, 1, 1, WPX_U16C1, (double[]){2000});
        shown.images[3] = image_of_one(shown.context, 1, 1, WPX_U8C3, (double[]){10, 20, 30});
        shown.images[3].order = WPX_ORDER_BGR;
        shown.images[4] = image_of_one(shown.context, 1, 1, WPX_U16C1, (double[]){2000});
        const uint8_t *got = points_of(&shown);
        for (int i = 0; i < 3; i++, got += wpx_point_bytes(layout)) {
            wpx_point_rgba want = rgba[i];
            wpx_point_pcl pcl = {.one = 1, want.b, want.g, want.r, want.a};
            assert_at(got, 0, 0, want.z);
            const uint8_t *rest = got + offsetof(wpx_point_rgba, r);
            if (layout == WPX_POINT_RGBA)
                assert_memory_equal(rest, &want.r, 4);
            else if (layout == WPX_POINT_PCL)
                assert_memory_equal(rest, &pcl.one, sizeof pcl - offsetof(wpx_point_pcl, one));
            else if (want.a)
                assert_at(rest, want.r / 255.0, want.g / 255.0, want.b / 255.0);
            else
                assert_at(rest, -1, -1, -1);
        }
        close_scene(&shown);
    }
}

/* Cameras of unlike sizes and formats, with holes. The last has no colour. */
static scene open_mixed_scene(wpx_cloud_params params) {
    static uint16_t whole[67 * 41];
    static float real[COUNT(whole)];
    static uint8_t color[COUNT(whole) * 4];
    for (int i = 0; i < COUNT(whole); i++) {
        whole[i] = (uint16_t)(i % 7 ? 300 + i * 37 % 9000 : 0);
        real[i] = i % 5 ? (float)whole[i] * 0.7f : NAN;
    }
    for (int i = 0; i < COUNT(color); i++)
        color[i] = (uint8_t)(i % 257);
    wpx_camera_params cameras[] = {plain_camera(67, 41), plain_camera(33, 50), plain_camera(9, 7)};
    cameras[1].camera_to_world = shifted_by(1, -2, 3);
    scene made = open_scene(cameras, COUNT(cameras), params);
    made.images[0] = image_holding(made.context, 67, 41, WPX_U16C1, whole);
    made.images[1] = image_holding(made.context, 67, 41, WPX_U8C4, color);
    made.images[2] = image_holding(made.context, 33, 50, WPX_F32C1, real);
    made.images[3] =
        image_holding(made.context, 33, 50, params.organized ? WPX_U8C3 : WPX_U8C1, color);
    made.images[4] = image_holding(made.context, 9, 7, WPX_U16C1, whole);
    return made;
}

static void assert_level(float got, uint8_t level, bool has_colour) {
    double exact = has_colour ? level / 255.0 : -1;
    assert_true(fabs(got - exact) <= FLT_EPSILON * fabs(exact));
}

/* The oracle tests check WPX_POINT_RGBA, the only layout that Python has. */
TEST(every_layout_holds_the_same_cloud) {
    for (int organized = 0; organized < 2; organized++) {
        scene scenes[3];
        for (int i = 0; i < COUNT(scenes); i++)
            scenes[i] = open_mixed_scene((wpx_cloud_params){
                .layout = (wpx_point_layout)(WPX_POINT_RGBA + i), .organized = organized});
        const wpx_point_rgba *want = points_of(&scenes[0]);
        const wpx_point_floats *floats = points_of(&scenes[1]);
        const wpx_point_pcl *pcl = points_of(&scenes[2]);
        assert_true(scenes[0].counts.total > 3000);
        for (int i = 1; i < COUNT(scenes); i++)
            assert_memory_equal(&scenes[i].counts, &scenes[0].counts, sizeof scenes[0].counts);
        for (int i = 0; i < scenes[0].counts.total; i++, want++, floats++, pcl++) {
            assert_memory_equal(floats, want, offsetof(wpx_point_rgba, r));
            assert_level(floats->r, want->r, want->a);
            assert_level(floats->g, want->g, want->a);
            assert_level(floats->b, want->b, want->a);
            wpx_point_pcl same = {want->x, want->y, want->z, 1,
                                  want->b, want->g, want->r, .a = want->a};
            assert_memory_equal(pcl, &same, sizeof same);
        }
        for (int i = 0; i < COUNT(scenes); i++)
            close_scene(&scenes[i]);
    }
}

TEST(only_measurements_in_range_give_points) {
    const uint16_t whole[] = {0, 299, 300, 3000, 3001, 65535};
    const float real[] = {0, -1, NAN, INFINITY, 65535, 3e38f};
    wpx_camera_params cameras[] = {plain_camera(3, 2), plain_camera(3, 2), plain_camera(3, 2)};
    cameras[0].min_depth = 0.3;
    cameras[0].max_depth = 3;
    for (int keep = 0; keep < 2; keep++) {
        cameras[1].keep_65535 = keep;
        scene shown = open_scene(cameras, 3, (wpx_cloud_params){.source_pixels = 1});
        shown.images[0] = image_holding(shown.context, 3, 2, WPX_U16C1, whole);
        shown.images[2] = image_holding(shown.context, 3, 2, WPX_U16C1, whole);
        shown.images[4] = image_holding(shown.context, 3, 2, WPX_F32C1, real);
        points_of(&shown);
        const int32_t counts[WPX_MAX_CAMERAS] = {2, 4 + keep, 1};
        const wpx_source_pixel first[] = {{2, 0}, {0, 1}, {1, 0}, {2, 0}, {0, 1}, {1, 1}};
        assert_memory_equal(shown.counts.of_camera, counts, sizeof counts);
        assert_memory_equal(wpx_cloud_source_pixels(shown.copy), first, sizeof first);
        close_scene(&shown);
    }
}

TEST(an_organised_hole_is_nan_without_colour) {
    wpx_camera_params camera = plain_camera(2, 1);
    scene shown = open_scene(&camera, 1, (wpx_cloud_params){.organized = 1});
    shown.images[0] = image_holding(shown.context, 2, 1, WPX_U16C1, (uint16_t[]){0, 1000});
    shown.images[1] = image_of_one(shown.context, 2, 1, WPX_U8C1, (double[]){99});
    const wpx_point_rgba *points = points_of(&shown);
    assert_true(isnan(points[0].x) && isnan(points[0].y) && isnan(points[0].z));
    assert_memory_equal(&points[0].r, ((uint8_t[]){0, 0, 0, 0}), 4);
    assert_memory_equal(&points[1].r, ((uint8_t[]){99, 99, 99, 255}), 4);
    assert_at(&points[1], 0.25, 0, 1);
    close_scene(&shown);
}

TEST(poses_change_between_frames) {
    wpx_camera_params cameras[] = {plain_camera(1, 1), plain_camera(1, 1)};
    scene shown = open_scene(cameras, 2, (wpx_cloud_params){0});
    shown.images[0] = image_of_one(shown.context, 1, 1, WPX_U16C1, (double[]){1000});
    shown.images[2] = image_of_one(shown.context, 1, 1, WPX_U16C1, (double[]){2000});
    wpx_transform poses[] = {shifted_by(1, 0, 0),
                             {{{0, 0, 1, 0}, {0, 1, 0, 3}, {-1, 0, 0, 0}, {0, 0, 0, 1}}}};
    assert_ok(wpx_rig_set_poses(shown.context, shown.rig, poses, 2));
    const wpx_point_rgba *points = points_of(&shown);
    assert_at(&points[0], 1, 0, 1);
    assert_at(&points[1], 2, 3, 0);

    assert_ok(wpx_transform_invert(&poses[1], &poses[1]));
    assert_ok(wpx_rig_set_pose(shown.context, shown.rig, 1, &poses[1]));
    poses[0] = shifted_by(5, 5, 5);
    poses[1].rows[0][3] = INFINITY;
    assert_refused(wpx_rig_set_poses(shown.context, shown.rig, poses, 2), WPX_ERROR_ARGUMENT,
                   "camera 1's camera_to_world", "inf");
    points_of(&shown);
    assert_at(&points[0], 1, 0, 1);
    assert_at(&points[1], -2, -3, 0);
    close_scene(&shown);
}

/* A post at 1 m stands before a wall at 2 m. The colour sensor, 0.25 m to the right and of twice
 * the resolution, sees the wall 8 depth pixels to the left and the post 16. */
TEST(a_second_sensor_colours_only_what_it_sees) {
    enum {
        WIDTH = 64,
        POST = 40,
        POST_END = 56
    };
    uint16_t depth[WIDTH];
    uint8_t color[2][2 * WIDTH];
    for (int u = 0; u < WIDTH; u++)
        depth[u] = u >= POST && u < POST_END ? 1000 : 2000;
    for (int u = 0; u < 4 * WIDTH; u++)
        color[u / (2 * WIDTH)][u % (2 * WIDTH)] = (uint8_t)(u % (2 * WIDTH) / 2);
    wpx_camera_params camera = plain_camera(WIDTH, 1);
    camera.color_intrinsics = plain_camera(2 * WIDTH, 2).intrinsics;
    camera.depth_to_color = shifted_by(-0.25, 0, 0);
    for (int far_only = 0; far_only < 2; far_only++) {
        camera.min_depth = 1.5 * far_only;
        scene shown = open_scene(&camera, 1, (wpx_cloud_params){.organized = 1});
        shown.images[0] = image_holding(shown.context, WIDTH, 1, WPX_U16C1, depth);
        shown.images[1] = image_holding(shown.context, 2 * WIDTH, 2, WPX_U8C1, color);
        const wpx_point_rgba *points = points_of(&shown);
        for (int u = 0; u < WIDTH; u++) {
            bool on_post = depth[u] == 1000;
            bool seen = on_post ? !far_only : u >= 8 && !(u >= POST - 8 && u < POST);
            assert_int_equal(points[u].a, seen ? 255 : 0);
            assert_int_equal(points[u].r, seen ? u - (on_post ? 16 : 8) : 0);
        }
        close_scene(&shown);
    }
}

TEST(a_second_sensor_in_the_same_place_hides_nothing) {
    enum {
        WIDTH = 50,
        HEIGHT = 40
    };
    static uint16_t depth[WIDTH * HEIGHT];
    static uint8_t color[WIDTH * HEIGHT];
    for (int i = 0; i < COUNT(depth); i++) {
        depth[i] = (uint16_t)(random_between(1, 3) * 1000 + random_between(0, 40));
        color[i] = (uint8_t)random_bits();
    }
    wpx_camera_params camera = plain_camera(WIDTH, HEIGHT);
    camera.color_intrinsics = camera.intrinsics;
    scene shown = open_scene(&camera, 1, (wpx_cloud_params){0});
    shown.images[0] = image_holding(shown.context, WIDTH, HEIGHT, WPX_U16C1, depth);
    shown.images[1] = image_holding(shown.context, WIDTH, HEIGHT, WPX_U8C1, color);
    const wpx_point_rgba *points = points_of(&shown);
    for (int i = 0; i < COUNT(depth); i++)
        assert_true(points[i].a == 255 && points[i].g == color[i]);
    close_scene(&shown);
}

/* With k1 = -0.3 alone, no ray lands further than 0.703 from the axis. */
TEST(pixels_past_the_lens_model_give_no_point) {
    wpx_camera_params camera = plain_camera(100, 1);
    camera.intrinsics.cx = 0;
    camera.intrinsics.distortion[0] = -0.3;
    scene shown = open_scene(&camera, 1, (wpx_cloud_params){0});
    shown.images[0] = image_of_one(shown.context, 100, 1, WPX_U16C1, (double[]){1000});
    const wpx_point_rgba *points = points_of(&shown);
    assert_int_equal(shown.counts.total, 71);
    for (int u = 0; u < shown.counts.total; u++)
        assert_true(fabs(points[u].x * (1 - 0.3 * points[u].x * points[u].x) - u / 100.0) < 1e-6);
    close_scene(&shown);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(three_cameras_fill_every_slot),
                                       CASE(each_layout_holds_its_colours),
                                       CASE(every_layout_holds_the_same_cloud),
                                       CASE(only_measurements_in_range_give_points),
                                       CASE(an_organised_hole_is_nan_without_colour),
                                       CASE(poses_change_between_frames),
                                       CASE(a_second_sensor_colours_only_what_it_sees),
                                       CASE(a_second_sensor_in_the_same_place_hides_nothing),
                                       CASE(pixels_past_the_lens_model_give_no_point)};
    return RUN_SUITE(tests);
}
