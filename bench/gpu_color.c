/* Each row is beside a copy of its RGB frame. Grey and a mosaic move two thirds as much as that,
 * and NV12 three quarters. */
#include "gpu.h"

/* A view of one channel over the same buffer, cropped alike. */
static wpx_image grey_over(const wpx_image *view) {
    int64_t x = (int64_t)((uintptr_t)view->data % 256) / 3; /* buffers start on 256 bytes */
    wpx_image grey = *view;
    grey.format = WPX_U8C1;
    grey.pitch /= 3;
    grey.data = (uint8_t *)view->data - 2 * x;
    return grey;
}

static bool color(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const wpx_space *spaces = argument;
    wpx_color_params params = {WPX_PARAMS_INIT(color), .to = spaces[1], .from = spaces[0]};
    wpx_image result = params.to == WPX_SPACE_GRAY ? grey_over(dst) : *dst;
    return bench_ok(wpx_color(bench_context(), src, &result, &params));
}

static bool demosaic(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    wpx_image mosaic = grey_over(src);
    wpx_demosaic_params params = {WPX_PARAMS_INIT(demosaic), .pattern = WPX_BAYER_RGGB};
    return bench_ok(wpx_demosaic(bench_context(), &mosaic, dst, &params));
}

/* Lays a frame over a buffer, and takes *rgb down to its size, which is even. Wrapping asks CUDA
 * about each plane, which a program does once for each surface, so the planes are filled in here.
 */
static wpx_yuv frame_over(const wpx_image *view, const wpx_yuv *meaning, wpx_image *rgb) {
    wpx_yuv frame = *meaning;
    wpx_image luma = grey_over(view);
    luma.width = rgb->width &= ~1;
    luma.height = rgb->height &= ~1;
    if (frame.kind == WPX_YUV_P010 || frame.kind == WPX_YUV_YUYV) {
        luma.format = frame.kind == WPX_YUV_P010 ? WPX_U16C1 : WPX_U8C2;
        luma.pitch *= 2;
    }
    wpx_image chroma = luma;
    chroma.data = (uint8_t *)luma.data + luma.pitch * luma.height;
    chroma.bytes -= (uint64_t)(luma.pitch * luma.height);
    chroma.width /= 2;
    chroma.height /= 2;
    chroma.format = frame.kind == WPX_YUV_P010 ? WPX_U16C2 : WPX_U8C2;
    frame.planes[0] = luma;
    frame.planes[1] = chroma;
    return frame;
}

static bool to_rgb(const wpx_image *src, const wpx_image *dst, const void *meaning) {
    wpx_image rgb = *dst;
    wpx_yuv frame = frame_over(src, meaning, &rgb);
    return bench_ok(wpx_yuv_to_rgb(bench_context(), &frame, &rgb));
}

static bool from_rgb(const wpx_image *src, const wpx_image *dst, const void *meaning) {
    wpx_image rgb = *src;
    wpx_yuv frame = frame_over(dst, meaning, &rgb);
    return bench_ok(wpx_rgb_to_yuv(bench_context(), &rgb, &frame, NULL));
}

static void yuv_row(const char *name, bench_call call, wpx_yuv_kind kind, wpx_chroma chroma) {
    wpx_yuv meaning = {kind, WPX_YUV_BT709, WPX_YUV_LIMITED, .chroma = chroma};
    bench_row(name, WPX_U8C3, call, &meaning, NAN);
}

void bench_color(void) {
    if (!bench_wants(WPX_U8C3))
        return;
    bench_row("RGB to grey", WPX_U8C3, color, (wpx_space[]){WPX_SPACE_RGB, WPX_SPACE_GRAY}, NAN);
    bench_row("RGB to YCrCb", WPX_U8C3, color, (wpx_space[]){WPX_SPACE_RGB, WPX_SPACE_YCRCB}, NAN);
    bench_row("RGB to HSV", WPX_U8C3, color, (wpx_space[]){WPX_SPACE_RGB, WPX_SPACE_HSV}, NAN);
    bench_row("HSV to RGB", WPX_U8C3, color, (wpx_space[]){WPX_SPACE_HSV, WPX_SPACE_RGB}, NAN);
    bench_row("demosaic", WPX_U8C3, demosaic, NULL, NAN);
    yuv_row("NV12 to RGB", to_rgb, WPX_YUV_NV12, WPX_CHROMA_REPEATED);
    yuv_row("NV12 to RGB, interpolated", to_rgb, WPX_YUV_NV12, WPX_CHROMA_LEFT);
    yuv_row("P010 to RGB", to_rgb, WPX_YUV_P010, WPX_CHROMA_REPEATED);
    yuv_row("YUYV to RGB", to_rgb, WPX_YUV_YUYV, WPX_CHROMA_REPEATED);
    yuv_row("RGB to NV12", from_rgb, WPX_YUV_NV12, WPX_CHROMA_REPEATED);
}
