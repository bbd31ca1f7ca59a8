/* The copy beside each row moves the row's own format, so it is a fair floor only where source and
 * destination are of one size: a fill moves half as much, and u8 to f32 two and a half times. */
#include "gpu.h"

/* A view of another format over the same buffer, cropped alike, `index` whole frames along. */
static wpx_image laid_over(const wpx_image *view, wpx_format format, int index) {
    int64_t old_pixel = wpx_format_pixel_bytes(view->format);
    int64_t new_pixel = wpx_format_pixel_bytes(format);
    int64_t x = (int64_t)((uintptr_t)view->data % 256) / old_pixel; /* buffers start on 256 bytes */
    wpx_image laid = *view;
    laid.format = format;
    laid.pitch = view->pitch / old_pixel * new_pixel;
    int64_t shift = x * (new_pixel - old_pixel) + index * laid.pitch * view->height;
    laid.data = (uint8_t *)view->data + shift;
    laid.bytes -= (uint64_t)shift;
    return laid;
}

static int lay_planes(const wpx_image *view, wpx_image planes[4]) {
    int channels = wpx_format_channels(view->format);
    for (int c = 0; c < channels; c++)
        planes[c] = laid_over(view, wpx_format_make(wpx_format_type(view->format), 1), c);
    return channels;
}

static bool split(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    wpx_image planes[4];
    return bench_ok(wpx_split(bench_context(), src, planes, lay_planes(dst, planes)));
}

static bool merge(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    wpx_image planes[4];
    return bench_ok(wpx_merge(bench_context(), planes, lay_planes(src, planes), dst));
}

static bool reorder(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    bool alpha = wpx_format_channels(src->format) == 4;
    return bench_ok(
        wpx_reorder(bench_context(), src, dst, alpha ? "rgba" : "rgb", alpha ? "bgra" : "bgr"));
}

static bool convert(const wpx_image *src, const wpx_image *dst, const void *format) {
    wpx_image laid = laid_over(dst, *(const wpx_format *)format, 0);
    wpx_convert_params params = {WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(0.75), .offset = 3};
    return bench_ok(wpx_convert(bench_context(), src, &laid, &params));
}

static bool premultiply(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    return bench_ok(wpx_premultiply(bench_context(), src, dst));
}

static bool unpremultiply(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    return bench_ok(wpx_unpremultiply(bench_context(), src, dst));
}

static bool copy(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    return bench_ok(wpx_copy(bench_context(), src, dst));
}

static const double colour[] = {10, 20, 30, 40};

static bool fill(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)src, (void)unused;
    return bench_ok(wpx_fill(bench_context(), dst, colour, wpx_format_channels(dst->format)));
}

#ifdef HAS_NPP
#define NPP(function, ...) (function(__VA_ARGS__, *(const NppStreamContext *)stream) >= NPP_SUCCESS)
#define ROWS(image) (image)->data, (int)(image)->pitch
#define SIZE(image) ((NppiSize){(image)->width, (image)->height})

static bool npp_split(const wpx_image *src, const wpx_image *dst, const void *stream) {
    wpx_image planes[4] = {0};
    lay_planes(dst, planes);
    Npp8u *starts[] = {planes[0].data, planes[1].data, planes[2].data};
    return NPP(nppiCopy_8u_C3P3R_Ctx, ROWS(src), starts, (int)planes->pitch, SIZE(src));
}

static bool npp_merge(const wpx_image *src, const wpx_image *dst, const void *stream) {
    wpx_image planes[4] = {0};
    lay_planes(src, planes);
    const Npp8u *starts[] = {planes[0].data, planes[1].data, planes[2].data};
    return NPP(nppiCopy_8u_P3C3R_Ctx, starts, (int)planes->pitch, ROWS(dst), SIZE(src));
}

static bool npp_reorder(const wpx_image *src, const wpx_image *dst, const void *stream) {
    return NPP(nppiSwapChannels_8u_C3R_Ctx, ROWS(src), ROWS(dst), SIZE(src), (int[]){2, 1, 0});
}

/* NPP's has no scale or offset. */
static bool npp_to_f32(const wpx_image *src, const wpx_image *dst, const void *stream) {
    wpx_image reals = laid_over(dst, WPX_F32C3, 0);
    return NPP(nppiConvert_8u32f_C3R_Ctx, ROWS(src), ROWS(&reals), SIZE(src));
}

static bool npp_fill(const wpx_image *src, const wpx_image *dst, const void *stream) {
    return NPP(nppiSet_8u_C3R_Ctx, (Npp8u[]){10, 20, 30}, ROWS(dst), SIZE(src));
}

static double npp_time(wpx_format format, bench_call call) {
    NppStreamContext stream = bench_npp_stream();
    return format == WPX_U8C3 ? bench_time(format, call, &stream) : NAN;
}
#else
#define npp_time(format, call) NAN
#endif

void bench_channels(void) {
    static const wpx_format formats[] = {WPX_U8C3, WPX_U8C4, WPX_U16C3, WPX_F32C3};
    for (int i = 0; i < COUNT(formats); i++) {
        wpx_format format = formats[i];
        if (!bench_wants(format))
            continue;
        bench_row("copy", format, copy, NULL, NAN);
        bench_row("split", format, split, NULL, npp_time(format, npp_split));
        bench_row("merge", format, merge, NULL, npp_time(format, npp_merge));
        bench_row("reorder", format, reorder, NULL, npp_time(format, npp_reorder));
        bench_row("fill", format, fill, NULL, npp_time(format, npp_fill));
        bench_row("convert, same type", format, convert, &format, NAN);
        if (format == WPX_U8C4) {
            bench_row("premultiply", format, premultiply, NULL, NAN);
            bench_row("unpremultiply", format, unpremultiply, NULL, NAN);
        }
        if (format == WPX_U8C3)
            bench_row("convert to f32", format, convert, &(wpx_format){WPX_F32C3},
                      npp_time(format, npp_to_f32));
        if (format == WPX_F32C3)
            bench_row("convert to u8", format, convert, &(wpx_format){WPX_U8C3}, NAN);
    }
}
