/* warpix sharpen. */
#include "operations/border.h"
#include "operations/operation.h"
#include "pictures/device.h"

#define DEFAULT_SIGMA 1

typedef struct sharpen_settings {
    double sigma;
    int32_t size;
    wpx_optional amount;
    bool precise;
    border_settings border;
} sharpen_settings;

/* The library would take a 0 in either for "left out". */
static bool parse_sigma(const char *text, void *field) {
    return number_value.parse(text, field) && *(double *)field > 0;
}

static bool parse_size(const char *text, void *field) {
    return parse_integers(text, 1, 1, WPX_MAX_TAPS, field) && *(int32_t *)field % 2 == 1;
}

static const value_kind sigma_value = {parse_sigma, "a finite number above 0, such as 1.5"};
static const value_kind size_value = {parse_size, "an odd number from 1 to " SPELL(WPX_MAX_TAPS)};

#define FIELD(name) .offset = offsetof(sharpen_settings, name)

static const option options[] = {
    {"--sigma", "S", &sigma_value, FIELD(sigma),
     .help = "of the blur, in pixels (default: from size, or " SPELL(DEFAULT_SIGMA) ")"},
    {"--size", "N", &size_value, FIELD(size),
     .help = "taps: odd, up to " SPELL(WPX_MAX_TAPS) " (default: from sigma)"},
    {"--amount", "A", &optional_value, FIELD(amount),
     .help = "how much of the detail is added (default: 1)"},
    {"--precise", FIELD(precise), .help = "never use fixed-point taps for 8 bits"},
    BORDER_OPTIONS(sharpen_settings, "for constant"),
    {0},
};

static bool prepare(void *settings) {
    sharpen_settings *sharpen = settings;
    if (sharpen->sigma == 0 && sharpen->size == 0)
        sharpen->sigma = DEFAULT_SIGMA;
    return check_border(&sharpen->border);
}

static bool fit(const void *settings, picture_shape *shape) {
    return border_fits(&((const sharpen_settings *)settings)->border, shape->format);
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const sharpen_settings *sharpen = settings;
    double taps = sharpen->size > 0 ? sharpen->size : 7 * sharpen->sigma;
    return filter_seconds(source, 2 * taps, sharpen->precise);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const sharpen_settings *sharpen = settings;
    wpx_sharpen_params params = {
        WPX_PARAMS_INIT(sharpen),  .size = sharpen->size,          .sigma = sharpen->sigma,
        .amount = sharpen->amount, .border = sharpen->border.mode, .precise = sharpen->precise,
    };
    wpx_step step = {wpx_operation_named("sharpen"), .params = &params};
    return meaning_run(call, &step, outside_of(&sharpen->border));
}

const operation sharpen_operation = {
    .options = options,
    .settings_size = sizeof(sharpen_settings),
    .changes = WPX_CHANGE_FILTERED,
    .prepare = prepare,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
