#include "operations/rectangle.h"

#include <string.h>

#include "console/report.h"

static bool parse_rectangle(const char *text, void *field) {
    int32_t numbers[4];
    if (!parse_integers(text, 4, 0, INT32_MAX, numbers))
        return false;
    *(wpx_rectangle *)field = (wpx_rectangle){numbers[0], numbers[1], numbers[2], numbers[3]};
    return numbers[2] > 0 && numbers[3] > 0;
}

const value_kind rectangle_value = {
    parse_rectangle, "X,Y,W,H in whole pixels, with X and Y from 0 and W and H from 1"};

bool rectangle_fits(const char *option_name, wpx_rectangle part, picture_shape shape) {
    if (part.width > shape.width - part.x || part.height > shape.height - part.y)
        return REFUSE("%s is '%d,%d,%d,%d', which leaves the %dx%d picture: keep X+W within %d "
                      "and Y+H within %d",
                      option_name, part.x, part.y, part.width, part.height, shape.width,
                      shape.height, shape.width, shape.height);
    return true;
}

wpx_rectangle rectangle_of(const pipeline_step *step) {
    wpx_rectangle part;
    memcpy(&part, step->own, sizeof part);
    return part;
}
