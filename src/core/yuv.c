#include "core/yuv.h"

#include <inttypes.h>

#include "base/refusal.h"

typedef struct kind_layout {
    const char *name;
    int32_t planes;
    wpx_format luma; /* of the first plane */
    wpx_format chroma;
    uint8_t y, u, v; /* the first samples' bytes in their planes */
} kind_layout;

static const kind_layout layouts[] = {
    [WPX_YUV_NV12] = {"NV12", 2, WPX_U8C1, WPX_U8C2, 0, 0, 1},
    [WPX_YUV_NV21] = {"NV21", 2, WPX_U8C1, WPX_U8C2, 0, 1, 0},
    [WPX_YUV_I420] = {"I420", 3, WPX_U8C1, WPX_U8C1, 0, 0, 0},
    [WPX_YUV_P010] = {"P010", 2, WPX_U16C1, WPX_U16C2, 0, 0, 2},
    [WPX_YUV_YUYV] = {"YUYV", 1, WPX_U8C2, WPX_U8C4, 0, 1, 3},
    [WPX_YUV_UYVY] = {"UYVY", 1, WPX_U8C2, WPX_U8C4, 1, 0, 2},
};

int32_t wpx_yuv_plane_count(wpx_yuv_kind kind) {
    return layouts[kind].planes;
}

static wpx_status check_meaning(const char *operation, const char *name, const wpx_yuv *yuv) {
    if (!yuv)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is NULL: pass the address of a wpx_yuv",
                        operation, name);
    if (yuv->kind < WPX_YUV_NV12 || yuv->kind > WPX_YUV_UYVY)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s's kind is %d: use a wpx_yuv_kind, such as WPX_YUV_NV12", operation,
                        name, yuv->kind);
    if (yuv->matrix < WPX_YUV_BT601 || yuv->matrix > WPX_YUV_BT2020)
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, operation,
            "%s needs a `matrix`, which has no default: give bt601, bt709 or bt2020. ffprobe "
            "-show_streams prints a video's as color_space, where smpte170m and bt470bg mean "
            "bt601, and a decoder has it in its video signal description. Where it is unknown, "
            "bt709 is usual for HD, and bt601 for smaller video, webcams and JPEG",
            name);
    if (yuv->range < WPX_YUV_LIMITED || yuv->range > WPX_YUV_FULL)
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, operation,
            "%s needs a `range`, which has no default: give limited or full. ffprobe "
            "-show_streams prints a video's as color_range, where tv means limited and pc full, "
            "and a decoder has a full range flag in its video signal description. Where it is "
            "unknown, limited is usual for video, and full for JPEG",
            name);
    if ((uint32_t)yuv->chroma > WPX_CHROMA_TOP_LEFT)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s's chroma is %d: use a wpx_chroma, or 0",
                        operation, name, yuv->chroma);
    for (size_t i = 0; i < sizeof yuv->reserved / sizeof *yuv->reserved; i++)
        if (yuv->reserved[i])
            return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s's reserved[%zu] is %" PRIu64 ": leave it 0",
                            operation, name, i, yuv->reserved[i]);
    return WPX_OK;
}

static wpx_status check_even(const char *operation, const char *name, const kind_layout *layout,
                             int64_t width, int64_t height) {
    bool shares_rows = layout->planes > 1;
    if (width % 2 || (shares_rows && height % 2))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s is %" PRId64 "x%" PRId64 ", but %s needs an even width%s: crop or "
                        "pad it by a pixel",
                        operation, name, width, height, layout->name,
                        shares_rows ? " and height" : "");
    return WPX_OK;
}

/* Every call names its planes, and snprintf would be a good part of a small one's time. */
static void name_planes(const char *name, wpx_yuv_view *view) {
    static const char ending[] = "'s plane 0";
    size_t length = strnlen(name, sizeof *view->names - sizeof ending);
    for (int32_t i = 0; i < WPX_MOST_YUV_PLANES; i++) {
        memcpy(view->names[i], name, length);
        memcpy(view->names[i] + length, ending, sizeof ending);
        view->names[i][length + sizeof ending - 2] = (char)('0' + i);
    }
}

static wpx_status check_plane(const char *operation, const wpx_yuv_view *view, const wpx_yuv *yuv,
                              int32_t index) {
    const kind_layout *layout = &layouts[yuv->kind];
    const wpx_image *plane = &yuv->planes[index];
    int32_t width = yuv->planes->width >> (index > 0);
    int32_t height = yuv->planes->height >> (index > 0);
    wpx_format format = index ? layout->chroma : layout->luma;
    if (plane->width != width || plane->height != height || plane->format != format)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s is %dx%d %s, but in %s of %dx%d it is %dx%d %s: check the kind "
                        "and the order of the planes",
                        operation, view->names[index], plane->width, plane->height,
                        wpx_format_name(plane->format), layout->name, yuv->planes->width,
                        yuv->planes->height, width, height, wpx_format_name(format));
    wpx_view first = wpx_describe_view(view->names[0], yuv->planes);
    wpx_view own = wpx_describe_view(view->names[index], plane);
    return wpx_check_same_count(operation, &first, &own);
}

