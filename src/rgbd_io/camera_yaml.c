/* Calibrations from ROS and OpenCV. OpenCV leaves the keys to each program, so the usual spellings
 * are all known. Matrices are by rows. */
#include <strings.h>

#include "rgbd_io/camera_formats.h"
#include "rgbd_io/camera_numbers.h"
#include "rgbd_io/yaml_numbers.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static wpx_status read_side(wpx_yaml mapping, const char *const *keys, int32_t *side) {
    wpx_yaml value;
    WPX_TRY(wpx_yaml_find(mapping, keys, &value));
    /* Open3D writes -1 for a size that was never set. */
    if (!value.node || strcmp(wpx_yaml_text(value), "-1") == 0)
        return WPX_OK;
    return wpx_yaml_integer(value, 0, WPX_MAX_SENSOR_SIZE, side);
}

wpx_status wpx_read_calibrated_size(wpx_yaml mapping, wpx_intrinsics *intrinsics) {
    WPX_TRY(read_side(mapping, KEYS("image_width", "width"), &intrinsics->width));
    WPX_TRY(read_side(mapping, KEYS("image_height", "height"), &intrinsics->height));
    if (intrinsics->width == 0 || intrinsics->height == 0)
        intrinsics->width = intrinsics->height = 0;
    return WPX_OK;
}

static bool is_one_of(wpx_yaml value, const char *const *names) {
    while (*names && strcasecmp(wpx_yaml_text(value), *names) != 0)
        names++;
    return *names != NULL;
}

/* A fisheye is no pinhole even if its coefficients are all 0, and programs name the key freely. */
static wpx_status check_for_fisheye(wpx_yaml root) {
    for (int32_t i = 0; i < wpx_yaml_count(root); i++) {
        wpx_yaml value = wpx_yaml_child(root, i);
        const char *text = wpx_yaml_text(value);
        if ((strcasestr(value.name, "model") || strcasestr(value.name, "type")) &&
            (strcasestr(text, "fisheye") || strcasestr(text, "equidistant") ||
             strcasestr(text, "kannala")))
            return wpx_yaml_refuse(value, "a pinhole calibration, since fisheye is not supported");
    }
    return WPX_OK;
}

static wpx_status check_model(wpx_yaml root, bool *is_stated) {
    wpx_yaml model;
    wpx_yaml fisheye;
    WPX_TRY(wpx_yaml_find(root, KEYS("distortion_model"), &model));
    WPX_TRY(wpx_yaml_find(root, KEYS("fisheye_model", "fisheye"), &fisheye));
    if (model.node && !is_one_of(model, KEYS("plumb_bob", "rational_polynomial", "radtan", "")))
        return wpx_yaml_refuse(model, "a plumb_bob or rational_polynomial calibration, since "
                                      "fisheye and other models are not supported");
    if (fisheye.node && !is_one_of(fisheye, KEYS("0", "false")))
        return wpx_yaml_refuse(fisheye, "a pinhole calibration, since fisheye is not supported");
    *is_stated = *wpx_yaml_text(model) || fisheye.node;
    return check_for_fisheye(root);
}

/* Distortion under a name that is not known must not pass for none. */
static wpx_status check_for_other_names(wpx_yaml root) {
    for (int32_t i = 0; i < wpx_yaml_count(root); i++) {
        wpx_yaml value = wpx_yaml_child(root, i);
        if (strcasecmp(value.name, "k1") == 0 ||
            (wpx_yaml_count(value) > 0 &&
             (strcasestr(value.name, "dist") || strcasestr(value.name, "coef"))))
            return WPX_FAIL_AT(value,
                               "'%s' may be lens distortion: list that as distortion_coefficients, "
                               "in the order k1 k2 p1 p2 k3",
                               wpx_quote(value.name, strlen(value.name)).text);
    }
    return WPX_OK;
}

wpx_status wpx_read_lens(wpx_yaml root, double distortion[8]) {
    bool has_model = false;
    WPX_TRY(check_model(root, &has_model));
    wpx_yaml value;
    WPX_TRY(wpx_yaml_find(root,
                          KEYS("distortion_coefficients", "distortion_coeffs", "dist_coeffs",
                               "dist_coeff", "dist_coefs", "distortion", "dist", "D"),
                          &value));
    if (!value.node)
        return check_for_other_names(root);
    wpx_yaml_matrix terms;
    WPX_TRY(wpx_yaml_numbers(value, &terms));
    WPX_TRY(wpx_line_failure(wpx_set_distortion(distortion, terms.numbers, terms.count),
                             wpx_yaml_line(value)));
    /* cv::fisheye always has four, and cv::calibrateCamera gives five or more. */
    if (terms.count == 4 && !has_model && (distortion[2] != 0 || distortion[3] != 0))
        return WPX_FAIL_AT(value,
                           "the four numbers of %s could be a fisheye's, which is not supported: "
                           "if they are k1 k2 p1 p2, add 'distortion_model: plumb_bob'",
                           value.name);
    return WPX_OK;
}

wpx_status wpx_read_calibration_yaml(wpx_yaml root, wpx_intrinsics *intrinsics) {
    wpx_yaml value;
    WPX_TRY(
        wpx_yaml_find(root, KEYS("camera_matrix", "intrinsic_matrix", "K", "M", "mtx"), &value));
    if (!value.node)
        return WPX_FAIL(WPX_ERROR_FILE, "no key is named camera_matrix, intrinsic_matrix or K: "
                                        "give one camera's calibration from ROS, OpenCV or Open3D");
    double matrix[9];
    WPX_TRY(wpx_yaml_exactly(value, 9, "a 3x3 matrix, with a point in decimals", matrix));
    WPX_TRY(wpx_line_failure(wpx_set_camera_matrix(intrinsics, matrix), wpx_yaml_line(value)));
    WPX_TRY(wpx_read_lens(root, intrinsics->distortion));
    return wpx_read_calibrated_size(root, intrinsics);
}
