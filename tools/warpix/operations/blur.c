/* warpix blur. The library checks its parameters too, but its messages name fields, not options. */
#include <math.h>

#include "console/report.h"
#include "operations/border.h"
#include "operations/operation.h"
#include "pictures/device.h"

enum {
    AXIS_X,
    AXIS_Y,
    AXES
};

typedef struct blur_settings {
    double sigma;
    double axis_sigma[AXES];
    int32_t size;
    int32_t axis_size[AXES];
    bool precise;
    wpx_like like;
    border_settings border;
} blur_settings;

static bool parse_size(const char *text, void *field) {
    int32_t *size = field;
    return parse_integers(text, 1, 0, WPX_MAX_TAPS, size) && (*size == 0 || *size % 2 == 1);
}

static bool parse_like(const char *text, void *field) {
    static const char *const names[] = {"opencv", NULL};
    return (*(wpx_like *)field = place_among(text, names)) != WPX_LIKE_DEFAULT;
}

static const value_kind like_value = {parse_like, "opencv"};
static const value_kind size_value = {parse_size, "an odd number from 1 to " SPELL(WPX_MAX_TAPS)};

#define FIELD(name) .offset = offsetof(blur_settings, name)

static const option options[] = {
    {"--sigma", "S", &non_negative_value, FIELD(sigma),
     .help = "standard deviation in pixels (default: from the size)"},
    {"--sigma-x", "S", &non_negative_value, FIELD(axis_sigma[AXIS_X]),
     .help = "replaces --sigma along x"},
    {"--sigma-y", "S", &non_negative_value, FIELD(axis_sigma[AXIS_Y]),
     .help = "replaces --sigma along y"},
    {"--size", "N", &size_value, FIELD(size),
     .help = "taps: odd, up to " SPELL(WPX_MAX_TAPS) " (default: from sigma)"},
    {"--size-x", "N", &size_value, FIELD(axis_size[AXIS_X]),
     .help = "replaces --size along x; 1 leaves that axis alone"},
    {"--size-y", "N", &size_value, FIELD(axis_size[AXIS_Y]),
     .help = "replaces --size along y; 1 leaves that axis alone"},
    {"--precise", FIELD(precise), .help = "within 1 of the exact result at any size"},
    {"--like", "opencv", &like_value, FIELD(like), .choices = "opencv",
     .help = "OpenCV's bytes at any size, not weighed by alpha"},
    BORDER_OPTIONS(blur_settings, "for constant"),
    {0},
};

static double sigma_along(const blur_settings *blur, int axis) {
    return blur->axis_sigma[axis] > 0 ? blur->axis_sigma[axis] : blur->sigma;
}

static int32_t size_along(const blur_settings *blur, int axis) {
    return blur->axis_size[axis] > 0 ? blur->axis_size[axis] : blur->size;
}

static bool describes_axis(const blur_settings *blur, int axis) {
    return sigma_along(blur, axis) > 0 || size_along(blur, axis) > 0;
}

static double taps_per_sigma(wpx_format format) {
    return wpx_format_type(format) == WPX_TYPE_U8 ? 6 : 8;
}

/* The library's count, or one fewer where it rounds up to an odd number. */
static double taps_along(const blur_settings *blur, int axis, wpx_format format) {
    int32_t size = size_along(blur, axis);
    return size > 0 ? size : rint(taps_per_sigma(format) * sigma_along(blur, axis) + 1);
}

static bool prepare(void *settings) {
    const blur_settings *blur = settings;
    if (!describes_axis(blur, AXIS_X) && !describes_axis(blur, AXIS_Y))
        return REFUSE("blur needs a --sigma or a --size above 0, such as --sigma 2");
    for (int axis = 0; axis < AXES; axis++) {
        char name = "xy"[axis];
        if (!describes_axis(blur, axis))
            return REFUSE("blur has no sigma or size along %c: give --sigma-%c, or --size-%c 1 to "
                          "leave that axis alone",
                          name, name, name);
    }
    if (blur->like && blur->precise)
        return REFUSE(
            "--like asks for OpenCV's bytes, and --precise for finer ones: leave one out");
    return check_border(&blur->border);
}

static bool fit(const void *settings, picture_shape *shape) {
    static const char *const axis_options[AXES] = {"--sigma-x", "--sigma-y"};
    const blur_settings *blur = settings;
    for (int axis = 0; axis < AXES; axis++)
        if (taps_along(blur, axis, shape->format) > WPX_MAX_TAPS)
            return REFUSE("%s is %g, which needs more than %d taps: give at most %.0f, or cut the "
                          "kernel short with --size",
                          blur->axis_sigma[axis] > 0 ? axis_options[axis] : "--sigma",
                          sigma_along(blur, axis), WPX_MAX_TAPS,
                          floor((WPX_MAX_TAPS - 1) / taps_per_sigma(shape->format)));
    return border_fits(&blur->border, shape->format);
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const blur_settings *blur = settings;
    double taps = taps_along(blur, AXIS_X, source.format) + taps_along(blur, AXIS_Y, source.format);
    return filter_seconds(source, taps, blur->precise);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const blur_settings *blur = settings;
    wpx_blur_params params = {
        WPX_PARAMS_INIT(blur),
        .sigma_x = sigma_along(blur, AXIS_X),
        .sigma_y = sigma_along(blur, AXIS_Y),
        .size_x = size_along(blur, AXIS_X),
        .size_y = size_along(blur, AXIS_Y),
        .border = blur->border.mode,
        .precise = blur->precise,
        .like = blur->like,
    };
    wpx_step step = {wpx_operation_named("blur"), .params = &params};
    return meaning_run(call, &step, outside_of(&blur->border));
}

const operation blur_operation = {
    .options = options,
    .settings_size = sizeof(blur_settings),
    .changes = WPX_CHANGE_FILTERED,
    .prepare = prepare,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
