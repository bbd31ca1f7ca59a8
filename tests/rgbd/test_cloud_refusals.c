/* Mistakes with rigs and clouds are refused in plain words. */
#include <math.h>

#include "support/rigs.h"

static wpx_context *context;

static wpx_status try_rig(const wpx_camera_params *cameras, int count) {
    wpx_rig *rig;
    wpx_status status = wpx_rig_create(context, cameras, count, &rig);
    assert_true(!rig == (status != WPX_OK));
    wpx_rig_destroy(rig);
    return status;
}

#define assert_camera_refused(change, ...)                                                         \
    do {                                                                                           \
        wpx_camera_params cameras[] = {plain_camera(8, 6), plain_camera(8, 6)};                    \
        cameras[1].change;                                                                         \
        assert_refused(try_rig(cameras, 2), WPX_ERROR_ARGUMENT, "camera 1", __VA_ARGS__);          \
    } while (0)

TEST(bad_cameras) {
    context = make_context(suite_device(), NULL, 0);
    assert_camera_refused(struct_size = 0, "WPX_PARAMS_INIT(camera)");
    assert_camera_refused(depth_unit = 0, "depth_unit is 0", "0.001");
    assert_camera_refused(depth_unit = NAN, "depth_unit is nan");
    assert_camera_refused(min_depth = -1, "min_depth is -1");
    assert_camera_refused(max_depth = -1, "max_depth is -1");
    assert_camera_refused(keep_65535 = 2, "keep_65535 is 2");
    assert_camera_refused(intrinsics.width = 0, "0x6");
    assert_camera_refused(intrinsics.height = 65536, "8x65536");
    assert_camera_refused(intrinsics.fy = 0, "fy 0");
    assert_camera_refused(intrinsics.cx = INFINITY, "intrinsics.cx is inf");
    assert_camera_refused(intrinsics.distortion[7] = NAN, "distortion is nan");
    assert_camera_refused(intrinsics.reserved[6] = 1, "reserved");
    assert_camera_refused(color_intrinsics.fx = 500, "color_intrinsics", "0x0");
    assert_camera_refused(depth_to_color = shifted_by(1, 0, 0), "without color_intrinsics");
    assert_camera_refused(camera_to_world = shifted_by(-INFINITY, 0, 0), "-inf", "lost frame");

    wpx_camera_params large[] = {plain_camera(32768, 32768), plain_camera(1, 1)};
    assert_ok(try_rig(large, 1));
    assert_refused(try_rig(large, 2), WPX_ERROR_ARGUMENT, "1073741825 pixels");
    assert_refused(try_rig(large, 0), WPX_ERROR_ARGUMENT, "count is 0");
    assert_refused(try_rig(large, 65), WPX_ERROR_ARGUMENT, "1 to 64");
    assert_refused(try_rig(NULL, 1), WPX_ERROR_ARGUMENT, "cameras is NULL");
    wpx_context_destroy(context);
}

TEST(cameras_from_a_later_header_keep_their_stride) {
    struct {
        wpx_camera_params known;
        double added;
    } cameras[] = {{plain_camera(8, 6), 0}, {plain_camera(3, 2), 0}};
    cameras[0].known.struct_size = cameras[1].known.struct_size = sizeof *cameras;
    context = make_context(suite_device(), NULL, 0);
    wpx_rig *rig = make_rig(context, &cameras[0].known, 2);
    assert_int_equal(wpx_rig_pixels(rig), 54);
    wpx_rig_destroy(rig);
    cameras[1].added = 1;
    assert_refused(try_rig(&cameras[0].known, 2), WPX_ERROR_ARGUMENT, "upgrade");
    wpx_context_destroy(context);
}

TEST(poses_must_be_rigid) {
    wpx_transform pose = shifted_by(1, 2, 3);
    for (int i = 0; i < 9; i++)
        pose.rows[i / 3][i % 3] += 1e-3;
    assert_ok(wpx_transform_check(&pose));
    pose.rows[0][0] = 1.1;
    assert_refused(wpx_transform_check(&pose), WPX_ERROR_ARGUMENT, "not rigid", "scale");
    pose.rows[0][0] = -1;
    assert_refused(wpx_transform_invert(&pose, &pose), WPX_ERROR_ARGUMENT, "mirrors");
    pose = shifted_by(0, 0, 0);
    pose.rows[3][1] = 0.5;
    assert_refused(wpx_transform_check(&pose), WPX_ERROR_ARGUMENT, "0 0.5 0 1", "by columns");
    assert_refused(wpx_transform_check(&(wpx_transform){0}), WPX_ERROR_ARGUMENT, "0 0 0 0");
    assert_refused(wpx_transform_check(NULL), WPX_ERROR_ARGUMENT, "NULL");
}

static wpx_status try_cloud(const wpx_rig *rig, wpx_cloud_params params) {
    wpx_cloud *cloud;
    params.struct_size = sizeof params;
    wpx_status status = wpx_cloud_create(context, rig, &params, &cloud);
    assert_true(!cloud == (status != WPX_OK));
    wpx_cloud_destroy(cloud);
    return status;
}

