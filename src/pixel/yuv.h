/* A YUV frame as a kernel sees it, and its pixels as RGB. */
#ifndef WPX_PIXEL_YUV_H
#define WPX_PIXEL_YUV_H

#include <warpix/yuv.h>

#include "pixel/sample.h"

enum {
    WPX_YUV_SHIFT = 20,         /* the fractional bits of a coefficient */
    WPX_P010_SHIFT = 6,         /* the unused low bits of a sample */
    WPX_INTERPOLATED_SCALE = 16 /* interpolated chroma keeps its fraction, so is this much larger */
};

/* From Y, U and V to u8. */
typedef struct wpx_yuv_coefficients {
    int32_t luma;
    int32_t least_luma; /* a lower Y counts as this */
    int32_t red_v;
    int32_t green_u;
    int32_t green_v;
    int32_t blue_u;
    int32_t bias[3]; /* holds the zeros of Y, U and V, and the half that rounds */
} wpx_yuv_coefficients;

/* The samples of Y, of U or of V, which may lie between those of another. */
typedef struct wpx_yuv_component {
    uint8_t *data; /* its own first sample */
    int64_t pitch;
    int64_t stride; /* to a batch's next image; 0 if there is none */
} wpx_yuv_component;

typedef struct wpx_yuv_frame {
    wpx_yuv_component y, u, v;
    int32_t width;
    int32_t height;
    uint8_t luma_step;    /* bytes from a sample to the next: 1, or 2 for P010, YUYV and UYVY */
    uint8_t chroma_step;  /* 1 for I420, 2 for NV12 and NV21, and otherwise 4 */
    uint8_t sample_bytes; /* 2 for P010 */
    uint8_t row_shift;    /* 1 where two rows share their chroma, and otherwise 0 */
    wpx_chroma chroma;    /* never WPX_CHROMA_DEFAULT */
    wpx_yuv_coefficients to_rgb;
} wpx_yuv_frame;

/* The pixels that a frame is read as. Any type but u8 is worked out in floats, from these
 * wpx_yuv_factors. */
typedef struct wpx_rgb_form {
    int32_t channels;
    wpx_type type;
    float black;
    float luma_span;
    float neutral;
    float red_v;
    float green_u;
    float green_v;
    float blue_u;
} wpx_rgb_form;

/* Samples of 8 or 10 bits. Interpolated chroma is WPX_INTERPOLATED_SCALE times as large. */
typedef struct wpx_yuv_samples {
    int32_t y, u, v;
} wpx_yuv_samples;

typedef struct wpx_rgb {
    int32_t r, g, b;
} wpx_rgb;

WPX_INLINE uint8_t *wpx_yuv_row(const wpx_yuv_component *component, int64_t image, int32_t row) {
    return component->data + image * component->stride + row * component->pitch;
}

WPX_INLINE int32_t wpx_yuv_sample(const wpx_yuv_frame *frame, const uint8_t *at) {
    return frame->sample_bytes == 2 ? wpx_load_u16(at, 0) >> WPX_P010_SHIFT : *at;
}

/* Along one axis, a pixel's chroma is the sample that it shares, with some quarters of another. */
typedef struct wpx_chroma_taps {
    int32_t own;
    int32_t other;
    int32_t quarters;
} wpx_chroma_taps;

WPX_INLINE wpx_chroma_taps wpx_chroma_taps_at(int32_t pixel, int32_t pixels, bool is_between) {
    int32_t own = pixel >> 1;
    int32_t other = pixel & 1 ? WPX_MIN(own + 1, (pixels >> 1) - 1) : WPX_MAX(own - 1, 0);
    wpx_chroma_taps taps = {own, other, is_between ? 1 : 2 * (pixel & 1)};
    return taps;
}

/* For a frame whose chroma is interpolated. */
WPX_INLINE wpx_chroma_taps wpx_chroma_rows(const wpx_yuv_frame *frame, int32_t y) {
    wpx_chroma_taps alone = {y, y, 0};
    return frame->row_shift
               ? wpx_chroma_taps_at(y, frame->height, frame->chroma != WPX_CHROMA_TOP_LEFT)
               : alone;
}

