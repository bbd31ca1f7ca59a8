/* Brings a source's rows to the passes, and their rows to the destination. */
#include "kernels/resample/read_pixel.h"
#include "kernels/resample/resampler.h"
#include "kernels/stage.h"

/* A shorter row is copied, so that a pass can always load a whole block. */
enum {
    LEAST_BYTES_IN_PLACE = 16
};

static int64_t bytes_read(const wpx_resampler *resampler) {
    return (int64_t)(resampler->columns.end - resampler->columns.begin) * resampler->channels *
           wpx_sample_bytes(resampler->how->type);
}

static bool needs_no_conversion(const wpx_resample_band *band) {
    const wpx_resampler *resampler = band->resampler;
    return !band->source.is_yuv && !resampler->geometry.weighs_by_alpha &&
           resampler->read_type == resampler->how->type;
}

bool wpx_reads_in_place(const wpx_resample_band *band) {
    return needs_no_conversion(band) && bytes_read(band->resampler) >= LEAST_BYTES_IN_PLACE;
}

static void convert_pixels(const wpx_resample_band *band, int32_t layer, int32_t y, uint8_t *room) {
    const wpx_resampler *resampler = band->resampler;
    wpx_placed_source placed = {band->source, resampler->geometry};
    int64_t index = 0;
    for (int32_t x = resampler->columns.begin; x < resampler->columns.end; x++) {
        float pixel[WPX_MAX_CHANNELS];
        wpx_read_pixel(resampler->how, &placed, x, y, pixel);
        for (int32_t c = 0; c < resampler->channels; c++)
            wpx_store_sample(room, index++, resampler->read_type, pixel[layer + c]);
    }
}

const uint8_t *wpx_read_source_row(const wpx_resample_band *band, int32_t layer, int32_t y,
                                   uint8_t *room) {
    const wpx_resampler *resampler = band->resampler;
    if (needs_no_conversion(band)) {
        const uint8_t *from =
            wpx_sample_at(&band->source.planes, resampler->columns.begin, y, layer);
        return wpx_reads_in_place(band) ? from : memcpy(room, from, bytes_read(resampler));
    }
    WPX_CPU_KERNEL(resampler, convert_pixels, wpx_read_source_row_simd)(band, layer, y, room);
    return room;
}

uint8_t *wpx_row_in_place(const wpx_resample_band *band, int32_t layer, int32_t y) {
    const wpx_resampler *resampler = band->resampler;
    bool can = wpx_keeps_order(band) && !resampler->how->normalises &&
               !resampler->geometry.weighs_by_alpha && resampler->row_type == band->dst.first.type;
    return can ? wpx_sample_at(&band->dst, resampler->geometry.axes[WPX_X].shown.begin, y, layer)
               : NULL;
}

static void write_sample(const wpx_resample_band *band, int32_t x, int32_t y, int32_t channel,
                         float sample) {
    const wpx_resizing *how = band->resampler->how;
    wpx_store_sample(wpx_result_run(band, x, y, wpx_moved_channel(how, channel)).first, 0,
                     band->dst.first.type, wpx_result_sample(how, channel, sample));
}

static void write_pixels(const wpx_resample_band *band, int32_t layer, int32_t y,
                         const uint8_t *row) {
    const wpx_resampler *resampler = band->resampler;
    int32_t first = resampler->geometry.axes[WPX_X].shown.begin;
    for (int32_t x = 0; x < resampler->width; x++) {
        float pixel[WPX_MAX_CHANNELS] = {0};
        for (int32_t c = 0; c < resampler->channels; c++)
            pixel[c] =
                wpx_load_sample(row, (int64_t)x * resampler->channels + c, resampler->row_type);
        if (resampler->geometry.weighs_by_alpha)
            wpx_divide_by_alpha(resampler->how, pixel);
        for (int32_t c = 0; c < resampler->channels; c++)
            write_sample(band, first + x, y, layer + c, pixel[c]);
    }
}

void wpx_write_result_row(const wpx_resample_band *band, int32_t layer, int32_t y,
                          const uint8_t *row) {
    uint8_t *in_place = wpx_row_in_place(band, layer, y);
    if (in_place)
        memcpy(in_place, row, (size_t)band->resampler->width * wpx_pixel_bytes(&band->dst.first));
    else
        WPX_CPU_KERNEL(band->resampler, write_pixels, wpx_write_result_row_simd)
    (band, layer, y, row);
}

/* Doubles what it has written, so that a pixel of any size takes few copies. */
static void pad_columns(const wpx_resample_band *band, int32_t y, int32_t begin, int32_t end) {
    const wpx_resizing *how = band->resampler->how;
    if (begin >= end)
        return;
    int32_t leftmost = band->resampler->geometry.flips ? end - 1 : begin;
    for (int32_t c = 0; c < how->channels; c++)
        write_sample(band, leftmost, y, c, how->pad[c]);
    size_t size = (size_t)wpx_pixel_bytes(&band->dst.first);
    size_t bytes = size * (size_t)(end - begin);
    for (int32_t c = 0; c < how->channels; c += band->dst.first.channels) {
        uint8_t *start = wpx_result_run(band, leftmost, y, c).first;
        for (size_t done = size; done < bytes; done *= 2)
            memcpy(start + done, start, WPX_MIN(done, bytes - done));
    }
}

void wpx_write_padding(const wpx_resample_band *band, int32_t y) {
    const wpx_geometry *geometry = &band->resampler->geometry;
    wpx_range shown =
        wpx_is_shown(&geometry->axes[WPX_Y], y) ? geometry->axes[WPX_X].shown : (wpx_range){0, 0};
    pad_columns(band, y, 0, shown.begin);
    pad_columns(band, y, shown.end, geometry->size[WPX_X]);
}
