/* The public structs' layouts, which never change, and which hide no padding: a field added in
 * padding would read an older caller's garbage. */
#include <warpix/io.h>

#include "support/suite.h"

typedef struct field {
    const char *name;
    size_t offset;
    size_t bytes;
    size_t pinned_offset;
} field;

// NOLINTBEGIN(bugprone-sizeof-expression): a field may be a pointer
#define AT(pinned_offset, name)                                                                    \
    { #name, offsetof(pinned, name), sizeof(((pinned *)NULL)->name), pinned_offset }
// NOLINTEND(bugprone-sizeof-expression)

static void check_layout(const field *fields, int count, size_t bytes, size_t pinned_bytes) {
    size_t end = 0;
    for (int i = 0; i < count; i++) {
        if (fields[i].offset != fields[i].pinned_offset)
            fail_msg("%s moved from %zu to %zu", fields[i].name, fields[i].pinned_offset,
                     fields[i].offset);
        if (fields[i].offset != end)
            fail_msg("padding or an unlisted field lies before %s", fields[i].name);
        end += fields[i].bytes;
    }
    assert_int_equal(bytes, end);
    assert_int_equal(bytes, pinned_bytes);
}

#define LAYOUT_TEST(name, pinned_bytes, ...)                                                       \
    TEST(name) {                                                                                   \
        typedef wpx_##name pinned;                                                                 \
        const field fields[] = {__VA_ARGS__};                                                      \
        check_layout(fields, COUNT(fields), sizeof(pinned), pinned_bytes);                         \
    }

LAYOUT_TEST(image, 128, AT(0, data), AT(8, bytes), AT(16, pitch), AT(24, width), AT(28, height),
            AT(32, format), AT(36, memory), AT(40, gpu), AT(44, order), AT(48, batch_count),
            AT(56, batch_stride), AT(64, allocation), AT(72, reserved))

LAYOUT_TEST(optional, 16, AT(0, value), AT(8, given))

LAYOUT_TEST(blur_params, 88, AT(0, struct_size), AT(4, size), AT(8, sigma), AT(16, sigma_x),
            AT(24, sigma_y), AT(32, size_x), AT(36, size_y), AT(40, border), AT(44, precise),
            AT(48, border_value), AT(80, like), AT(84, reserved))

LAYOUT_TEST(context_params, 24, AT(0, struct_size), AT(4, device), AT(8, gpu), AT(12, threads),
            AT(16, stream))

LAYOUT_TEST(convert_params, 32, AT(0, struct_size), AT(4, reserved), AT(8, scale), AT(24, offset))

LAYOUT_TEST(convolve_params, 128, AT(0, struct_size), AT(4, named), AT(8, width), AT(12, height),
            AT(16, weights), AT(24, weights_x), AT(32, weights_y), AT(40, anchor_x),
            AT(56, anchor_y), AT(72, bias), AT(80, normalize), AT(84, flip), AT(88, border),
            AT(92, reserved), AT(96, border_value))

LAYOUT_TEST(remap_params, 48, AT(0, struct_size), AT(4, interpolation), AT(8, border),
            AT(12, reserved), AT(16, border_value))

LAYOUT_TEST(sharpen_params, 72, AT(0, struct_size), AT(4, size), AT(8, sigma), AT(16, amount),
            AT(32, border), AT(36, precise), AT(40, border_value))

LAYOUT_TEST(swirl_params, 136, AT(0, struct_size), AT(4, style), AT(8, strength), AT(24, radius),
            AT(40, rotation), AT(48, factor), AT(64, center_x), AT(80, center_y),
            AT(96, interpolation), AT(100, border), AT(104, border_value))

LAYOUT_TEST(transform, 128, AT(0, rows))

LAYOUT_TEST(intrinsics, 160, AT(0, width), AT(4, height), AT(8, fx), AT(16, fy), AT(24, cx),
            AT(32, cy), AT(40, distortion), AT(104, reserved))

LAYOUT_TEST(camera_params, 608, AT(0, struct_size), AT(4, keep_65535), AT(8, intrinsics),
            AT(168, depth_unit), AT(176, min_depth), AT(184, max_depth), AT(192, camera_to_world),
            AT(320, color_intrinsics), AT(480, depth_to_color))

LAYOUT_TEST(cloud_params, 40, AT(0, struct_size), AT(4, layout), AT(8, organized),
            AT(12, source_pixels), AT(16, memory), AT(20, reserved), AT(24, points),
            AT(32, points_bytes))

LAYOUT_TEST(cloud_counts, 264, AT(0, total), AT(4, cameras), AT(8, of_camera))

LAYOUT_TEST(rgbd, 16, AT(0, depth), AT(8, color))

LAYOUT_TEST(source_pixel, 4, AT(0, column), AT(2, row))

LAYOUT_TEST(point_rgba, 16, AT(0, x), AT(4, y), AT(8, z), AT(12, r), AT(13, g), AT(14, b),
            AT(15, a))

LAYOUT_TEST(point_floats, 24, AT(0, x), AT(4, y), AT(8, z), AT(12, r), AT(16, g), AT(20, b))

LAYOUT_TEST(point_pcl, 32, AT(0, x), AT(4, y), AT(8, z), AT(12, one), AT(16, b), AT(17, g),
            AT(18, r), AT(19, a), AT(20, zero))

LAYOUT_TEST(load_params, 32, AT(0, struct_size), AT(4, page), AT(8, max_pixels),
            AT(16, raw_numbers), AT(20, ignore_orientation), AT(24, metadata), AT(28, reserved))

LAYOUT_TEST(save_params, 88, AT(0, struct_size), AT(4, quality), AT(8, format), AT(16, profile),
            AT(24, profile_bytes), AT(32, info), AT(40, background), AT(48, metadata),
            AT(52, in_place), AT(56, changes), AT(60, last_channel), AT(64, crop_x), AT(68, crop_y),
            AT(72, nodata), AT(80, bands))

LAYOUT_TEST(file_info, 88, AT(0, format), AT(8, profile), AT(16, profile_bytes), AT(24, page_count),
            AT(28, has_unread_pictures), AT(32, has_alpha), AT(36, has_nodata), AT(40, nodata),
            AT(48, maxval), AT(52, has_colour_space), AT(56, record), AT(64, record_bytes),
            AT(72, has_palette), AT(76, is_georeferenced), AT(80, alpha_divisor))

LAYOUT_TEST(band_source, 16, AT(0, info), AT(8, channel), AT(12, reserved))

LAYOUT_TEST(reach, 16, AT(0, left), AT(4, right), AT(8, up), AT(12, down))

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(image),          CASE(optional),        CASE(blur_params),  CASE(context_params),
        CASE(convert_params), CASE(convolve_params), CASE(remap_params), CASE(sharpen_params),
        CASE(swirl_params),   CASE(transform),       CASE(intrinsics),   CASE(camera_params),
        CASE(cloud_params),   CASE(cloud_counts),    CASE(rgbd),         CASE(source_pixel),
        CASE(point_rgba),     CASE(point_floats),    CASE(point_pcl),    CASE(load_params),
        CASE(save_params),    CASE(file_info),       CASE(band_source),  CASE(reach)};
    return RUN_SUITE(tests);
}
