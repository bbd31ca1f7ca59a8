/* warpix copy is the library's crop, with its rectangle in one option. */
#include <string.h>

#include "operations/operation.h"
#include "operations/rectangle.h"

static const option options[] = {
    {"--crop", "X,Y,W,H", &rectangle_value,
     .help = "keep W by H pixels, from column X and row Y (from 0)"},
    {0},
};

static bool prepare(pipeline_step *step) {
    wpx_rectangle crop = rectangle_of(step);
    wpx_crop_params params = {WPX_PARAMS_INIT(crop), .x = crop.x, .y = crop.y, .width = crop.width,
                              .height = crop.height};
    memcpy(&step->params, &params, sizeof params);
    step->changes = crop.width > 0 ? WPX_CHANGE_CROPPED : 0;
    step->crop_x = crop.x;
    step->crop_y = crop.y;
    return true;
}

static bool fit(const pipeline_step *step, picture_shape *shape) {
    return rectangle_fits("--crop", rectangle_of(step), *shape);
}

const tailoring copy_tailoring = {
    "crop",
    .name = "copy",
    .summary = "Crop a picture, or change its file format",
    .details = "Bit depth and alpha are kept where the output's format can hold them.",
    .example = "--crop 100,50,640,480 photo.jpg -o part.png",
    .hidden = (const char *const[]){"x", "y", "width", "height", NULL},
    .options = options,
    .own_size = sizeof(wpx_rectangle),
    .prepare = prepare,
    .fit = fit,
};
