#include "kernels/separable/separable.h"

typedef struct tensor_shape {
    wpx_tap_kind kind;
    bool sharpens;
    int32_t windows; /* of input under one window of output */
    int32_t groups;  /* of input rows under one group of output */
} tensor_shape;

#define SHAPE(kind, ...) {WPX_TAPS_##kind, __VA_ARGS__},
static const tensor_shape shapes[] = {WPX_TENSOR_SHAPES(SHAPE)};

static int32_t sample_bytes_of(const tensor_shape *shape) {
    return shape->kind == WPX_TAPS_WORDS ? 2 : 1;
}

static bool holds(const tensor_shape *shape, const wpx_separable *filter, int32_t channels,
                  int32_t spare) {
    bool takes_taps = shape->kind == filter->kind ||
                      (shape->kind == WPX_TAPS_FINE && filter->kind == WPX_TAPS_BYTES);
    return takes_taps && shape->sharpens == filter->finish.sharpens &&
           filter->x.anchor * channels * sample_bytes_of(shape) + spare <=
               WPX_TENSOR_HALO(shape->windows) &&
           filter->y.count - 1 <= WPX_TENSOR_GROUP * (shape->groups - 1);
}

/* Writes each byte of the taps into a table of its own, `table_bytes` after the one before. An axis
 * that is left alone may have a tap that is one bit too long for that. It is divided by 256, and
 * the function then returns 1. */
static int32_t lay_out_axis(const wpx_axis *axis, int32_t bytes, int32_t step, int32_t table_bytes,
                            uint8_t *first) {
    int32_t dropped = axis->taps[0].fixed >> 8 * bytes != 0;
    for (int32_t byte = 0; byte < bytes; byte++)
        for (int32_t k = 0; k < axis->count; k++)
            first[byte * table_bytes + k * step] =
                (uint8_t)(axis->taps[k].fixed >> 8 * (byte + dropped));
    return dropped;
}

static void lay_out(const wpx_separable *filter, int32_t channels, const tensor_shape *shape,
                    wpx_tensor_layout *layout) {
    int32_t sample_bytes = sample_bytes_of(shape);
    int32_t row_words = WPX_TENSOR_ROW_WORDS(shape->windows);
    int32_t left = (WPX_TENSOR_WINDOW + WPX_TENSOR_HALO(shape->windows)) / sample_bytes -
                   filter->x.anchor * channels;
    bool is_finer = shape->kind == WPX_TAPS_FINER;
    int32_t top = (is_finer ? 2 : 1) * row_words + WPX_TENSOR_GROUP;
    int32_t x_dropped = lay_out_axis(&filter->x, is_finer ? 2 : sample_bytes, channels,
                                     row_words / sample_bytes, layout->taps + left);
    int32_t y_dropped = lay_out_axis(&filter->y, shape->kind == WPX_TAPS_BYTES ? 1 : 2, 1,
                                     WPX_TENSOR_COLUMN_WORDS(shape->groups), layout->taps + top);
    uint32_t unit = (uint32_t)filter->finish.unit;
    layout->shape = (int32_t)(shape - shapes);
    layout->is_general = WPX_TENSOR_IS_GENERAL(shape->kind, shape->groups);
    layout->converts = WPX_TENSOR_CONVERTS(shape->kind, shape->sharpens, shape->groups);
    layout->scales = (wpx_tensor_scales){
        .result_byte = wpx_are_fine(shape->kind) ? 3 : 2 - x_dropped - y_dropped,
        .result_factor = (1u << 24) / unit,
        .row_factor = 1u << (16 - filter->row_shift + 8 * x_dropped),
        .minus_unit = 0 - unit,
        .rounder_units = WPX_ROUNDER_BITS * unit,
        .gain = wpx_sharpening_gain(&filter->finish)};
}

bool wpx_tensor_lay_out(const wpx_separable *filter, int32_t channels, int32_t spare,
                        wpx_tensor_layout *layout) {
    for (const tensor_shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes;
         shape++)
        if (holds(shape, filter, channels, spare)) {
            lay_out(filter, channels, shape, layout);
            return true;
        }
    return false;
}
