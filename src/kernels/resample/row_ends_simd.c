/* The two ends of the passes over the vector layer. A row goes through in runs of floats, except
 * that a table finishes samples of u8. */
#include "cpu/vector_blocks.h"
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/runs_simd.h"
#include "kernels/resample/resampler.h"
#include "kernels/yuv/yuv.h"

enum {
    RUN_PIXELS = 256,
    RUN_VECTORS = RUN_PIXELS * WPX_MAX_CHANNELS / VEC_FLOATS
};

typedef union float_run {
    vec_f32 vectors[RUN_VECTORS];
    float values[RUN_PIXELS * WPX_MAX_CHANNELS];
    uint8_t bytes[RUN_VECTORS * VEC_BYTES];
} float_run;

/* Of interleaved pixels of two or four floats. */
typedef struct alpha_lanes {
    vec indices; /* give each lane its pixel's alpha */
    vec is_alpha;
} alpha_lanes;

static alpha_lanes find_alpha_lanes(int32_t channels) {
    alpha_lanes lanes;
    for (uint32_t i = 0; i < VEC_FLOATS; i++) {
        uint32_t last = (uint32_t)channels - 1;
        lanes.indices[i] = 0x03020100 + 0x04040404 * (i % 4 | last);
        lanes.is_alpha[i] = (i & last) == last ? UINT32_MAX : 0;
    }
    return lanes;
}

VEC_INLINE vec_f32 clamp_alpha(vec_f32 alpha, float opaque) {
    return wpx_choose(wpx_within(alpha, FLT_MIN, INFINITY), wpx_lesser(alpha, wpx_all(opaque)),
                      wpx_all(0));
}

/* The colours, or 0 where alpha is, and that alpha. */
VEC_INLINE vec_f32 with_alpha(alpha_lanes lanes, vec_f32 colours, vec_f32 alpha) {
    return wpx_choose(lanes.is_alpha, alpha, wpx_if_zero(alpha, wpx_all(0), colours));
}

/* As wpx_weigh_by_alpha, for any type but u8. It may pass the end by part of a vector. */
static void weigh_floats(const wpx_resizing *how, float *values, size_t count) {
    alpha_lanes lanes = find_alpha_lanes(how->channels);
    float opaque = wpx_white(how->type);
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        vec pixels = vec_load(values + i, VEC_BYTES);
        vec_f32 alpha = clamp_alpha((vec_f32)vec_lookup(pixels, lanes.indices), opaque);
        vec_store(values + i, (vec)with_alpha(lanes, (vec_f32)pixels * (alpha / opaque), alpha),
                  VEC_BYTES);
    }
}

VEC_INLINE void weigh_bytes(uint8_t *row, size_t count, int channels) {
    for (size_t i = 0; i < count; i += VEC_BYTES)
        vec_store(row + i, wpx_premultiply_word(vec_load(row + i, VEC_BYTES), channels), VEC_BYTES);
}

/* Gives the pixels from column `x` on as interleaved samples of the source's type: where they lie,
 * or in `room`. */
static const uint8_t *fetch(const wpx_resample_band *band, int32_t layer, int32_t x, int32_t y,
                            int32_t count, uint8_t *room) {
    const wpx_source *source = &band->source;
    const wpx_resizing *how = band->resampler->how;
    int64_t channels = band->resampler->channels;
    int64_t size = wpx_sample_bytes(how->type);
    if (source->is_yuv) {
        wpx_yuv_row_to_rgb(band->context, &source->video.frame, &source->video.form, y, x,
                           x + count, room);
        return room;
    }
    const uint8_t *from = wpx_sample_at(&source->planes, x, y, layer);
    if (channels != source->planes.first.channels) {
        for (int32_t c = 0; c < channels; c++)
            wpx_move_run(from + c * source->planes.plane_stride, size, room + c * size,
                         channels * size, how->type, (size_t)count);
        from = room;
    }
    if (how->type != WPX_TYPE_U8 || !band->resampler->geometry.weighs_by_alpha)
        return from;
    if (from != room)
        memcpy(room, from, (size_t)(count * channels));
    if (channels == 4)
        weigh_bytes(room, (size_t)count * 4, 4);
    else
        weigh_bytes(room, (size_t)count * 2, 2);
    return room;
}

void wpx_read_source_row_simd(const wpx_resample_band *band, int32_t layer, int32_t y,
                              uint8_t *room) {
    const wpx_resampler *resampler = band->resampler;
    const wpx_resizing *how = resampler->how;
    wpx_range columns = resampler->columns;
    if (resampler->read_type != WPX_TYPE_F32) {
        fetch(band, layer, columns.begin, y, columns.end - columns.begin, room);
        return;
    }
    float *to = (float *)room;
    for (int32_t x = columns.begin; x < columns.end; x += RUN_PIXELS) {
        float_run fetched;
        int32_t pixels = WPX_MIN(columns.end - x, RUN_PIXELS);
        size_t count = (size_t)pixels * resampler->channels;
        wpx_widen_run(fetch(band, layer, x, y, pixels, fetched.bytes), how->type, to, count);
        if (resampler->geometry.weighs_by_alpha && how->type != WPX_TYPE_U8)
            weigh_floats(how, to, count);
        to += count;
    }
}

