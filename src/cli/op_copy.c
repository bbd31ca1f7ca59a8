/* warpix copy. */
#include "cli/operation.h"
#include "cli/report.h"

typedef struct rectangle {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} rectangle;

typedef struct copy_settings {
    rectangle crop; /* all zero: the whole picture */
} copy_settings;

static bool parse_rectangle(const char *text, void *field) {
    int32_t numbers[4];
    if (!parse_integers(text, 4, 0, INT32_MAX, numbers))
        return false;
    *(rectangle *)field = (rectangle){numbers[0], numbers[1], numbers[2], numbers[3]};
    return numbers[2] > 0 && numbers[3] > 0;
}

static const value_kind rectangle_value = {
    parse_rectangle, "X,Y,W,H in whole pixels, with X and Y from 0 and W and H from 1"};

static const option options[] = {
    {"--crop", "X,Y,W,H", &rectangle_value, offsetof(copy_settings, crop),
     .help = "keep W by H pixels, from column X and row Y (from 0)"},
    {0},
};

static bool fit(const void *settings, picture_shape *shape) {
    rectangle crop = ((const copy_settings *)settings)->crop;
    if (crop.width == 0)
        return true;
    if (crop.width > shape->width - crop.x || crop.height > shape->height - crop.y)
        return REFUSE("--crop is '%d,%d,%d,%d', which leaves the %dx%d picture: keep X+W within %d "
                      "and Y+H within %d",
                      crop.x, crop.y, crop.width, crop.height, shape->width, shape->height,
                      shape->width, shape->height);
    shape->width = crop.width;
    shape->height = crop.height;
    return true;
}

static wpx_status apply(wpx_context *context, const void *settings, const wpx_image *src,
                        const wpx_image *dst) {
    rectangle crop = ((const copy_settings *)settings)->crop;
    wpx_image view;
    wpx_status status = wpx_image_crop(src, &view, crop.x, crop.y, dst->width, dst->height);
    return status == WPX_OK ? wpx_copy(context, &view, dst) : status;
}

const operation copy_operation = {
    .options = options,
    .settings_size = sizeof(copy_settings),
    .fit = fit,
    .apply = apply,
};
