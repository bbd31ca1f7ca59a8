/* Brings a source's rows to the passes, and their rows to the destination. */
#include "kernels/resample/read_pixel.h"
#include "kernels/resample/resampler.h"
#include "kernels/yuv/yuv.h"

#ifdef WPX_HAS_SIMD
#define IF_SIMD(band, call) ((band)->resampler->path != WPX_PATH_REFERENCE && (call))
#else
#define IF_SIMD(band, call) false
#endif

enum {
    LEAST_BYTES_IN_PLACE = 16, /* a shorter row is copied, so that a pass can load a whole block */
    VIDEO_RUN = 512            /* pixels that are widened to floats at a time */
};

static int64_t bytes_read(const wpx_resampler *resampler) {
    return (int64_t)(resampler->columns.end - resampler->columns.begin) * resampler->channels *
           wpx_sample_bytes(resampler->how->type);
}

static bool needs_no_conversion(const wpx_resample_band *band) {
    const wpx_resampler *resampler = band->resampler;
    return !band->source.is_yuv && !resampler->geometry.weighs_by_alpha &&
           resampler->row_type == resampler->how->type;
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
            wpx_store_sample(room, index++, resampler->row_type, pixel[layer + c]);
    }
}

static void convert_video(const wpx_resample_band *band, int32_t y, uint8_t *room) {
    const wpx_video *video = &band->source.video;
    wpx_range columns = band->resampler->columns;
    if (band->resampler->row_type == video->form.type) {
        wpx_yuv_row_to_rgb(band->context, &video->frame, &video->form, y, columns.begin,
                           columns.end, room);
        return;
    }
    for (int32_t x = columns.begin; x < columns.end; x += VIDEO_RUN) {
        uint8_t rgb[VIDEO_RUN * 3 * sizeof(uint16_t)];
        int32_t count = WPX_MIN(columns.end - x, VIDEO_RUN);
        float *to = (float *)room + 3 * (int64_t)(x - columns.begin);
        wpx_yuv_row_to_rgb(band->context, &video->frame, &video->form, y, x, x + count, rgb);
        for (int32_t i = 0; i < 3 * count; i++)
            to[i] = video->form.type == WPX_TYPE_U8 ? (float)rgb[i] : (float)wpx_load_u16(rgb, i);
    }
}

const uint8_t *wpx_read_source_row(const wpx_resample_band *band, int32_t layer, int32_t y,
                                   uint8_t *room) {
    const wpx_resampler *resampler = band->resampler;
    const wpx_source *source = &band->source;
    wpx_range columns = resampler->columns;
    if (source->is_yuv) {
        convert_video(band, y, room);
        return room;
    }
    if (resampler->channels == source->planes.first.channels) {
        const uint8_t *from = wpx_sample_at(&source->planes, columns.begin, y, layer);
        if (needs_no_conversion(band))
            return wpx_reads_in_place(band) ? from : memcpy(room, from, bytes_read(resampler));
        if (IF_SIMD(band, wpx_read_source_row_simd(band, from, room)))
            return room;
    }
    convert_pixels(band, layer, y, room);
    return room;
}

/* Whether a result's row has the destination's samples in the destination's order. */
static bool keeps_order(const wpx_resample_band *band) {
    const wpx_resampler *resampler = band->resampler;
    return !resampler->how->normalises && !resampler->how->swaps_red_and_blue &&
           !resampler->geometry.weighs_by_alpha && !resampler->geometry.flips &&
           band->dst.first.channels == resampler->channels &&
           band->dst.first.type == resampler->how->type;
}

static uint8_t *first_shown(const wpx_resample_band *band, int32_t layer, int32_t y) {
    return wpx_sample_at(&band->dst, band->resampler->geometry.axes[WPX_X].shown.begin, y, layer);
}

uint8_t *wpx_row_in_place(const wpx_resample_band *band, int32_t layer, int32_t y) {
    bool can = keeps_order(band) && band->resampler->row_type == band->dst.first.type;
    return can ? first_shown(band, layer, y) : NULL;
}

/* Where the destination has a channel's sample of the column `x`, before any flip. */
typedef struct sample_run {
    uint8_t *next;
    int64_t step;
} sample_run;

static sample_run run_from(const wpx_resample_band *band, int32_t x, int32_t y, int32_t channel) {
    const wpx_geometry *geometry = &band->resampler->geometry;
    int64_t step = wpx_pixel_bytes(&band->dst.first);
    return (sample_run){
        wpx_sample_at(&band->dst, geometry->flips ? geometry->size[WPX_X] - 1 - x : x, y, channel),
        geometry->flips ? -step : step};
}