static wpx_status check_and_name(const char *operation, const char *name, const wpx_yuv *yuv,
                                 wpx_yuv_view *view) {
    WPX_TRY(check_meaning(operation, name, yuv));
    const kind_layout *layout = &layouts[yuv->kind];
    name_planes(name, view);
    view->plane_count = layout->planes;
    for (int32_t i = 0; i < layout->planes; i++)
        WPX_TRY(wpx_check_described(operation, view->names[i], &yuv->planes[i]));
    WPX_TRY(check_even(operation, name, layout, yuv->planes->width, yuv->planes->height));
    for (int32_t i = 0; i < layout->planes; i++)
        WPX_TRY(check_plane(operation, view, yuv, i));
    return WPX_OK;
}

wpx_status wpx_check_yuv(const char *operation, const char *name, const wpx_yuv *yuv) {
    wpx_yuv_view view;
    return check_and_name(operation, name, yuv, &view);
}

wpx_status wpx_resolve_yuv(const char *operation, const char *name, const wpx_context *context,
                           const wpx_yuv *yuv, wpx_yuv_view *view) {
    WPX_TRY(check_and_name(operation, name, yuv, view));
    wpx_frame planes[WPX_MOST_YUV_PLANES] = {0};
    for (int32_t i = 0; i < view->plane_count; i++) {
        WPX_TRY(wpx_resolve_view(operation, view->names[i], context, &yuv->planes[i],
                                 WPX_ACCESS_KERNEL, &view->planes[i]));
        planes[i] = wpx_view_frame(&view->planes[i], 0, 0);
    }
    view->frame = wpx_describe_yuv(yuv);
    wpx_place_yuv(yuv->kind, planes, &view->frame);
    return WPX_OK;
}

wpx_yuv_levels wpx_levels_of(const wpx_yuv *yuv) {
    static const double shares[][2] = {[WPX_YUV_BT601] = {0.299, 0.114},
                                       [WPX_YUV_BT709] = {0.2126, 0.0722},
                                       [WPX_YUV_BT2020] = {0.2627, 0.0593}};
    double red = shares[yuv->matrix][0];
    double blue = shares[yuv->matrix][1];
    double unit = yuv->kind == WPX_YUV_P010 ? 4 : 1;
    bool is_full = yuv->range == WPX_YUV_FULL;
    return (wpx_yuv_levels){red,
                            1 - red - blue,
                            blue,
                            is_full ? 0 : 16 * unit,
                            is_full ? 256 * unit - 1 : 219 * unit,
                            128 * unit,
                            is_full ? 256 * unit - 1 : 224 * unit};
}

wpx_yuv_factors wpx_factors_of(const wpx_yuv *yuv) {
    wpx_yuv_levels levels = wpx_levels_of(yuv);
    double scale = yuv->chroma > WPX_CHROMA_REPEATED ? WPX_INTERPOLATED_SCALE : 1;
    double red_v = 2 * (1 - levels.red) / (levels.chroma_span * scale);
    double blue_u = 2 * (1 - levels.blue) / (levels.chroma_span * scale);
    return (wpx_yuv_factors){levels.black,
                             levels.neutral * scale,
                             1 / levels.luma_span,
                             red_v,
                             -blue_u * levels.blue / levels.green,
                             -red_v * levels.red / levels.green,
                             blue_u};
}

static int32_t to_fixed(double factor) {
    return (int32_t)lround(factor * (UINT8_MAX << WPX_YUV_SHIFT));
}

static wpx_yuv_coefficients coefficients_of(const wpx_yuv *yuv) {
    static const wpx_yuv_coefficients opencv = {1220542, 16,      1673527, -409993,
                                                -852492, 2116026, {0}};
    wpx_yuv_factors f = wpx_factors_of(yuv);
    wpx_yuv_coefficients k = {.luma = to_fixed(f.luma),
                              .red_v = to_fixed(f.red_v),
                              .green_u = to_fixed(f.green_u),
                              .green_v = to_fixed(f.green_v),
                              .blue_u = to_fixed(f.blue_u)};
    if (yuv->matrix == WPX_YUV_BT601 && yuv->range == WPX_YUV_LIMITED &&
        yuv->chroma <= WPX_CHROMA_REPEATED && yuv->kind != WPX_YUV_P010)
        k = opencv;
    int32_t base = (1 << (WPX_YUV_SHIFT - 1)) - k.luma * (int32_t)f.black;
    int32_t neutral = (int32_t)f.neutral;
    k.bias[0] = base - k.red_v * neutral;
    k.bias[1] = base - (k.green_u + k.green_v) * neutral;
    k.bias[2] = base - k.blue_u * neutral;
    return k;
}

