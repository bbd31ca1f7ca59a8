/* Pose files. */
#include "camera_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wpx_content file = {data, size};
    wpx_pose_list list = {0};
    wpx_pose_list again = {0};
    if (accepted(wpx_parse_poses(file, &list))) {
        CHECK(wpx_parse_poses(as_windows_saves(file), &again) == WPX_OK);
        CHECK(list.count > 0 && again.count == list.count);
        for (int32_t i = 0; i < list.count; i++) {
            const wpx_stored_pose *pose = &list.items[i];
            check_pose(pose);
            CHECK(again.items[i].line == pose->line);
            CHECK(same_bytes(&again.items[i].transform, &pose->transform, sizeof pose->transform));
        }
    }
    free(list.items);
    free(again.items);
    return 0;
}