TEST(short_buffers_are_refused_with_the_size_needed) {
    context = make_context(suite_device(), NULL, 0);
    wpx_camera_params cameras[] = {plain_camera(8, 6), plain_camera(8, 6), plain_camera(8, 6)};
    wpx_rig *rig = make_rig(context, cameras, 3);
    wpx_image buffer = make_image(context, 144 * 16, 1, WPX_U8C1, WPX_MEMORY_DEFAULT);
    wpx_cloud_params params = {
        .points = buffer.data, .points_bytes = buffer.bytes, .layout = WPX_POINT_FLOATS};
    assert_refused(try_cloud(rig, params), WPX_ERROR_BOUNDS, "points_bytes is 2304",
                   "need 3456 bytes");
    if (suite_device() == WPX_DEVICE_CUDA) {
        params.points_bytes = 3456;
        assert_refused(try_cloud(rig, params), WPX_ERROR_BOUNDS, "3456", "ends after 2304");
    }
    params = (wpx_cloud_params){.points = buffer.data, .points_bytes = buffer.bytes};
    wpx_cloud *wrapped = make_cloud(context, rig, params);
    assert_refused(wpx_cloud_set_points(wrapped, buffer.data, 144), WPX_ERROR_BOUNDS, "need 2304");
    assert_refused(wpx_cloud_set_points(wrapped, NULL, 2304), WPX_ERROR_ARGUMENT, "NULL");
    assert_ptr_equal(wpx_cloud_points(wrapped), buffer.data);
    assert_int_equal(wpx_cloud_capacity(wrapped), 144);
    assert_int_equal(wpx_cloud_layout(wrapped), WPX_POINT_RGBA);

    wpx_rig *pair = make_rig(context, cameras, 2);
    wpx_cloud *small = make_cloud(context, pair, (wpx_cloud_params){0});
    wpx_image depth = image_of_one(context, 8, 6, WPX_U16C1, (double[]){1000});
    wpx_rgbd frames[] = {{&depth, NULL}, {&depth, NULL}, {&depth, NULL}};
    assert_refused(wpx_deproject(context, rig, frames, 3, small), WPX_ERROR_BOUNDS, "room for 96",
                   "needs 144", "2304 bytes");
    assert_ok(wpx_deproject(context, rig, frames, 3, wrapped));
    assert_refused(wpx_cloud_copy(context, wrapped, small), WPX_ERROR_BOUNDS, "dst", "needs 144");
    assert_refused(wpx_cloud_copy(context, small, wrapped), WPX_ERROR_ARGUMENT, "never filled");
    assert_refused(wpx_cloud_set_points(small, buffer.data, 2304), WPX_ERROR_ARGUMENT, "owns");

    wpx_image other = make_image(context, 144 * 16, 1, WPX_U8C1, WPX_MEMORY_DEFAULT);
    assert_ok(wpx_cloud_set_points(wrapped, other.data, other.bytes));
    assert_ok(wpx_deproject(context, rig, frames, 3, wrapped));
    assert_same_anywhere(context, &buffer, &other);
    wpx_cloud_destroy(small);
    wpx_cloud_destroy(wrapped);
    wpx_rig_destroy(pair);
    wpx_rig_destroy(rig);
    wpx_image_free(&depth);
    wpx_image_free(&other);
    wpx_image_free(&buffer);
    wpx_context_destroy(context);
}

TEST(bad_clouds) {
    context = make_context(suite_device(), NULL, 0);
    wpx_camera_params camera = plain_camera(8, 6);
    wpx_rig *rig = make_rig(context, &camera, 1);
    assert_refused(try_cloud(NULL, (wpx_cloud_params){0}), WPX_ERROR_ARGUMENT, "rig is NULL");
    assert_refused(try_cloud(rig, (wpx_cloud_params){.layout = 16}), WPX_ERROR_ARGUMENT,
                   "layout is 16");
    assert_refused(try_cloud(rig, (wpx_cloud_params){.organized = 1, .source_pixels = 1}),
                   WPX_ERROR_ARGUMENT, "source_pixels");
    assert_refused(try_cloud(rig, (wpx_cloud_params){.points_bytes = 768}), WPX_ERROR_ARGUMENT,
                   "points is NULL");
    wpx_cloud *plain = make_cloud(context, rig, (wpx_cloud_params){0});
    const wpx_cloud_params unlike[] = {
        {.layout = WPX_POINT_PCL}, {.organized = 1}, {.source_pixels = 1}};
    const char *const causes[] = {"take 32", "organized", "source_pixels"};
    for (int i = 0; i < COUNT(unlike); i++) {
        wpx_cloud *other = make_cloud(context, rig, unlike[i]);
        assert_refused(wpx_cloud_copy(context, plain, other), WPX_ERROR_MISMATCH, causes[i]);
        wpx_cloud_destroy(other);
    }
    wpx_transform pose = shifted_by(0, 0, 0);
    assert_refused(wpx_rig_set_pose(context, rig, 1, &pose), WPX_ERROR_ARGUMENT, "camera is 1");
    assert_refused(wpx_rig_set_poses(context, rig, &pose, 2), WPX_ERROR_MISMATCH, "count is 2");
    assert_refused(wpx_rig_set_poses(context, NULL, &pose, 1), WPX_ERROR_ARGUMENT, "rig is NULL");
    wpx_cloud_destroy(plain);
    wpx_rig_destroy(rig);
    wpx_context_destroy(context);
}

