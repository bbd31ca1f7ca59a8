/* warpix convert. */
#include "common/failure.h"
#include "operations/operation.h"

typedef struct convert_settings {
    wpx_type type;
    wpx_optional scale;
    double offset;
} convert_settings;

#define FIELD(name) .offset = offsetof(convert_settings, name)

static const option options[] = {
    {"--type", "TYPE", &type_value, FIELD(type), .choices = TYPE_CHOICES,
     .help = "u8, u16 or f32 (default: the input's)"},
    {"--scale", "S", &optional_value, FIELD(scale), .help = "multiplies each sample (default: 1)"},
    {"--offset", "V", &number_value, FIELD(offset), .help = "is added after that (default: 0)"},
    {0},
};

static bool fit(const void *settings, picture_shape *shape) {
    const convert_settings *convert = settings;
    if (convert->type)
        *shape = with_type(*shape, convert->type);
    return true;
}

static const char *uses_numbers(const void *settings) {
    (void)settings;
    return "convert";
}

static wpx_status check_scale_is_plain(const meaning_call *call, double offset) {
    meaning_blank blank;
    WPX_TRY(meaning_find_blank(call, offset, &blank));
    if (!blank.colour)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_ARGUMENT,
                    "these %s values would make a %s %s picture: add --scale %.9g to keep white "
                    "white, or --scale 1 to keep the values",
                    type_name(wpx_format_type(call->src->image->format)), blank.colour,
                    type_name(wpx_format_type(call->dst->image->format)), blank.scale);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const convert_settings *convert = settings;
    if (!convert->scale.given)
        WPX_TRY(check_scale_is_plain(call, convert->offset));
    wpx_convert_params params = {WPX_PARAMS_INIT(convert), .scale = convert->scale,
                                 .offset = convert->offset};
    wpx_step step = {wpx_operation_named("convert"), .params = &params};
    return meaning_run(call, &step, (meaning_pixel){0});
}

const operation convert_operation = {
    .options = options,
    .settings_size = sizeof(convert_settings),
    .changes = WPX_CHANGE_CONVERTED | WPX_CHANGE_FILTERED,
    .uses_numbers = uses_numbers,
    .fit = fit,
    .apply = apply,
};
