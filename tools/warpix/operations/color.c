/* What warpix color and warpix demosaic make false of a file's metadata. */
#include <string.h>

#include "common/failure.h"
#include "operations/operation.h"

static bool prepare_color(pipeline_step *step) {
    wpx_color_params color;
    memcpy(&color, &step->params, sizeof color);
    if (meaning_mixes_channels(&(wpx_step){step->operation->library, .params = &step->params}))
        step->changes |= WPX_CHANGE_REORDERED | WPX_CHANGE_RECOLORED;
    if (color.to == WPX_SPACE_GRAY)
        step->changes |= WPX_CHANGE_REORDERED;
    bool was_linear = color.from == WPX_SPACE_LINEAR || (!color.from && color.to == WPX_SPACE_SRGB);
    if (was_linear != (color.to == WPX_SPACE_LINEAR))
        step->changes |= WPX_CHANGE_RECOLORED;
    return true;
}

const tailoring color_tailoring = {
    "color",
    .example = "--to gray photo.jpg -o grey.png",
    .prepare = prepare_color,
};

static bool prepare_demosaic(pipeline_step *step) {
    step->changes |= WPX_CHANGE_REORDERED | WPX_CHANGE_RECOLORED;
    return true;
}

static bool always(const pipeline_step *step, wpx_format from, wpx_format to) {
    (void)step, (void)from, (void)to;
    return true;
}

static wpx_status refuse_marks(const meaning_call *call, const pipeline_step *step) {
    (void)step;
    if (!call->src->meaning.has_nodata)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH, "demosaic makes new channels, which the marks of missing "
                                        "samples cannot follow: give a picture without nodata");
}

const tailoring demosaic_tailoring = {
    "demosaic",
    .example = "--pattern rggb sensor.pgm -o colour.png",
    .prepare = prepare_demosaic,
    .inspects = always,
    .inspect = refuse_marks,
};
