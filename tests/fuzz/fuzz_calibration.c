/* Calibration files. */
#include "camera_checks.h"

static void check_calibration(const wpx_calibration *calibration) {
    check_intrinsics(&calibration->raw);
    CHECK(isfinite(calibration->depth_unit) && calibration->depth_unit >= 0);
    wpx_intrinsics rectified;
    if (accepted(
            wpx_choose_lens(calibration, &(wpx_lens_choice){.is_rectified = true}, &rectified)))
        check_intrinsics(&rectified);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wpx_content file = {data, size};
    wpx_calibration_list list = {0};
    wpx_calibration_list again = {0};
    if (accepted(wpx_parse_calibrations(file, &list))) {
        CHECK(list.count > 0);
        for (int32_t i = 0; i < list.count; i++)
            check_calibration(&list.items[i]);
        CHECK(wpx_parse_calibrations(as_windows_saves(file), &again) == WPX_OK);
        CHECK(again.count == list.count);
        CHECK(same_bytes(again.items, list.items, (size_t)list.count * sizeof *list.items));
    }
    free(list.items);
    free(again.items);
    return 0;
}
