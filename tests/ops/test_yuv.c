/* YUV to and from RGB, against the reference and against the formulas in doubles. */
#include <math.h>

#include "support/samples.h"

typedef struct test_frame {
    wpx_yuv yuv;
    scattered planes[3];
    int count;
} test_frame;

static bool is_packed(wpx_yuv_kind kind) {
    return kind >= WPX_YUV_YUYV;
}

/* A width of whole chunks is mostly packed, as a decoder's surface is aligned, and a GPU has its
 * own way for that. Any other has its own alignment, pitch and stride. */
static scattered place(const wpx_image *shape, int frame_width) {
    if (frame_width % 16 || random_bits() % 5 == 0)
        return make_scattered(shape);
    scattered packed;
    assert_ok(wpx_image_alloc_like(NULL, &packed.view, shape, WPX_MEMORY_HOST));
    assert_ok(wpx_image_wrap(&packed.buffer, packed.view.data, packed.view.bytes,
                             (int64_t)packed.view.bytes, 1, (int64_t)packed.view.bytes, WPX_U8C1,
                             WPX_MEMORY_HOST));
    packed.buffer.allocation = packed.view.allocation;
    packed.view.allocation = NULL;
    packed.view.memory = WPX_MEMORY_AUTO; /* a copy of the view may go to a GPU */
    return packed;
}

static test_frame make_frame(wpx_yuv meaning, const wpx_image *size) {
    wpx_yuv_kind kind = meaning.kind;
    test_frame frame = {meaning, .count = is_packed(kind) ? 1 : kind == WPX_YUV_I420 ? 3 : 2};
    for (int i = 0; i < frame.count; i++) {
        bool has_pairs = is_packed(kind) || (i > 0 && kind != WPX_YUV_I420);
        wpx_image shape = {.width = size->width >> (i > 0),
                           .height = size->height >> (i > 0),
                           .format = wpx_format_make(
                               kind == WPX_YUV_P010 ? WPX_TYPE_U16 : WPX_TYPE_U8, 1 + has_pairs),
                           .batch_count = size->batch_count};
        frame.planes[i] = place(&shape, size->width);
        frame.yuv.planes[i] = frame.planes[i].view;
    }
    return frame;
}

static test_frame copy_frame(wpx_context *context, const test_frame *host) {
    test_frame copy = *host;
    for (int i = 0; i < copy.count; i++) {
        copy.planes[i] = copy_scattered(context, &host->planes[i]);
        copy.yuv.planes[i] = copy.planes[i].view;
    }
    return copy;
}

static void fill_frame(const test_frame *frame) {
    for (int i = 0; i < frame->count; i++)
        fill_noise(&frame->planes[i].view);
}

static void free_frame(test_frame *frame) {
    for (int i = 0; i < frame->count; i++)
        wpx_image_free(&frame->planes[i].buffer);
}

static wpx_yuv any_meaning(void) {
    return (wpx_yuv){random_between(WPX_YUV_NV12, WPX_YUV_UYVY), random_between(1, 3),
                     random_between(1, 2), .chroma = random_bits() % 2 ? 0 : random_between(1, 4)};
}

/* Narrow enough for the ends alone, or wide enough for several of a GPU's spans. */
static wpx_image any_rgb(wpx_yuv_kind kind) {
    int most = (int[]){20, 90, 600}[random_between(0, 2)];
    wpx_type type = random_bits() % 2 ? WPX_TYPE_U8 : random_between(1, WPX_TYPE_BF16);
    return (wpx_image){
        .width = random_bits() % 4 ? 2 * random_between(1, most) : 16 * random_between(1, 70),
        .height = is_packed(kind) ? random_between(1, 5) : 2 * random_between(1, 3),
        .format =
            wpx_format_with_layout(wpx_format_make(type, random_between(3, 4)),
                                   random_bits() % 4 ? WPX_LAYOUT_INTERLEAVED : WPX_LAYOUT_PLANAR),
        .order = random_between(0, 2),
        .batch_count = random_bits() % 4 ? 0 : 2};
}

