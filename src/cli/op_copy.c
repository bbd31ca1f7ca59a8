/* warpix copy. */
#include "cli/operation.h"
#include "cli/rectangle.h"

typedef struct copy_settings {
    rectangle crop;
} copy_settings;

static const option options[] = {
    {"--crop", "X,Y,W,H", &rectangle_value, offsetof(copy_settings, crop),
     .help = "keep W by H pixels, from column X and row Y (from 0)"},
    {0},
};

static bool fit(const void *settings, picture_shape *shape) {
    rectangle crop = ((const copy_settings *)settings)->crop;
    if (!rectangle_fits("--crop", crop, *shape))
        return false;
    if (crop.width > 0) {
        shape->width = crop.width;
        shape->height = crop.height;
    }
    return true;
}

static wpx_status apply(wpx_context *context, const void *settings, const operands *images) {
    wpx_image view;
    wpx_status status = view_rectangle(images->src, ((const copy_settings *)settings)->crop, &view);
    return status == WPX_OK ? wpx_copy(context, &view, images->dst) : status;
}

const operation copy_operation = {
    .options = options,
    .settings_size = sizeof(copy_settings),
    .fit = fit,
    .apply = apply,
};
