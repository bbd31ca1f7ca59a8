/* A resize one pixel at a time: adding up taps, and writing the result. This is the reference,
 * and what the faster kernels fall back on. */
#ifndef WPX_KERNELS_RESAMPLE_PIXELS_H
#define WPX_KERNELS_RESAMPLE_PIXELS_H

#include "kernels/resample/taps.h"
#include "pixel/yuv.h"

/* An image in either layout. */
typedef struct wpx_planes {
    wpx_frame first;
    int64_t plane_stride; /* 0 if it is interleaved */
} wpx_planes;

typedef struct wpx_video {
    wpx_yuv_frame frame;
    wpx_rgb_form form;
} wpx_video;

typedef struct wpx_source {
    bool is_yuv;
    union {
        wpx_planes planes;
        wpx_video video;
    };
} wpx_source;

/* One image of a call. */
typedef struct wpx_placed_source {
    wpx_source source;
    wpx_geometry geometry;
} wpx_placed_source;

WPX_INLINE uint8_t *wpx_sample_at(const wpx_planes *image, int32_t x, int32_t y, int32_t channel) {
    int64_t channel_step =
        image->plane_stride ? image->plane_stride : wpx_sample_bytes(image->first.type);
    return wpx_row(&image->first, y) + x * wpx_pixel_bytes(&image->first) + channel * channel_step;
}

/* These two are Pillow's, for u8. */

WPX_INLINE uint32_t wpx_times_alpha(uint32_t colour, uint32_t alpha) {
    uint32_t product = colour * alpha + 128;
    return (product + (product >> 8)) >> 8;
}

WPX_INLINE uint32_t wpx_over_alpha(uint32_t colour, uint32_t alpha) {
    return alpha ? WPX_MIN(UINT8_MAX * colour / alpha, (uint32_t)UINT8_MAX) : colour;
}

/* Selects without indexing, so that a GPU keeps the pixel in registers. */
WPX_INLINE float wpx_last_of(const float *pixel, int32_t channels) {
    return channels == 2 ? pixel[1] : pixel[3];
}

WPX_INLINE void wpx_weigh_by_alpha(const wpx_resizing *how, float *pixel) {
    float opaque = wpx_white(how->type);
    float alpha = wpx_last_of(pixel, how->channels);
    alpha = alpha >= FLT_MIN ? WPX_MIN(alpha, opaque) : 0;
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        if (c >= how->channels - 1)
            pixel[c] = alpha;
        else if (how->type == WPX_TYPE_U8)
            pixel[c] = (float)wpx_times_alpha((uint32_t)pixel[c], (uint32_t)alpha);
        else
            pixel[c] = alpha > 0 ? pixel[c] * (alpha / opaque) : 0;
    }
}

/* Other types divide by an alpha that has overshot too, or else an edge would be too bright. */
WPX_INLINE void wpx_divide_by_alpha(const wpx_resizing *how, float *pixel) {
    float opaque = wpx_white(how->type);
    float alpha = wpx_last_of(pixel, how->channels);
    float stored = alpha >= FLT_MIN ? wpx_round_to_type(WPX_MIN(alpha, opaque), how->type) : 0;
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        if (c >= how->channels - 1)
            pixel[c] = stored;
        else if (how->type == WPX_TYPE_U8)
            pixel[c] =
                (float)wpx_over_alpha(wpx_round_sample(pixel[c], how->type), (uint32_t)stored);
        else
            pixel[c] = stored > 0 ? pixel[c] * (opaque / alpha) : 0;
    }
}

/* A sum has the type of its weights. An unchanged axis keeps the sign of a zero. */
WPX_INLINE wpx_weight wpx_start_sum(const wpx_geometry *geometry, int which) {
    bool is_copy = geometry->axes[which].is_unchanged || geometry->sum == WPX_NO_SUM;
    return wpx_store_weight(geometry->sum, is_copy ? -0.0 : 0.0, 0);
}

WPX_INLINE void wpx_add_tap(wpx_sum_kind kind, int which, wpx_weight weight, float sample,
                            wpx_weight *sum) {
    switch (kind) {
    case WPX_FIXED_SUM:
        sum->fixed += weight.fixed * (int32_t)sample;
        break;
    case WPX_LINEAR_SUM:
        sum->fixed += weight.fixed * (int32_t)sample >> (which == WPX_Y ? 16 : 0);
        break;
    case WPX_FLOAT_SUM:
        sum->real += weight.real * sample;
        break;
    case WPX_NO_SUM:
    case WPX_DOUBLE_SUM:
    case WPX_WORD_SUM:
        sum->precise += weight.precise * sample;
        break;
    }
}

WPX_INLINE float wpx_end_sum(const wpx_geometry *geometry, int which, wpx_weight sum) {
    const int32_t half = 1 << (WPX_FIXED_WEIGHT_BITS - 1);
    switch (geometry->sum) {
    case WPX_FIXED_SUM:
        return (float)WPX_MIN(WPX_MAX(sum.fixed + half, 0) >> WPX_FIXED_WEIGHT_BITS, UINT8_MAX);
    case WPX_LINEAR_SUM:
        return (float)(which == WPX_X ? sum.fixed >> 4 : WPX_MIN((sum.fixed + 2) >> 2, UINT8_MAX));
    case WPX_FLOAT_SUM:
        return which == WPX_X ? sum.real : sum.real * geometry->last_factor;
    case WPX_WORD_SUM:
        return (float)(int32_t)wpx_least(wpx_greatest(sum.precise + 0.5, 0), UINT16_MAX);
    case WPX_NO_SUM:
    case WPX_DOUBLE_SUM:
        break;
    }
    return (float)sum.precise;
}

/* The place in the result of a channel of the source, and the reverse. */
WPX_INLINE int32_t wpx_moved_channel(const wpx_resizing *how, int32_t channel) {
    return how->swaps_red_and_blue && channel % 2 == 0 ? 2 - channel : channel;
}

/* torchvision's ToDtype multiplies, where its ToTensor divides. */
WPX_INLINE float wpx_normalise(const wpx_resizing *how, int32_t result_channel, float sample) {
    if (!how->normalises)
        return sample;
    float scaled =
        how->like == WPX_LIKE_TORCHVISION ? sample * (1 / how->divisor) : sample / how->divisor;
    return (scaled - how->mean[result_channel]) / how->deviation[result_channel];
}

/* What the result has for a sample of the last pass, once any alpha has been divided out. */
WPX_INLINE float wpx_result_sample(const wpx_resizing *how, int32_t channel, float sample) {
    return wpx_normalise(how, wpx_moved_channel(how, channel),
                         wpx_round_to_type(sample, how->type));
}

#endif
