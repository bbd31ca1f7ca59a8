/* warpix fill. */
#include "common/failure.h"
#include "console/report.h"
#include "operations/operation.h"
#include "operations/rectangle.h"

typedef struct fill_settings {
    channel_values value;
    rectangle part;
} fill_settings;

static const option options[] = {
    {"--value", "V[,V...]", &channels_or_nan_value, offsetof(fill_settings, value),
     .help = "one, or one per channel, in the picture's own range"},
    {"--rectangle", "X,Y,W,H", &rectangle_value, offsetof(fill_settings, part),
     .help = "only W by H pixels, from column X and row Y (from 0)"},
    {0},
};

static bool prepare(void *settings) {
    const fill_settings *fill = settings;
    return fill->value.count > 0 || REFUSE("fill needs a --value, such as --value 255,128,0");
}

static bool fit(const void *settings, picture_shape *shape) {
    const fill_settings *fill = settings;
    return channel_values_fit("--value", &fill->value, shape->format) &&
           rectangle_fits("--rectangle", fill->part, *shape);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const fill_settings *fill = settings;
    wpx_image view;
    WPX_TRY(view_rectangle(call->dst->image, fill->part, &view));
    if (fill->part.width > 0)
        WPX_TRY(meaning_copy(call, call->src->image));
    return meaning_fill(call, &view, (meaning_pixel){fill->value.values, fill->value.count});
}

const operation fill_operation = {
    .options = options,
    .settings_size = sizeof(fill_settings),
    .changes = WPX_CHANGE_FILTERED,
    .prepare = prepare,
    .fit = fit,
    .apply = apply,
};
