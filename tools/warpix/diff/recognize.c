#include "diff/recognize.h"

#include "diff/recognizers.h"

/* These account for the wrong values themselves, so they are rivals: all are asked. */
static diff_recognizer *const explanations[] = {
    diff_find_flip,   diff_find_channel_order, diff_find_layout,
    diff_find_shear,  diff_find_shift,         diff_find_scale,
    diff_find_offset, diff_find_byte_swap,     NULL};

/* These only say where the wrong values are. The first that fits is the most specific. */
static diff_recognizer *const locations[] = {diff_find_flat_channel, diff_find_missing,
                                             diff_find_wrap, diff_find_borders, NULL};

static bool is_zero(const diff_picture *picture) {
    for (int64_t i = 0; i < diff_samples(picture); i++)
        if (diff_sample(picture, i) != 0)
            return false;
    return true;
}

static void add_zero(diff_shapes *shapes) {
    diff_add_shape(shapes,
                   "Nothing arrived: the launch or the copy back failed, source and destination "
                   "were swapped, or values of 0 to 1 were cut to integers.",
                   "Check cudaGetLastError() after the launch and every call's result, or run the "
                   "program under 'warpix doctor'.",
                   "all zero");
}

static void add_constant(const diff_picture *got, diff_shapes *shapes) {
    diff_add_shape(shapes,
                   "The output still holds its fill value, the kernel read an empty input, or "
                   "every result saturated or became NaN.",
                   "Check that the launch and both copies succeed, and the range of the values "
                   "before they are stored.",
                   "one constant: every pixel is ");
    diff_extend_with_pixel(shapes, got, 0);
}

static void add_rounding(const diff_comparison *pair, diff_shapes *shapes) {
    diff_add_shape(
        shapes,
        "The same computation, rounded differently: truncation, fused multiply-add, or "
        "sums in another order.",
        "Usually harmless: allow it with --tolerance, or round to nearest on both sides.",
        "rounding noise only: off by at most %g", pair->largest);
}

diff_shapes diff_recognize(const diff_comparison *pair) {
    diff_shapes shapes = {0};
    diff_evidence evidence;
    diff_gather_evidence(pair, &evidence);
    if (is_zero(&pair->got) && !is_zero(&pair->expected)) {
        add_zero(&shapes);
    } else if (!diff_same_size(&pair->expected, &pair->got)) {
        diff_find_size(&evidence, &shapes);
    } else if (pair->clear_pixels == 0) {
        /* On a smooth picture, another border rule changes little. */
        diff_find_borders(&evidence, &shapes);
        if (shapes.count == 0)
            add_rounding(pair, &shapes);
    } else if (diff_is_flat(&pair->got)) {
        /* Between two flat pictures, almost any shape would fit. */
        if (!diff_is_flat(&pair->expected))
            add_constant(&pair->got, &shapes);
    } else {
        for (diff_recognizer *const *find = explanations; *find; find++)
            (*find)(&evidence, &shapes);
        for (diff_recognizer *const *find = locations; *find && shapes.count == 0; find++)
            (*find)(&evidence, &shapes);
    }
    return shapes;
}
