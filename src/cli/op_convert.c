/* warpix convert. */
#include "cli/operation.h"
#include "cli/report.h"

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
    wpx_type from = wpx_format_type(shape->format);
    wpx_type to = convert->type ? convert->type : from;
    /* Unscaled, an ordinary picture comes out all white or all black, and is lost. */
    bool narrows = from != to && (from == WPX_TYPE_F32 || to == WPX_TYPE_U8);
    if (narrows && !convert->scale.given)
        report("%s becomes %s with its values kept: to keep white white, add --scale %.9g",
               type_name(from), type_name(to), white_of(to) / white_of(from));
    *shape = with_type(*shape, to);
    return true;
}

static wpx_status apply(wpx_context *context, const void *settings, const operands *images) {
    const convert_settings *convert = settings;
    wpx_convert_params params = {WPX_PARAMS_INIT(convert), .scale = convert->scale,
                                 .offset = convert->offset};
    return wpx_convert(context, images->src, images->dst, &params);
}

const operation convert_operation = {
    .options = options,
    .settings_size = sizeof(convert_settings),
    .fit = fit,
    .apply = apply,
};
