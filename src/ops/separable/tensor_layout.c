#include "ops/separable/separable.h"

/* An axis that is left alone has the one tap 256, which no byte holds. It becomes 1, and the result
 * is read one byte lower. */
static uint32_t byte_tap(const wpx_axis *axis, int32_t k) {
    return axis->count == 1 ? 1 : axis->taps[k].fixed;
}

/* The kernel is compiled for 2 and for odd counts, and for 4 windows: 31 taps of RGB. */
static int32_t compiled_count(int64_t needed, int32_t last_even) {
    return (int32_t)(needed <= last_even ? WPX_MAX(needed, 2) : needed | 1);
}

bool wpx_tensor_lay_out(const wpx_separable *filter, int32_t channels, wpx_tensor_layout *layout) {
    int32_t reach = filter->x.anchor * channels;
    layout->windows = compiled_count(wpx_divide_up(reach, WPX_TENSOR_WINDOW / 2) + 1, 4);
    layout->groups = compiled_count(wpx_divide_up(filter->y.count - 1, WPX_TENSOR_GROUP) + 1, 2);
    if (layout->windows > WPX_TENSOR_MAX_WINDOWS || layout->groups > WPX_TENSOR_MAX_GROUPS)
        return false;
    layout->result_byte = (filter->x.count > 1) + (filter->y.count > 1);
    if (filter->finish.sharpens && (layout->groups > 2 || layout->result_byte < 2))
        return false;

    static const int32_t rows_in_word[4] = {0, 1, 8, 9};
    uint32_t *along = layout->words + WPX_TENSOR_WINDOW + WPX_TENSOR_HALO(layout->windows) - reach;
    uint32_t *down = layout->words + WPX_TENSOR_ROW_WORDS(layout->windows) + WPX_TENSOR_GROUP;
    for (int32_t byte = 0; byte < 4; byte++) {
        for (int32_t k = 0; k < filter->x.count; k++)
            along[k * channels - byte] |= byte_tap(&filter->x, k) << 8 * byte;
        for (int32_t k = 0; k < filter->y.count; k++)
            down[k - rows_in_word[byte]] |= byte_tap(&filter->y, k) << 8 * byte;
    }
    return true;
}