static inline void copy_entries(const uint32_t *table, const uint8_t *from, int64_t from_step,
                                sample_run to, int32_t count, size_t bytes) {
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++)
        memcpy(to.next + i * to.step, &table[from[i * from_step]], bytes);
}

static void look_up(const wpx_resample_band *band, const uint32_t *table, const uint8_t *from,
                    int64_t from_step, sample_run to, int32_t count) {
#define COPY(type) copy_entries(table, from, from_step, to, count, WPX_SAMPLE_BYTES(type));
    WPX_WITH_TYPE(band->dst.first.type, COPY)
#undef COPY
}

static void divide_bytes_by_alpha(uint8_t *row, int32_t pixels, int32_t channels) {
    for (uint8_t *pixel = row; pixels--; pixel += channels) {
        uint8_t alpha = pixel[channels - 1];
        for (int32_t c = 0; alpha != UINT8_MAX && c < channels - 1; c++)
            pixel[c] = (uint8_t)wpx_over_alpha(pixel[c], alpha);
    }
}

static void write_bytes(const wpx_resample_band *band, int32_t layer, int32_t y, uint8_t *row) {
    const wpx_resampler *resampler = band->resampler;
    if (resampler->geometry.weighs_by_alpha)
        divide_bytes_by_alpha(row, resampler->width, resampler->channels);
    for (int32_t c = 0; c < resampler->channels; c++) {
        int32_t to = wpx_moved_channel(resampler->how, layer + c);
        look_up(band, resampler->samples->bits[to], row + c, resampler->channels,
                run_from(band, resampler->geometry.axes[WPX_X].shown.begin, y, to),
                resampler->width);
    }
}

static void write_pixels(const wpx_resample_band *band, int32_t layer, int32_t y,
                         const uint8_t *row) {
    const wpx_resampler *resampler = band->resampler;
    const wpx_resizing *how = resampler->how;
    int32_t first = resampler->geometry.axes[WPX_X].shown.begin;
    for (int32_t x = 0; x < resampler->width; x++) {
        float pixel[WPX_MAX_CHANNELS] = {0};
        for (int32_t c = 0; c < resampler->channels; c++)
            pixel[c] =
                wpx_load_sample(row, (int64_t)x * resampler->channels + c, resampler->row_type);
        if (resampler->geometry.weighs_by_alpha)
            wpx_divide_by_alpha(how, pixel);
        for (int32_t c = 0; c < resampler->channels; c++)
            wpx_store_sample(run_from(band, first + x, y, wpx_moved_channel(how, layer + c)).next,
                             0, band->dst.first.type, wpx_result_sample(how, layer + c, pixel[c]));
    }
}

void wpx_write_result_row(const wpx_resample_band *band, int32_t layer, int32_t y, uint8_t *row) {
    const wpx_resampler *resampler = band->resampler;
    uint8_t *in_place = wpx_row_in_place(band, layer, y);
    if (in_place)
        memcpy(in_place, row, (size_t)resampler->width * wpx_pixel_bytes(&band->dst.first));
    else if (resampler->row_type == WPX_TYPE_U8)
        write_bytes(band, layer, y, row);
    else if (!keeps_order(band) ||
             !IF_SIMD(band, wpx_narrow_row_simd(band, row, first_shown(band, layer, y))))
        write_pixels(band, layer, y, row);
}

/* Doubles what it has written, so that a pixel of any size takes few copies. */
static void pad_columns(const wpx_resample_band *band, int32_t y, int32_t begin, int32_t end) {
    const wpx_resizing *how = band->resampler->how;
    if (begin >= end)
        return;
    int32_t leftmost = band->resampler->geometry.flips ? end - 1 : begin;
    for (int32_t c = 0; c < how->channels; c++)
        wpx_store_sample(run_from(band, leftmost, y, wpx_moved_channel(how, c)).next, 0,
                         band->dst.first.type, wpx_result_sample(how, c, how->pad[c]));
    size_t size = (size_t)wpx_pixel_bytes(&band->dst.first);
    size_t bytes = size * (size_t)(end - begin);
    for (int32_t c = 0; c < how->channels; c += band->dst.first.channels) {
        uint8_t *start = run_from(band, leftmost, y, c).next;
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
