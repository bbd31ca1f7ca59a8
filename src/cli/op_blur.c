/* warpix blur. The library checks its parameters too, but its messages name fields, not options. */
#include <float.h>
#include <math.h>

#include "cli/operation.h"
#include "cli/report.h"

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
    wpx_border border;
    channel_values border_value;
} blur_settings;

static bool parse_size(const char *text, void *field) {
    int32_t *size = field;
    return parse_integers(text, 1, 0, WPX_MAX_TAPS, size) && (*size == 0 || *size % 2 == 1);
}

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
    {"--precise", FIELD(precise), .help = "finer taps than OpenCV's, for a large sigma"},
    {"--border", "MODE", &border_value, FIELD(border),
     .help = "constant|replicate|reflect|reflect101 (default)|wrap"},
    {"--border-value", "V[,V...]", &channels_value, FIELD(border_value),
     .help = "for constant: one, or one per channel (default: 0)"},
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

static bool check(const void *settings) {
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
    if (blur->border_value.count > 0 && blur->border != WPX_BORDER_CONSTANT)
        return REFUSE("--border-value is '%s', but the border is not constant: add --border "
                      "constant",
                      blur->border_value.text);
    return true;
}

static bool border_value_fits(const channel_values *list, wpx_format format) {
    int channels = wpx_format_channels(format);
    if (list->count > 1 && list->count != channels)
        return REFUSE("--border-value is '%s', but the picture has %d channel%s: give one value, "
                      "or one for each channel",
                      list->text, channels, channels == 1 ? "" : "s");
    wpx_type type = wpx_format_type(format);
    double most = type == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
    for (int c = 0; c < list->count; c++) {
        double value = list->values[c];
        if (type == WPX_TYPE_F32 && fabs(value) > FLT_MAX)
            return REFUSE("--border-value is '%s': give numbers that a 32-bit float holds",
                          list->text);
        if (type != WPX_TYPE_F32 && (value < 0 || value > most || value != floor(value)))
            return REFUSE("--border-value is '%s', but the picture is %s: give whole numbers from "
                          "0 to %.0f",
                          list->text, wpx_format_name(format), most);
    }
    return true;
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
    return border_value_fits(&blur->border_value, shape->format);
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const blur_settings *blur = settings;
    bool has_byte_taps = wpx_format_type(source.format) == WPX_TYPE_U8 && !blur->precise;
    double seconds_per_tap = has_byte_taps ? 0.03e-9 : 0.1e-9;
    double samples = (double)source.width * source.height * wpx_format_channels(source.format);
    double taps = taps_along(blur, AXIS_X, source.format) + taps_along(blur, AXIS_Y, source.format);
    return samples * taps * seconds_per_tap;
}

static wpx_status apply(wpx_context *context, const void *settings, const wpx_image *src,
                        const wpx_image *dst) {
    const blur_settings *blur = settings;
    wpx_blur_params params = {
        WPX_PARAMS_INIT(blur),
        .sigma_x = sigma_along(blur, AXIS_X),
        .sigma_y = sigma_along(blur, AXIS_Y),
        .size_x = size_along(blur, AXIS_X),
        .size_y = size_along(blur, AXIS_Y),
        .border = blur->border,
        .precise = blur->precise,
    };
    for (int c = 0; c < wpx_format_channels(src->format); c++)
        params.border_value[c] = blur->border_value.values[blur->border_value.count > 1 ? c : 0];
    return wpx_blur(context, src, dst, &params);
}

const operation blur_operation = {
    .options = options,
    .settings_size = sizeof(blur_settings),
    .check = check,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
