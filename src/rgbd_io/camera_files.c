/* Tells the formats of calibration and pose files apart. */
#include "rgbd_io/camera_formats.h"

#define CALIBRATIONS "a 3x3 or 4x4 matrix as text, Open3D's JSON, or the YAML of ROS or OpenCV"
#define POSES "4x4 matrices as text, a Redwood log, a TUM trajectory, or Open3D's JSON"

typedef struct file_kind {
    const char *formats;
    wpx_yaml_reader *read_yaml;
    wpx_status (*read_rows)(const char *text, const wpx_number_rows *rows, void *list);
} file_kind;

static wpx_status parse_text(char *text, const file_kind *kind, void *list) {
    if (text[strspn(text, " \t\n")] == '<')
        return WPX_FAIL(WPX_ERROR_FILE, "XML is not supported: give %s", kind->formats);
    if (wpx_is_yaml(text))
        return wpx_parse_yaml(text, kind->read_yaml, list);
    wpx_number_rows rows;
    wpx_status status = wpx_parse_number_rows(text, &rows);
    if (status == WPX_OK)
        status = rows.count > 0 ? kind->read_rows(text, &rows, list)
                                : WPX_FAIL(WPX_ERROR_FILE, "there are no rows of numbers: give %s",
                                           kind->formats);
    free(rows.items);
    return status;
}

static wpx_status parse(wpx_bytes file, const file_kind *kind, void *list) {
    char *text = NULL;
    WPX_TRY(wpx_text_from_bytes(file, &text));
    wpx_status status = parse_text(text, kind, list);
    free(text);
    return status;
}

static wpx_status make_room_for_one(wpx_intrinsics_list *list) {
    list->count = 1;
    list->items = calloc(1, sizeof *list->items);
    return list->items ? WPX_OK : WPX_FAIL_MEMORY();
}

static wpx_status intrinsics_from_yaml(wpx_yaml root, void *result) {
    wpx_intrinsics_list *list = result;
    if (wpx_is_open3d(root))
        return wpx_read_open3d_intrinsics(root, list);
    WPX_TRY(make_room_for_one(list));
    return wpx_read_calibration_yaml(root, list->items);
}

static wpx_status intrinsics_from_rows(const char *text, const wpx_number_rows *rows,
                                       void *result) {
    (void)text;
    wpx_intrinsics_list *list = result;
    WPX_TRY(make_room_for_one(list));
    return wpx_read_matrix_intrinsics(rows, list->items);
}

static wpx_status poses_from_yaml(wpx_yaml root, void *list) {
    if (!wpx_is_open3d(root))
        return WPX_FAIL(WPX_ERROR_FILE, "no key is named extrinsic or parameters: give " POSES);
    return wpx_read_open3d_poses(root, list);
}

static wpx_status poses_from_rows(const char *text, const wpx_number_rows *rows, void *list) {
    return wpx_read_pose_rows(text, rows, list);
}

wpx_status wpx_parse_intrinsics(wpx_bytes file, void *result) {
    static const file_kind kind = {CALIBRATIONS, intrinsics_from_yaml, intrinsics_from_rows};
    return parse(file, &kind, result);
}

wpx_status wpx_parse_poses(wpx_bytes file, void *result) {
    static const file_kind kind = {POSES, poses_from_yaml, poses_from_rows};
    return parse(file, &kind, result);
}

wpx_status wpx_take_pose(const wpx_stored_pose *stored, bool invert, wpx_transform *pose) {
    *pose = stored->transform;
    if ((invert ? wpx_transform_invert(pose, pose) : wpx_transform_check(pose)) == WPX_OK)
        return WPX_OK;
    /* The message's first word names the function, which means nothing to the file's owner. */
    return WPX_FAIL_LINE(stored->line, "%s", strchr(wpx_last_error(), ' ') + 1);
}
