#include "meaning/exact.h"

bool needs_doubles(const mixing *self) {
    const wpx_mix *mix = self->mix;
    double gain = mix->kind == WPX_MIX_SHARPENING ? fabs(mix->amount) : fmax(fabs(mix->gain), 1);
    /* Each result is made of two sums. */
    return wpx_format_type(self->call->dst->image->format) != WPX_TYPE_F32 &&
           2 * mix->float_error * gain > 0.5;
}

/* `x` is within the picture, or -1 for the border's value. */
static void add_pixel(const mixing *self, int32_t x, int32_t y, double tap, pixel_sums *sums) {
    sample_grid src = self->src.grid;
    int32_t row = wpx_mix_place(self->mix, y, src.height);
    double pixel[4] = {0};
    for (int c = 0; c < src.channels; c++)
        pixel[c] = x < 0 || row < 0 ? self->outside[c] : sample_at(src, x, row, c);
    double opaque = meaning_white(src.type);
    for (int c = 0; c < src.channels; c++) {
        double weight = weight_of(self, pixel, c, opaque);
        sums->samples[c] += tap * weight * pixel[c];
        sums->weights[c] += tap * weight;
    }
}

static const pixel_sums *sum_column(const mixing *self, column_sums *column, int32_t x, int32_t y) {
    const wpx_mix *mix = self->mix;
    if (column->next_row != y + 1) {
        *column = (column_sums){.next_row = y + 1};
        for (int32_t j = 0; j < mix->height; j++)
            add_pixel(self, x, y + j - mix->anchor_y, mix->weights[mix->width + j], &column->sums);
    }
    return &column->sums;
}

pixel_sums sum_in_doubles(const mixing *self, column_sums *columns, int32_t x, int32_t y) {
    const wpx_mix *mix = self->mix;
    pixel_sums sums = {0};
    for (int32_t i = 0; i < mix->width; i++) {
        int32_t place = wpx_mix_place(mix, x + i - mix->anchor_x, self->src.grid.width);
        if (!mix->separable) {
            for (int32_t j = 0; j < mix->height; j++)
                add_pixel(self, place, y + j - mix->anchor_y, mix->weights[j * mix->width + i],
                          &sums);
            continue;
        }
        const pixel_sums *column = sum_column(self, &columns[place + 1], place, y);
        for (int c = 0; c < 4; c++) {
            sums.samples[c] += mix->weights[i] * column->samples[c];
            sums.weights[c] += mix->weights[i] * column->weights[c];
        }
    }
    return sums;
}
