/* Intrinsics and poses as rows of numbers. The first row's length tells the format. */
#include <ctype.h>
#include <math.h>

#include "rgbd_io/camera_formats.h"
#include "rgbd_io/camera_numbers.h"

static wpx_status check_width(const wpx_number_row *row, int32_t width, const char *what) {
    if (row->count != width)
        return WPX_FAIL_LINE(row->line, "the row has %d number%s, but %s has %d", row->count,
                             row->count == 1 ? "" : "s", what, width);
    return WPX_OK;
}

/* ScanNet pads the camera matrix to 4x4. */
static wpx_status check_padding(const wpx_number_row *rows) {
    for (int i = 0; i < 4; i++)
        if (rows[i].numbers[3] != (i == 3) || rows[3].numbers[i] != (i == 3))
            return WPX_FAIL_LINE(rows[0].line,
                                 "this %s is a pose or a projection: give a camera matrix, whose "
                                 "fourth row and column are 0 0 0 1",
                                 "4x4 matrix");
    return WPX_OK;
}

wpx_status wpx_read_matrix_intrinsics(const wpx_number_rows *rows, wpx_intrinsics *intrinsics) {
    const wpx_number_row *first = rows->items;
    int32_t side = first->count;
    if ((side != 3 && side != 4) || rows->count != side)
        return WPX_FAIL_LINE(first->line,
                             "found %d row%s, the first of %d number%s: give a 3x3 or 4x4 camera "
                             "matrix, with a row on each line",
                             rows->count, rows->count == 1 ? "" : "s", side, side == 1 ? "" : "s");
    for (int32_t i = 0; i < side; i++)
        WPX_TRY(check_width(&first[i], side, "the first"));
    if (side == 4)
        WPX_TRY(check_padding(first));
    double matrix[9];
    for (int i = 0; i < 9; i++)
        matrix[i] = first[i / 3].numbers[i % 3];
    return wpx_line_failure(wpx_set_camera_matrix(intrinsics, matrix), first->line);
}

static wpx_status check_log_heading(const wpx_number_row *row) {
    WPX_TRY(check_width(row, 3, "the heading of a frame in a Redwood log"));
    for (int i = 0; i < 3; i++)
        if (row->numbers[i] != floor(row->numbers[i]))
            return WPX_FAIL_LINE(row->line,
                                 "%g is not a frame's number: give a 4x4 pose, alone or below "
                                 "three whole numbers",
                                 row->numbers[i]);
    return WPX_OK;
}

static wpx_status read_matrices(const wpx_number_rows *rows, bool is_log, wpx_pose_list *list) {
    const wpx_number_row *end = rows->items + rows->count;
    for (const wpx_number_row *row = rows->items; row < end; row += 4) {
        int32_t start_line = row->line;
        if (is_log)
            WPX_TRY(check_log_heading(row++));
        wpx_stored_pose *pose = &list->items[list->count++];
        for (int i = 0; i < 4; i++) {
            if (row + i == end)
                return WPX_FAIL_LINE(start_line, "the pose ends after %d row%s: give all of a 4x4",
                                     i, i == 1 ? "" : "s");
            WPX_TRY(check_width(&row[i], 4, "each row of a 4x4 pose"));
            memcpy(pose->transform.rows[i], row[i].numbers, sizeof pose->transform.rows[i]);
        }
        pose->line = row->line;
    }
    return WPX_OK;
}

/* Any order of the columns gives some pose, so only their names can show a wrong one. However they
 * are spelt (qw, quat_w, orientation.w, wxyz), words end in their axes. */
static wpx_status check_column_names(const char *text, size_t heading_bytes) {
    char latest[] = "-------";
    bool is_wrong = false;
    for (const char *at = text; at < text + heading_bytes; at++) {
        size_t axes = 0; /* no name ends in more than four */
        while (axes < 4 && at[axes] && strchr("xyzwXYZW", at[axes]))
            axes++;
        if (axes == 0 || isalpha((unsigned char)at[axes]))
            continue;
        memmove(latest, latest + 1, 6);
        latest[6] = (char)tolower((unsigned char)*at);
        if (strcmp(latest, "xyzxyzw") == 0)
            return WPX_OK;
        is_wrong |= strcmp(latest + 3, "wxyz") == 0;
    }
    return is_wrong ? WPX_FAIL(WPX_ERROR_FILE,
                               "the heading names w before x, y and z: put the columns in the "
                               "order [time] tx ty tz qx qy qz qw")
                    : WPX_OK;
}

static wpx_status read_trajectory(const wpx_number_rows *rows, wpx_pose_list *list) {
    int32_t width = rows->items[0].count;
    for (int32_t i = 0; i < rows->count; i++) {
        const wpx_number_row *row = &rows->items[i];
        wpx_stored_pose *pose = &list->items[list->count++];
        pose->line = row->line;
        WPX_TRY(check_width(row, width, "the first"));
        WPX_TRY(wpx_line_failure(
            wpx_set_quaternion_pose(&pose->transform, row->numbers + width - 7), row->line));
    }
    return WPX_OK;
}

wpx_status wpx_read_pose_rows(const char *text, const wpx_number_rows *rows, wpx_pose_list *list) {
    list->items = calloc((size_t)rows->count, sizeof *list->items);
    if (!list->items)
        return WPX_FAIL_MEMORY();
    int32_t width = rows->items[0].count;
    if (width == 3 || width == 4)
        return read_matrices(rows, width == 3, list);
    if (width != 7 && width != 8)
        return WPX_FAIL_LINE(rows->items[0].line,
                             "the row has %d number%s: give 4x4 matrices, a Redwood log, or rows "
                             "of [time] tx ty tz qx qy qz qw",
                             width, width == 1 ? "" : "s");
    WPX_TRY(check_column_names(text, rows->heading_bytes));
    return read_trajectory(rows, list);
}
