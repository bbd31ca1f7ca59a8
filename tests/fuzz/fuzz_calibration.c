/* Calibration files. */
#include "camera_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wpx_bytes file = {data, size};
    wpx_intrinsics_list list = {0};
    wpx_intrinsics_list again = {0};
    if (accepted(wpx_parse_intrinsics(file, &list))) {
        CHECK(list.count > 0);
        for (int32_t i = 0; i < list.count; i++)
            check_intrinsics(&list.items[i]);
        CHECK(wpx_parse_intrinsics(as_windows_saves(file), &again) == WPX_OK);
        CHECK(again.count == list.count);
        CHECK(same_bytes(again.items, list.items, (size_t)list.count * sizeof *list.items));
    }
    free(list.items);
    free(again.items);
    return 0;
}