/* Component 0, 1 or 2 is Y, U or V, at its own column and row. */
static double stored(const wpx_yuv *yuv, int64_t image, int component, int x, int y) {
    const wpx_image *planes = yuv->planes;
    bool luma_leads = yuv->kind == WPX_YUV_YUYV;
    if (is_packed(yuv->kind))
        return component ? sample_value(planes, image, 2 * x + component - 1, y, luma_leads)
                         : sample_value(planes, image, x, y, !luma_leads);
    if (yuv->kind == WPX_YUV_I420)
        return sample_value(&planes[component], image, x, y, 0);
    int channel = component == (yuv->kind == WPX_YUV_NV21 ? 1 : 2);
    double sample = sample_value(&planes[component > 0], image, x, y, channel);
    return yuv->kind == WPX_YUV_P010 ? floor(sample / 64) : sample;
}

typedef struct levels {
    double red, blue, black, luma_span, neutral, chroma_span;
} levels;

static levels levels_of(const wpx_yuv *yuv) {
    double k = yuv->kind == WPX_YUV_P010 ? 4 : 1;
    bool is_full = yuv->range == WPX_YUV_FULL;
    return (levels){(double[]){0.299, 0.2126, 0.2627}[yuv->matrix - 1],
                    (double[]){0.114, 0.0722, 0.0593}[yuv->matrix - 1],
                    is_full ? 0 : 16 * k,
                    is_full ? 256 * k - 1 : 219 * k,
                    128 * k,
                    is_full ? 256 * k - 1 : 224 * k};
}

static int clamped(int index, int count) {
    return index < 0 ? 0 : index < count ? index : count - 1;
}

/* How much a pixel and a sample of chroma have to do with each other along one axis: a triangle
 * around the sample's site, or a box where chroma is repeated. */
static double kinship(const wpx_yuv *yuv, bool is_down, int pixel, int sample, bool to_rgb) {
    if (is_down && is_packed(yuv->kind))
        return pixel == sample;
    bool is_between = yuv->chroma <= WPX_CHROMA_REPEATED || yuv->chroma == WPX_CHROMA_CENTER ||
                      (is_down && yuv->chroma == WPX_CHROMA_LEFT);
    double distance = fabs(pixel - (2 * sample + 0.5 * is_between));
    bool is_box = to_rgb ? yuv->chroma <= WPX_CHROMA_REPEATED : is_between;
    return (is_box ? distance < 1 : fmax(1 - distance / 2, 0)) / (to_rgb ? 1 : 2);
}

static double chroma_at(const wpx_yuv *yuv, int64_t image, int component, int x, int y) {
    int shift = !is_packed(yuv->kind);
    double sum = 0;
    for (int row = (y >> shift) - 1; row <= (y >> shift) + 1; row++)
        for (int column = x / 2 - 1; column <= x / 2 + 1; column++)
            sum += kinship(yuv, true, y, row, true) * kinship(yuv, false, x, column, true) *
                   stored(yuv, image, component, clamped(column, yuv->planes->width / 2),
                          clamped(row, yuv->planes->height >> shift));
    return sum;
}

static double white_of(const wpx_image *image) {
    wpx_type type = wpx_format_type(image->format);
    return type == WPX_TYPE_U8 ? 255 : type == WPX_TYPE_U16 ? 65535 : 1;
}

static double colour_at(const wpx_image *rgb, int64_t image, int x, int y, int c) {
    return sample_value(rgb, image, x, y, rgb->order == WPX_ORDER_BGR ? 2 - c : c);
}

static void check_rgb_pixel(const wpx_yuv *yuv, const wpx_image *rgb, int64_t image, int x, int y) {
    static const double errors[] = {0, 0.51, 0.52, 4e-7, 0x1p-11, 0x1p-8};
    levels of = levels_of(yuv);
    double luma = (stored(yuv, image, 0, x, y) - of.black) / of.luma_span;
    double u = (chroma_at(yuv, image, 1, x, y) - of.neutral) / of.chroma_span;
    double v = (chroma_at(yuv, image, 2, x, y) - of.neutral) / of.chroma_span;
    double white = white_of(rgb);
    /* OpenCV's coefficients have three decimals, and it raises a luma that is below black. */
    bool is_opencvs = white == 255 && yuv->kind != WPX_YUV_P010 && yuv->matrix == WPX_YUV_BT601 &&
                      yuv->range == WPX_YUV_LIMITED && yuv->chroma <= WPX_CHROMA_REPEATED;
    luma = is_opencvs ? fmax(luma, 0) : luma;
    double exact[] = {luma + 2 * (1 - of.red) * v, 0, luma + 2 * (1 - of.blue) * u};
    exact[1] = (luma - of.red * exact[0] - of.blue * exact[2]) / (1 - of.red - of.blue);
    for (int c = 0; c < 3; c++)
        if (!(fabs(colour_at(rgb, image, x, y, c) - white * fmin(fmax(exact[c], 0), 1)) <=
              (is_opencvs ? 0.75 : errors[wpx_format_type(rgb->format)])))
            fail_msg("kind %d, chroma %d to %s: colour %d at %d,%d is %g, not %g", yuv->kind,
                     yuv->chroma, wpx_format_name(rgb->format), c, x, y,
                     colour_at(rgb, image, x, y, c), white * exact[c]);
    if (wpx_format_channels(rgb->format) == 4)
        assert_true(sample_value(rgb, image, x, y, 3) == white);
}

