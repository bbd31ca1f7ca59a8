#include "ops/separable/separable.h"

typedef struct tensor_shape {
    int32_t sample_bytes;
    bool sharpens;
    int32_t windows; /* of input under one window of output */
    int32_t groups;  /* of input rows under one group of output */
} tensor_shape;

#define SHAPE(...) {__VA_ARGS__},
static const tensor_shape shapes[] = {WPX_TENSOR_SHAPES(SHAPE)};

static const tensor_shape *find_shape(const wpx_separable *filter, int32_t channels) {
    int32_t sample_bytes = filter->fraction_bits / 8;
    for (const tensor_shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes;
         shape++)
        if (shape->sample_bytes == sample_bytes && shape->sharpens == filter->finish.sharpens &&
            filter->x.anchor * channels * sample_bytes <= WPX_TENSOR_HALO(shape->windows) &&
            filter->y.count - 1 <= WPX_TENSOR_GROUP * (shape->groups - 1))
            return shape;
    return NULL;
}

/* An axis that is left alone has one tap, one bit too long to hold. It is divided by 256, and the
 * result is read one byte lower. */
static uint8_t tap_byte(const wpx_axis *axis, int32_t k, int32_t plane) {
    return (uint8_t)(axis->taps[k].fixed >> 8 * (plane + (axis->count == 1)));
}

static void lay_out_plane(const wpx_separable *filter, int32_t channels, const tensor_shape *shape,
                          int32_t plane, uint8_t *taps) {
    int32_t row_words = WPX_TENSOR_ROW_WORDS(shape->windows);
    int32_t centre = (plane * row_words + WPX_TENSOR_WINDOW + WPX_TENSOR_HALO(shape->windows)) /
                     shape->sample_bytes;
    int32_t top = row_words + plane * WPX_TENSOR_COLUMN_WORDS(shape->groups) + WPX_TENSOR_GROUP;
    for (int32_t k = 0; k < filter->x.count; k++)
        taps[centre + (k - filter->x.anchor) * channels] = tap_byte(&filter->x, k, plane);
    for (int32_t k = 0; k < filter->y.count; k++)
        taps[top + k] = tap_byte(&filter->y, k, plane);
}

bool wpx_tensor_lay_out(const wpx_separable *filter, int32_t channels, wpx_tensor_layout *layout) {
    const tensor_shape *shape = find_shape(filter, channels);
    layout->result_byte = (filter->x.count > 1) + (filter->y.count > 1);
    if (!shape || (shape->sharpens && layout->result_byte < 2))
        return false;
    layout->shape = (int32_t)(shape - shapes);
    for (int32_t plane = 0; plane < shape->sample_bytes; plane++)
        lay_out_plane(filter, channels, shape, plane, layout->taps);
    return true;
}