WPX_INLINE int32_t wpx_chroma_in_row(const wpx_yuv_frame *frame, const uint8_t *row,
                                     wpx_chroma_taps across) {
    int64_t step = frame->chroma_step;
    return (4 - across.quarters) * wpx_yuv_sample(frame, row + across.own * step) +
           across.quarters * wpx_yuv_sample(frame, row + across.other * step);
}

WPX_INLINE int32_t wpx_chroma_at(const wpx_yuv_frame *frame, const wpx_yuv_component *component,
                                 int64_t image, int32_t x, int32_t y) {
    if (frame->chroma == WPX_CHROMA_REPEATED)
        return wpx_yuv_sample(frame, wpx_yuv_row(component, image, y >> frame->row_shift) +
                                         (int64_t)(x >> 1) * frame->chroma_step);
    wpx_chroma_taps across =
        wpx_chroma_taps_at(x, frame->width, frame->chroma == WPX_CHROMA_CENTER);
    wpx_chroma_taps down = wpx_chroma_rows(frame, y);
    return (4 - down.quarters) *
               wpx_chroma_in_row(frame, wpx_yuv_row(component, image, down.own), across) +
           down.quarters *
               wpx_chroma_in_row(frame, wpx_yuv_row(component, image, down.other), across);
}

WPX_INLINE wpx_yuv_samples wpx_yuv_samples_at(const wpx_yuv_frame *frame, int64_t image, int32_t x,
                                              int32_t y) {
    wpx_yuv_samples samples = {
        wpx_yuv_sample(frame, wpx_yuv_row(&frame->y, image, y) + (int64_t)x * frame->luma_step),
        wpx_chroma_at(frame, &frame->u, image, x, y), wpx_chroma_at(frame, &frame->v, image, x, y)};
    return samples;
}

/* The part of the sums that pixels with the same chroma share. */
WPX_INLINE wpx_rgb wpx_chroma_sums(const wpx_yuv_coefficients *k, int32_t u, int32_t v) {
    wpx_rgb sums = {k->red_v * v + k->bias[0], k->green_u * u + k->green_v * v + k->bias[1],
                    k->blue_u * u + k->bias[2]};
    return sums;
}

WPX_INLINE wpx_rgb wpx_add_luma(const wpx_yuv_coefficients *k, int32_t y, wpx_rgb chroma) {
    int32_t luma = k->luma * WPX_MAX(y, k->least_luma);
    wpx_rgb sums = {luma + chroma.r, luma + chroma.g, luma + chroma.b};
    return sums;
}

/* The sums before their shift and saturation, which a kernel may have an instruction for. */
WPX_INLINE wpx_rgb wpx_yuv_sums(const wpx_yuv_coefficients *k, wpx_yuv_samples samples) {
    return wpx_add_luma(k, samples.y, wpx_chroma_sums(k, samples.u, samples.v));
}

WPX_INLINE int32_t wpx_yuv_sum_to_u8(int32_t sum) {
    return WPX_MIN(WPX_MAX(sum, 0) >> WPX_YUV_SHIFT, UINT8_MAX);
}

WPX_INLINE wpx_rgb wpx_yuv_to_u8(const wpx_yuv_coefficients *k, wpx_yuv_samples samples) {
    wpx_rgb sums = wpx_yuv_sums(k, samples);
    wpx_rgb rgb = {wpx_yuv_sum_to_u8(sums.r), wpx_yuv_sum_to_u8(sums.g), wpx_yuv_sum_to_u8(sums.b)};
    return rgb;
}

/* Pixel (x, y) of an image of the batch, from 0 to 255. */
WPX_INLINE wpx_rgb wpx_yuv_pixel(const wpx_yuv_frame *frame, int64_t image, int32_t x, int32_t y) {
    return wpx_yuv_to_u8(&frame->to_rgb, wpx_yuv_samples_at(frame, image, x, y));
}

#endif