static double exact_component(const wpx_yuv *yuv, const wpx_image *rgb, int64_t image,
                              int component, int x, int y) {
    levels of = levels_of(yuv);
    double p[3];
    for (int c = 0; c < 3; c++)
        p[c] = fmin(fmax(colour_at(rgb, image, clamped(x, rgb->width), clamped(y, rgb->height), c) /
                             white_of(rgb),
                         0),
                    1);
    double luma = of.red * p[0] + (1 - of.red - of.blue) * p[1] + of.blue * p[2];
    if (component == 0)
        return of.black + of.luma_span * luma;
    return of.neutral +
           of.chroma_span / 2 *
               (component == 1 ? (p[2] - luma) / (1 - of.blue) : (p[0] - luma) / (1 - of.red));
}

static void check_yuv_pixel(const wpx_yuv *yuv, const wpx_image *rgb, int64_t image, int x, int y) {
    int shift = !is_packed(yuv->kind);
    for (int component = 0; component < (x % 2 || y & shift ? 1 : 3); component++) {
        double exact = component ? 0 : exact_component(yuv, rgb, image, 0, x, y);
        for (int i = 0; component && i < 9; i++)
            exact += kinship(yuv, true, y + i / 3 - 1, y >> shift, false) *
                     kinship(yuv, false, x + i % 3 - 1, x / 2, false) *
                     exact_component(yuv, rgb, image, component, x + i % 3 - 1, y + i / 3 - 1);
        double got = component ? stored(yuv, image, component, x / 2, y >> shift)
                               : stored(yuv, image, 0, x, y);
        if (!(fabs(got - exact) <= 0.52))
            fail_msg("%s to kind %d, chroma %d: component %d at %d,%d is %g, not %g",
                     wpx_format_name(rgb->format), yuv->kind, yuv->chroma, component, x, y, got,
                     exact);
    }
}

static void for_each_pixel(const wpx_yuv *yuv, const wpx_image *rgb,
                           void (*check)(const wpx_yuv *, const wpx_image *, int64_t, int, int)) {
    for (int64_t image = 0; image < images_in(rgb); image++)
        for (int y = 0; y < rgb->height; y++)
            for (int x = 0; x < rgb->width; x++)
                check(yuv, rgb, image, x, y);
}

static wpx_context *context;
static wpx_context *reference;

/* Brings a result back into its host buffer, compares it, and frees it. */
static void check_result(const wpx_image *expected, const scattered *host, scattered *result) {
    assert_ok(wpx_copy(context, &result->buffer, &host->buffer));
    assert_same_samples(expected, &host->view, wpx_context_last_kernel(context));
    assert_gaps_untouched(host, wpx_context_last_kernel(context));
    wpx_image_free(&result->buffer);
}

TEST(to_rgb_is_the_nearest_on_every_back_end) {
    for (int i = 0; i < 100 + repeats(400); i++) {
        wpx_yuv meaning = any_meaning();
        wpx_image shape = any_rgb(meaning.kind);
        test_frame frame = make_frame(meaning, &shape);
        scattered expected = make_scattered(&shape);
        scattered got = place(&shape, shape.width);
        fill_frame(&frame);
        assert_ok(wpx_yuv_to_rgb(reference, &frame.yuv, &expected.view));
        for_each_pixel(&frame.yuv, &expected.view, check_rgb_pixel);

        test_frame src = copy_frame(context, &frame);
        scattered dst = copy_scattered(context, &got);
        assert_ok(wpx_yuv_to_rgb(context, &src.yuv, &dst.view));
        check_result(&expected.view, &got, &dst);
        free_frame(&src);
        free_frame(&frame);
        wpx_image_free(&expected.buffer);
        wpx_image_free(&got.buffer);
    }
}

