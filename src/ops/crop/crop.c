#include <warpix/copy.h>

#include "engine/descriptor.h"

#define CORNER(field, text)                                                                        \
    { WPX_FIELD(crop, field, "N", INTEGER), .help = (text), WPX_RANGE(0, INT32_MAX) }
#define LENGTH(field, rest)                                                                        \
    {                                                                                              \
        WPX_FIELD(crop, field, "N", INTEGER), .help = "in pixels", WPX_RANGE(1, INT32_MAX),        \
                                              .fallback_text = (rest)                              \
    }

static const wpx_parameter parameters[] = {
    CORNER(x, "the first column, from 0"),
    CORNER(y, "the first row, from 0"),
    LENGTH(width, "up to the right edge"),
    LENGTH(height, "down to the bottom"),
    {0},
};

static wpx_rectangle view(const wpx_arguments *step) {
    const wpx_crop_params *crop = step->params;
    return (wpx_rectangle){crop->x, crop->y, crop->width ? crop->width : step->src->width - crop->x,
                           crop->height ? crop->height : step->src->height - crop->y};
}

static wpx_status check_axis(const char *start_name, int32_t start, const char *length_name,
                             int32_t length, int32_t available) {
    if (start >= available)
        return WPX_REFUSE(WPX_ERROR_BOUNDS, "crop",
                          "`%s` is %d, but the image's %s is %d: use less than that", start_name,
                          start, length_name, available);
    if (length > available - start)
        return WPX_REFUSE(WPX_ERROR_BOUNDS, "crop",
                          "`%s` is %d, but from `%s` %d the image has only %d: use at most that",
                          length_name, length, start_name, start, available - start);
    return WPX_OK;
}

static wpx_status shape(const wpx_arguments *step) {
    wpx_rectangle part = view(step);
    WPX_TRY(check_axis("x", part.x, "width", part.width, step->src->width));
    WPX_TRY(check_axis("y", part.y, "height", part.height, step->src->height));
    step->result->width = part.width;
    step->result->height = part.height;
    return WPX_OK;
}

const wpx_descriptor wpx_crop_descriptor = {
    {"crop", "Cut out a rectangle", "The rectangle lies wholly inside the picture.",
     WPX_OPERATION_COPY, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(crop, reserved),
    .reserved = {offsetof(wpx_crop_params, reserved)},
    .shape = shape,
    .view = view,
};

wpx_status wpx_chain_crop(wpx_chain *chain, const wpx_crop_params *params) {
    return wpx_chain_operation(&wpx_crop_descriptor, chain, params);
}
