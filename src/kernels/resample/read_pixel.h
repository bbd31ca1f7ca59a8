/* A source's pixel as the reference reads it. Not for SIMD files, whose lanes are vectors. */
#ifndef WPX_KERNELS_RESAMPLE_READ_PIXEL_H
#define WPX_KERNELS_RESAMPLE_READ_PIXEL_H

#include "kernels/resample/pixels.h"
#include "pixel/yuv_reals.h"

WPX_LANES_INLINE void wpx_read_video_pixel(const wpx_video *video, int32_t x, int32_t y,
                                           float *pixel) {
    wpx_yuv_samples samples = wpx_yuv_samples_at(&video->frame, 0, x, y);
    wpx_type type = video->form.type;
    if (type == WPX_TYPE_U8) {
        wpx_rgb rgb = wpx_yuv_to_u8(&video->frame.to_rgb, samples);
        pixel[0] = (float)rgb.r;
        pixel[1] = (float)rgb.g;
        pixel[2] = (float)rgb.b;
    } else {
        wpx_yuv_to_reals(&video->form, type, samples.y, samples.u, samples.v, pixel);
        for (int c = 0; c < 3; c++)
            pixel[c] = wpx_round_to_type(pixel[c], type);
    }
    pixel[3] = 0;
}

WPX_LANES_INLINE void wpx_read_pixel(const wpx_resizing *how, const wpx_placed_source *placed,
                                     int32_t x, int32_t y, float *pixel) {
    const wpx_source *source = &placed->source;
    if (source->is_yuv) {
        wpx_read_video_pixel(&source->video, x, y, pixel);
        return;
    }
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        pixel[c] = c < how->channels
                       ? wpx_load_sample(wpx_sample_at(&source->planes, x, y, c), 0, how->type)
                       : 0;
    if (placed->geometry.weighs_by_alpha)
        wpx_weigh_by_alpha(how, pixel);
}

#endif
