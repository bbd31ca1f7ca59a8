/* warpix copy. */
#include "common/failure.h"
#include "operations/operation.h"
#include "operations/rectangle.h"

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

static void add_changes(const void *settings, wpx_save_params *params) {
    rectangle crop = ((const copy_settings *)settings)->crop;
    if (crop.width == 0)
        return;
    params->changes |= WPX_CHANGE_CROPPED;
    params->crop_x += crop.x;
    params->crop_y += crop.y;
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    wpx_image view;
    WPX_TRY(view_rectangle(call->src->image, ((const copy_settings *)settings)->crop, &view));
    return meaning_copy(call, &view);
}

const operation copy_operation = {
    .options = options,
    .settings_size = sizeof(copy_settings),
    .add_changes = add_changes,
    .fit = fit,
    .apply = apply,
};
