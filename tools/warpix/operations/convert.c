/* warpix convert refuses to make a blank picture, unless it is given a scale. */
#include <string.h>

#include "common/failure.h"
#include "operations/operation.h"

static wpx_convert_params params_of(const pipeline_step *step) {
    wpx_convert_params params;
    memcpy(&params, &step->params, sizeof params);
    return params;
}

static bool inspects(const pipeline_step *step, wpx_format from, wpx_format to) {
    /* Floats have no range of their own that the values could be lost in. */
    return !params_of(step).scale.given && from != to && wpx_format_type(to) != WPX_TYPE_F32;
}

static const char *type_name(const pipeline_step *step, const meant_image *picture) {
    const wpx_parameter *type = wpx_parameter_named(step->operation->library, "type");
    return type->choices[wpx_format_type(picture->image->format) - 1];
}

static wpx_status inspect(const meaning_call *call, const pipeline_step *step) {
    meaning_blank blank;
    WPX_TRY(meaning_find_blank(call, params_of(step).offset, &blank));
    if (!blank.colour)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_ARGUMENT,
                    "these %s values would make a %s %s picture: add --scale %.9g to keep white "
                    "white, or --scale 1 to keep the values",
                    type_name(step, call->src), blank.colour, type_name(step, call->dst),
                    blank.scale);
}

const tailoring convert_tailoring = {
    "convert",
    .notes = "Without --scale, values are kept, unless that would leave a blank picture.\n"
             "From u8 to u16, give --scale 257 to keep white white, or --scale 1.",
    .example = "--type f32 --scale 0.00392 photo.jpg -o floats.pfm",
    .inspects = inspects,
    .inspect = inspect,
};
