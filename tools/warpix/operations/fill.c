/* warpix fill can paint a rectangle alone. */
#include "common/failure.h"
#include "console/report.h"
#include "operations/rectangle.h"
#include "operations/step.h"

static const option options[] = {
    {"--rectangle", "X,Y,W,H", &rectangle_value,
     .help = "only W by H pixels, from column X and row Y (from 0)"},
    {0},
};

static wpx_status fill_rectangle(meaning_call *call, const pipeline_step *step) {
    wpx_rectangle part = rectangle_of(step);
    wpx_image view;
    WPX_TRY(wpx_image_crop(call->dst->image, &view, part.x, part.y, part.width, part.height));
    WPX_TRY(wpx_copy(call->context, call->src->image, call->dst->image));
    return meaning_fill(call, &view, pixel_of(step));
}

static bool prepare(pipeline_step *step) {
    if (rectangle_of(step).width > 0)
        step->apply = fill_rectangle;
    return step->pixel.count > 0 || REFUSE("fill needs a --value, such as --value 255,128,0");
}

static bool fit(const pipeline_step *step, picture_shape *shape) {
    return rectangle_fits("--rectangle", rectangle_of(step), *shape);
}

const tailoring fill_tailoring = {
    "fill",
    .summary = "Paint a picture, or a rectangle of it, in one colour",
    .notes = "Give a --value, in the picture's own range.",
    .example = "--value 255,0,0 --rectangle 10,20,200,100 photo.jpg -o marked.png",
    .options = options,
    .own_size = sizeof(wpx_rectangle),
    .prepare = prepare,
    .fit = fit,
};