TEST(from_rgb_is_the_nearest_on_every_back_end) {
    for (int i = 0; i < 100 + repeats(400); i++) {
        wpx_yuv meaning = any_meaning();
        wpx_image shape = any_rgb(meaning.kind);
        wpx_rgb_to_yuv_params params = {WPX_PARAMS_INIT(rgb_to_yuv)};
        if (meaning.kind != WPX_YUV_P010 && wpx_format_type(shape.format) == WPX_TYPE_U8 &&
            i % 4 == 0) {
            meaning = (wpx_yuv){meaning.kind, WPX_YUV_BT601, .range = WPX_YUV_LIMITED};
            params.like = WPX_LIKE_OPENCV;
        }
        scattered rgb = make_scattered(&shape);
        test_frame expected = make_frame(meaning, &shape);
        test_frame got = make_frame(meaning, &shape);
        fill_noise(&rgb.view);
        assert_ok(wpx_rgb_to_yuv(reference, &rgb.view, &expected.yuv, &params));
        if (!params.like)
            for_each_pixel(&expected.yuv, &rgb.view, check_yuv_pixel);

        scattered src = copy_scattered(context, &rgb);
        test_frame dst = copy_frame(context, &got);
        assert_ok(wpx_rgb_to_yuv(context, &src.view, &dst.yuv, &params));
        for (int plane = 0; plane < dst.count; plane++)
            check_result(&expected.yuv.planes[plane], &got.planes[plane], &dst.planes[plane]);
        free_frame(&expected);
        free_frame(&got);
        wpx_image_free(&rgb.buffer);
        wpx_image_free(&src.buffer);
    }
}

/* One chain meets many meanings at one size, so a plan that was kept for another would show. */
TEST(a_chain_gives_the_bytes_of_its_steps) {
    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    assert_ok(wpx_chain_crop(chain, &(wpx_crop_params){WPX_PARAMS_INIT(crop), .x = 3, .y = 1}));
    assert_ok(wpx_chain_blur(chain, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 1}));
    assert_ok(
        wpx_chain_color(chain, &(wpx_color_params){WPX_PARAMS_INIT(color), .to = WPX_SPACE_GRAY}));
    for (int i = 0; i < 4 + repeats(40); i++) {
        test_frame frame = make_frame(
            any_meaning(), &(wpx_image){.width = 200, .height = 230, .batch_count = i % 3});
        wpx_image rgb;
        wpx_image shape;
        fill_frame(&frame);
        assert_ok(wpx_yuv_shape(&frame.yuv, &rgb));
        assert_ok(wpx_chain_result(chain, &rgb, &shape));
        scattered expected = make_scattered(&shape);
        scattered got = make_scattered(&shape);
        assert_ok(wpx_image_alloc_like(NULL, &rgb, &rgb, WPX_MEMORY_HOST));
        assert_ok(wpx_yuv_to_rgb(reference, &frame.yuv, &rgb));
        assert_ok(wpx_chain_run(reference, chain, &rgb, &expected.view));

        test_frame src = copy_frame(context, &frame);
        scattered dst = copy_scattered(context, &got);
        assert_ok(wpx_chain_run_yuv(context, chain, &src.yuv, &dst.view));
        check_result(&expected.view, &got, &dst);
        free_frame(&src);
        free_frame(&frame);
        wpx_image_free(&rgb);
        wpx_image_free(&expected.buffer);
        wpx_image_free(&got.buffer);
    }
    wpx_chain_destroy(chain);
}

TEST(a_surface_has_more_rows_than_its_frame) {
    static uint8_t surface[64 * 16 * 3 / 2];
    wpx_yuv frame = {WPX_YUV_NV12, WPX_YUV_BT709, .range = WPX_YUV_LIMITED};
    assert_ok(wpx_yuv_wrap(&frame, surface, sizeof surface, 60, 10, 64, 16, WPX_MEMORY_AUTO));
    assert_ptr_equal(frame.planes[1].data, &surface[1024]);
    assert_true(frame.planes[1].width == 30 && frame.planes[1].height == 5 &&
                frame.planes[1].pitch == 64);
    frame.kind = WPX_YUV_I420;
    assert_ok(wpx_yuv_wrap(&frame, surface, sizeof surface, 60, 10, 64, 16, WPX_MEMORY_AUTO));
    assert_ptr_equal(frame.planes[2].data, &surface[1024 + 256]);
    assert_int_equal(frame.planes[2].pitch, 32);
    assert_refused(wpx_yuv_wrap(&frame, surface, 1300, 60, 10, 64, 16, WPX_MEMORY_AUTO),
                   WPX_ERROR_BOUNDS, "frame's plane 2");
    assert_null(frame.planes[0].data);
    assert_refused(wpx_yuv_wrap(&frame, surface, sizeof surface, 60, 10, 64, 24, WPX_MEMORY_AUTO),
                   WPX_ERROR_BOUNDS, "rows is 24", "before the chroma");
    assert_refused(wpx_yuv_wrap(&frame, surface, sizeof surface, 60, 10, 64, 8, WPX_MEMORY_AUTO),
                   WPX_ERROR_BOUNDS, "rows is 8");
    assert_refused(wpx_yuv_wrap(&frame, surface, sizeof surface, 60, 9, 64, 0, WPX_MEMORY_AUTO),
                   WPX_ERROR_ARGUMENT, "60x9", "even");
}

