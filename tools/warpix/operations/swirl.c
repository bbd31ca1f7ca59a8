/* warpix swirl. */
#include "console/report.h"
#include "operations/border.h"
#include "operations/operation.h"
#include "pictures/device.h"

typedef struct swirl_settings {
    wpx_swirl_style style;
    wpx_optional strength;
    wpx_optional radius;
    wpx_optional rotation;
    wpx_optional factor;
    optional_point center;
    wpx_interpolation interpolation;
    border_settings border;
} swirl_settings;

static const char *const style_names[] = {"exponential", "quadratic", "hyperbolic", NULL};

static bool parse_style(const char *text, void *field) {
    return (*(wpx_swirl_style *)field = place_among(text, style_names)) != WPX_SWIRL_DEFAULT;
}

static const value_kind style_value = {parse_style, "exponential, quadratic or hyperbolic"};

#define FIELD(name) .offset = offsetof(swirl_settings, name)

static const option options[] = {
    {"--style", "STYLE", &style_value, FIELD(style), .choices = "exponential quadratic hyperbolic",
     .help = "exponential (default), quadratic or hyperbolic"},
    {"--strength", "A", &optional_value, FIELD(strength),
     .help = "exponential, quadratic: centre's turn (default: 1)"},
    {"--radius", "R", &optional_value, FIELD(radius),
     .help = "exponential: pixels (default: half the shorter side)"},
    {"--rotation", "A", &optional_value, FIELD(rotation),
     .help = "exponential: turns the whole picture (default: 0)"},
    {"--factor", "F", &optional_value, FIELD(factor),
     .help = "hyperbolic: how fast it fades (default: 0.005)"},
    {"--center", "X,Y", &point_value, FIELD(center),
     .help = "in pixels (default: half the width and height)"},
    {"--interpolation", "MODE", &interpolation_value, FIELD(interpolation),
     .choices = INTERPOLATION_CHOICES, .help = "nearest, linear (default) or cubic"},
    BORDER_OPTIONS(swirl_settings, "for constant"),
    {0},
};

static bool check_use(const char *name, wpx_optional number, bool is_used, wpx_swirl_style style,
                      const char *users) {
    return !number.given || is_used ||
           REFUSE("%s is %g, which the %s style does not use: leave it out, or give --style %s",
                  name, number.value, style_names[style - 1], users);
}

/* The library cannot tell a rotation of 0 from none, so the styles' options are checked here. */
static bool prepare(void *settings) {
    const swirl_settings *swirl = settings;
    wpx_swirl_style style = swirl->style ? swirl->style : WPX_SWIRL_EXPONENTIAL;
    bool is_exponential = style == WPX_SWIRL_EXPONENTIAL;
    bool is_hyperbolic = style == WPX_SWIRL_HYPERBOLIC;
    return check_use("--strength", swirl->strength, !is_hyperbolic, style,
                     "exponential or quadratic") &&
           check_use("--radius", swirl->radius, is_exponential, style, "exponential") &&
           check_use("--rotation", swirl->rotation, is_exponential, style, "exponential") &&
           check_use("--factor", swirl->factor, is_hyperbolic, style, "hyperbolic") &&
           check_border(&swirl->border);
}

static bool fit(const void *settings, picture_shape *shape) {
    return border_fits(&((const swirl_settings *)settings)->border, shape->format);
}

static void add_changes(const void *settings, wpx_save_params *params) {
    const swirl_settings *swirl = settings;
    bool takes_nearest = swirl->interpolation ? swirl->interpolation == WPX_INTERPOLATION_NEAREST
                                              : swirl->style == WPX_SWIRL_HYPERBOLIC;
    if (!takes_nearest)
        params->changes |= WPX_CHANGE_FILTERED;
}

static double cpu_seconds(const void *settings, picture_shape source) {
    return warp_seconds(source, ((const swirl_settings *)settings)->interpolation);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const swirl_settings *swirl = settings;
    wpx_swirl_params params = {
        WPX_PARAMS_INIT(swirl),
        .style = swirl->style,
        .strength = swirl->strength,
        .radius = swirl->radius,
        .rotation = swirl->rotation.value,
        .factor = swirl->factor,
        .center_x = swirl->center.x,
        .center_y = swirl->center.y,
        .interpolation = swirl->interpolation,
        .border = swirl->border.mode,
    };
    wpx_step step = {wpx_operation_named("swirl"), .params = &params};
    return meaning_run(call, &step, outside_of(&swirl->border));
}

const operation swirl_operation = {
    .options = options,
    .settings_size = sizeof(swirl_settings),
    .changes = WPX_CHANGE_WARPED,
    .add_changes = add_changes,
    .prepare = prepare,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