/* As wpx_divide_by_alpha. Floats give the whole quotient of two bytes exactly. */
static void divide_by_alpha(const wpx_resizing *how, float_run *run, size_t count) {
    alpha_lanes lanes = find_alpha_lanes(how->channels);
    float opaque = wpx_white(how->type);
    size_t vectors = (count + VEC_FLOATS - 1) / VEC_FLOATS;
    if (how->type == WPX_TYPE_U8) {
        for (size_t i = 0; i < vectors; i++) {
            vec_f32 pixels = run->vectors[i];
            vec_f32 alpha = (vec_f32)vec_lookup((vec)pixels, lanes.indices);
            run->vectors[i] = wpx_choose(lanes.is_alpha | (vec)(alpha == 0), pixels,
                                         vec_floor(pixels * opaque / alpha));
        }
        return;
    }
    float_run stored;
    for (size_t i = 0; i < vectors; i++)
        stored.vectors[i] =
            clamp_alpha((vec_f32)vec_lookup((vec)run->vectors[i], lanes.indices), opaque);
    wpx_round_run(stored.values, how->type, count);
    for (size_t i = 0; i < vectors; i++) {
        vec_f32 alpha = (vec_f32)vec_lookup((vec)run->vectors[i], lanes.indices);
        run->vectors[i] = with_alpha(lanes, run->vectors[i] * (opaque / alpha), stored.vectors[i]);
    }
}

/* As wpx_normalise. Three vectors hold whole pixels of any number of channels. */
static void normalise(const wpx_resampler *resampler, int32_t layer, float_run *run, size_t count) {
    const wpx_resizing *how = resampler->how;
    vec_f32 means[3];
    vec_f32 deviations[3];
    for (int32_t i = 0, c = 0; i < 3 * VEC_FLOATS; i++) {
        means[i / VEC_FLOATS][i % VEC_FLOATS] = how->mean[wpx_moved_channel(how, layer + c)];
        deviations[i / VEC_FLOATS][i % VEC_FLOATS] =
            how->deviation[wpx_moved_channel(how, layer + c)];
        c = c + 1 < resampler->channels ? c + 1 : 0;
    }
    bool multiplies = how->like == WPX_LIKE_TORCHVISION;
    float divisor = how->divisor;
    for (size_t i = 0, phase = 0; i * VEC_FLOATS < count; i++, phase = phase < 2 ? phase + 1 : 0) {
        vec_f32 scaled = multiplies ? run->vectors[i] * (1 / divisor) : run->vectors[i] / divisor;
        run->vectors[i] = (scaled - means[phase]) / deviations[phase];
    }
}

VEC_INLINE void copy_entries(const uint32_t *table, const uint8_t *from, int64_t from_step,
                             wpx_sample_run to, int32_t count, size_t bytes) {
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++)
        memcpy(to.first + i * to.step, &table[from[i * from_step]], bytes);
}

/* Writes pixels from column `x` on, which have the result's type or else are bytes to look up. */
static void place(const wpx_resample_band *band, int32_t layer, int32_t x, int32_t y,
                  const uint8_t *from, int32_t pixels) {
    const wpx_resampler *resampler = band->resampler;
    bool looks_up = resampler->how->type == WPX_TYPE_U8 && resampler->how->normalises;
    wpx_type type = band->dst.first.type;
    int64_t size = wpx_sample_bytes(type);
    if (!looks_up && wpx_keeps_order(band)) {
        memcpy(wpx_sample_at(&band->dst, x, y, layer), from,
               (size_t)(size * pixels * resampler->channels));
        return;
    }
    for (int32_t c = 0; c < resampler->channels; c++) {
        int32_t channel = wpx_moved_channel(resampler->how, layer + c);
        wpx_sample_run to = wpx_result_run(band, x, y, channel);
#define LOOK_UP(type)                                                                              \
    copy_entries(resampler->samples->bits[channel], from + c, resampler->channels, to, pixels,     \
                 WPX_SAMPLE_BYTES(type));
        if (looks_up) {
            WPX_WITH_TYPE(type, LOOK_UP)
        } else {
            wpx_move_run(from + c * size, resampler->channels * size, to.first, to.step, type,
                         (size_t)pixels);
        }
#undef LOOK_UP
    }
}

void wpx_write_result_row_simd(const wpx_resample_band *band, int32_t layer, int32_t y,
                               const uint8_t *row) {
    const wpx_resampler *resampler = band->resampler;
    const wpx_resizing *how = resampler->how;
    wpx_range shown = resampler->geometry.axes[WPX_X].shown;
    bool weighs = resampler->geometry.weighs_by_alpha;
    bool is_bytes = how->type == WPX_TYPE_U8;
    if (resampler->row_type == WPX_TYPE_U8 && !weighs) {
        place(band, layer, shown.begin, y, row, resampler->width);
        return;
    }
    if (resampler->row_type == WPX_TYPE_F32 && !weighs && !how->normalises &&
        wpx_keeps_order(band)) {
        wpx_narrow_run((const float *)row, wpx_sample_at(&band->dst, shown.begin, y, layer),
                       how->type, (size_t)resampler->width * resampler->channels);
        return;
    }
    float_run run = {0};
    for (int32_t x = shown.begin; x < shown.end; x += RUN_PIXELS) {
        int32_t pixels = WPX_MIN(shown.end - x, RUN_PIXELS);
        size_t count = (size_t)pixels * resampler->channels;
        wpx_widen_run(row, resampler->row_type, run.values, count);
        row += count * wpx_sample_bytes(resampler->row_type);
        if (weighs && is_bytes && resampler->row_type != WPX_TYPE_U8)
            wpx_round_run(run.values, WPX_TYPE_U8, count);
        if (weighs)
            divide_by_alpha(how, &run, count);
        if (how->normalises && !is_bytes) {
            wpx_round_run(run.values, how->type, count);
            normalise(resampler, layer, &run, count);
        }
        wpx_narrow_run(run.values, run.bytes, is_bytes ? WPX_TYPE_U8 : band->dst.first.type, count);
        place(band, layer, x, y, run.bytes, pixels);
    }
}