TEST(refusals) {
    wpx_image rgb = make_image(context, 8, 6, WPX_U8C4, WPX_MEMORY_DEFAULT);
    test_frame host = make_frame((wpx_yuv){WPX_YUV_NV12, .range = WPX_YUV_FULL}, &rgb);
    test_frame frame = copy_frame(context, &host);
    assert_refused(wpx_yuv_to_rgb(context, NULL, &rgb), WPX_ERROR_ARGUMENT, "src is NULL");
    assert_refused(wpx_yuv_to_rgb(context, &frame.yuv, &rgb), WPX_ERROR_ARGUMENT, "matrix",
                   "ffprobe");
    frame.yuv.matrix = WPX_YUV_BT709;
    wpx_yuv bad = frame.yuv;
    bad.range = WPX_YUV_NO_RANGE;
    assert_refused(wpx_rgb_to_yuv(context, &rgb, &bad, NULL), WPX_ERROR_ARGUMENT, "color_range");
    bad = frame.yuv;
    bad.planes[1].height--;
    assert_refused(wpx_yuv_to_rgb(context, &bad, &rgb), WPX_ERROR_MISMATCH, "src's plane 1", "4x3");
    bad = frame.yuv;
    bad.planes[1].bytes = 5;
    assert_refused(wpx_yuv_to_rgb(context, &bad, &rgb), WPX_ERROR_BOUNDS, "src's plane 1");
    bad = frame.yuv;
    assert_ok(
        wpx_image_wrap(&bad.planes[1], rgb.data, rgb.bytes, 4, 3, 8, WPX_U8C2, WPX_MEMORY_AUTO));
    assert_refused(wpx_yuv_to_rgb(context, &bad, &rgb), WPX_ERROR_OVERLAP, "src's plane 1");
    assert_refused(wpx_rgb_to_yuv(context, &rgb, &bad, NULL), WPX_ERROR_OVERLAP, "dst's plane 1");
    assert_refused(wpx_rgb_to_yuv(context, &rgb, &frame.yuv,
                                  &(wpx_rgb_to_yuv_params){WPX_PARAMS_INIT(rgb_to_yuv),
                                                           .like = WPX_LIKE_OPENCV}),
                   WPX_ERROR_MISMATCH, "bt601");
    rgb.alpha = WPX_ALPHA_STRAIGHT;
    assert_refused(wpx_rgb_to_yuv(context, &rgb, &frame.yuv, NULL), WPX_ERROR_MISMATCH, "hidden");

    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    assert_ok(
        wpx_chain_reorder(chain, &(wpx_reorder_params){WPX_PARAMS_INIT(reorder), .to = "rgba"}));
    rgb.order = WPX_ORDER_BGR;
    assert_refused(wpx_chain_run_yuv(context, chain, &frame.yuv, &rgb), WPX_ERROR_MISMATCH,
                   "step 1", "BGR");
    wpx_chain_destroy(chain);
    free_frame(&frame);
    free_frame(&host);
    wpx_image_free(&rgb);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(to_rgb_is_the_nearest_on_every_back_end),
        CASE(from_rgb_is_the_nearest_on_every_back_end), CASE(a_chain_gives_the_bytes_of_its_steps),
        CASE(a_surface_has_more_rows_than_its_frame), CASE(refusals)};
    start_suite(argc, argv);
    context = make_context(suite_device(), NULL, 0);
    reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wpx_context_destroy(context);
    wpx_context_destroy(reference);
    return failures;
}