wpx_yuv_frame wpx_describe_yuv(const wpx_yuv *yuv) {
    const kind_layout *layout = &layouts[yuv->kind];
    return (wpx_yuv_frame){.luma_step = (uint8_t)wpx_format_step(layout->luma),
                           .chroma_step = (uint8_t)wpx_format_step(layout->chroma),
                           .sample_bytes = (uint8_t)wpx_sample_bytes(wpx_format_type(layout->luma)),
                           .row_shift = layout->planes > 1,
                           .chroma = yuv->chroma ? yuv->chroma : WPX_CHROMA_REPEATED,
                           .to_rgb = coefficients_of(yuv)};
}

static wpx_yuv_component component_in(const wpx_frame *plane, uint8_t offset) {
    return (wpx_yuv_component){plane->data + offset, plane->pitch, plane->stride};
}

void wpx_place_yuv(wpx_yuv_kind kind, const wpx_frame *planes, wpx_yuv_frame *frame) {
    const kind_layout *layout = &layouts[kind];
    frame->y = component_in(planes, layout->y);
    frame->u = component_in(&planes[layout->planes > 1], layout->u);
    frame->v = component_in(&planes[layout->planes - 1], layout->v);
    frame->width = planes->width;
    frame->height = planes->height;
}

#define WRAP "yuv_wrap"

/* Each plane starts where the rows that are allocated for the one before it end. */
static wpx_status wrap_planes(wpx_yuv *frame, wpx_image plane, int64_t rows) {
    const kind_layout *layout = &layouts[frame->kind];
    wpx_yuv_view view;
    name_planes("frame", &view);
    const int64_t luma_rows = rows;
    const uint64_t bytes = plane.bytes;
    for (int32_t i = 0; i < layout->planes; i++) {
        wpx_location location;
        wpx_status status = wpx_check_image(WRAP, view.names[i], &plane, &location);
        if (status == WPX_ERROR_BOUNDS && i > 0 && luma_rows > frame->planes->height)
            return WPX_FAIL(status,
                            WRAP ": rows is %" PRId64 ", which puts %s beyond the %" PRIu64
                                 " bytes: give only the rows that are allocated before the "
                                 "chroma, and the bytes of all the planes",
                            luma_rows, view.names[i], bytes);
        WPX_TRY(status);
        WPX_TRY(wpx_image_wrap(&frame->planes[i], plane.data, plane.bytes, plane.width,
                               plane.height, plane.pitch, plane.format, plane.memory));
        uint64_t used;
        if (__builtin_mul_overflow(plane.pitch, rows, &used) || used > plane.bytes)
            used = plane.bytes;
        plane.data = (uint8_t *)plane.data + used;
        plane.bytes -= used;
        if (i == 0) {
            plane.width /= 2;
            plane.height /= 2;
            plane.format = layout->chroma;
            plane.pitch /= frame->kind == WPX_YUV_I420 ? 2 : 1;
            rows /= 2;
        }
    }
    return WPX_OK;
}

static wpx_status wrap(wpx_yuv *frame, wpx_image first, int64_t width, int64_t height,
                       int64_t rows) {
    WPX_TRY(check_meaning(WRAP, "frame", frame));
    const kind_layout *layout = &layouts[frame->kind];
    WPX_TRY(wpx_check_shape(WRAP, "frame", width, height, layout->luma));
    WPX_TRY(check_even(WRAP, "frame", layout, width, height));
    if (rows < height)
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        WRAP ": rows is %" PRId64 ", but the height is %" PRId64
                             ": give the rows that are allocated before the chroma, or 0",
                        rows, height);
    if (frame->kind == WPX_YUV_I420 && (first.pitch % 2 || rows % 2))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        WRAP ": pitch is %" PRId64 " and rows is %" PRId64 ", but the chroma of "
                             "I420 has half of each: wrap each plane with wpx_image_wrap",
                        first.pitch, rows);
    first.width = (int32_t)width;
    first.height = (int32_t)height;
    first.format = layout->luma;
    return wrap_planes(frame, first, rows);
}

wpx_status wpx_yuv_wrap(wpx_yuv *frame, void *data, uint64_t bytes, int64_t width, int64_t height,
                        int64_t pitch, int64_t rows, wpx_memory memory) {
    wpx_image first = {.data = data, .bytes = bytes, .pitch = pitch, .memory = memory};
    wpx_status status = wrap(frame, first, width, height, rows ? rows : height);
    if (status != WPX_OK && frame)
        memset(frame->planes, 0, sizeof frame->planes);
    return status;
}