TEST(bad_frames_leave_the_cloud_untouched) {
    context = make_context(suite_device(), NULL, 0);
    wpx_camera_params cameras[] = {plain_camera(8, 6), plain_camera(8, 6)};
    wpx_rig *rig = make_rig(context, cameras, 2);
    wpx_image buffer = image_of_one(context, 96 * 8, 1, WPX_U16C1, (double[]){7});
    wpx_cloud *cloud = make_cloud(
        context, rig, (wpx_cloud_params){.points = buffer.data, .points_bytes = buffer.bytes});
    const double one[] = {1, 1, 1};
    wpx_image images[] = {image_of_one(context, 8, 6, WPX_U16C1, one),
                          image_of_one(context, 8, 6, WPX_U8C3, one),
                          image_of_one(context, 6, 8, WPX_U16C1, one),
                          image_of_one(context, 16, 12, WPX_U8C3, one),
                          image_of_one(context, 96 * 8, 1, WPX_U16C1, (double[]){7}),
                          make_image(NULL, 8, 6, WPX_U16C1, WPX_MEMORY_HOST)};
    const wpx_image *depth = &images[0];
    wpx_image inside;
    assert_ok(
        wpx_image_wrap(&inside, buffer.data, buffer.bytes, 8, 6, 16, WPX_U16C1, WPX_MEMORY_AUTO));
#define SECOND(...)                                                                                \
    wpx_deproject(context, rig, (wpx_rgbd[]){{depth, NULL}, {__VA_ARGS__}}, 2, cloud)
    assert_refused(SECOND(NULL, NULL), WPX_ERROR_ARGUMENT, "frames[1].depth is NULL");
    assert_refused(SECOND(&images[1], depth), WPX_ERROR_MISMATCH, "frames[1].depth is u8x3",
                   "exchanged");
    assert_refused(SECOND(depth, depth), WPX_ERROR_MISMATCH, "frames[1].color is u16x1");
    assert_refused(SECOND(&images[2], NULL), WPX_ERROR_MISMATCH, "6x8", "8x6", "look exchanged");
    assert_refused(SECOND(depth, &images[3]), WPX_ERROR_MISMATCH, "16x12", "color_intrinsics");
    assert_refused(SECOND(depth, &(wpx_image){0}), WPX_ERROR_ARGUMENT, "frames[1].color is empty");
    assert_refused(SECOND(&inside, NULL), WPX_ERROR_OVERLAP, "frames[1].depth");
    assert_refused(wpx_deproject(context, rig, &(wpx_rgbd){depth, NULL}, 1, cloud),
                   WPX_ERROR_MISMATCH, "count is 1", "2 cameras");
    assert_refused(wpx_deproject(context, rig, NULL, 2, cloud), WPX_ERROR_ARGUMENT,
                   "frames is NULL");
    assert_refused(wpx_deproject(context, rig, NULL, 2, NULL), WPX_ERROR_ARGUMENT, "cloud is NULL");
    if (suite_device() == WPX_DEVICE_CUDA) {
        assert_refused(SECOND(&images[5], NULL), WPX_ERROR_LOCATION, "frames[1].depth is pageable");
        wpx_context *cpu = make_context(WPX_DEVICE_CPU, NULL, 0);
        wpx_cloud *on_host = make_cloud(cpu, rig, (wpx_cloud_params){0});
        wpx_cloud_counts counts;
        assert_refused(wpx_deproject(context, rig, NULL, 2, on_host), WPX_ERROR_LOCATION,
                       "cloud was made for the CPU");
        assert_refused(wpx_deproject(cpu, rig, NULL, 2, on_host), WPX_ERROR_LOCATION,
                       "rig was made for GPU 0");
        assert_refused(wpx_cloud_read_counts(cpu, cloud, &counts), WPX_ERROR_LOCATION, "GPU 0");
        wpx_cloud_destroy(on_host);
        wpx_context_destroy(cpu);
    }
    assert_same_anywhere(context, &images[4], &buffer);
    assert_ok(SECOND(depth, &images[1]));
    wpx_cloud_destroy(cloud);
    for (int i = 0; i < COUNT(images); i++)
        wpx_image_free(&images[i]);
    wpx_image_free(&buffer);
    wpx_rig_destroy(rig);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(bad_cameras),         CASE(cameras_from_a_later_header_keep_their_stride),
        CASE(poses_must_be_rigid), CASE(short_buffers_are_refused_with_the_size_needed),
        CASE(bad_clouds),          CASE(bad_frames_leave_the_cloud_untouched)};
    return RUN_SUITE(tests);
}
