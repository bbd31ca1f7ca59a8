/* Colour spaces and demosaicing on every back end. tests/oracle compares their results with
 * OpenCV's. */
#include "support/harness.h"
#include "support/samples.h"

static wpx_status run_step(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                           const void *step) {
    return wpx_step_run(context, step, src, dst);
}

static void name_kernel(const test_case *test, const char *path, char *name, size_t capacity) {
    const char *operation = ((const wpx_step *)test->params)->operation->name;
    snprintf(name, capacity, "%s_%s%s_%s", operation,
             wpx_type_name(wpx_format_type(test->src->format)),
             strcmp(operation, "color") == 0 ? "_u8" : "",
             strncmp(path, "cuda", 4) == 0 ? "cuda" : path);
}

static int any_width(void) {
    return random_between(3, (int[]){40, 150, 1100}[random_between(0, 2)]);
}

TEST(each_mix_of_bytes_has_its_own_kernel) {
    static const wpx_space spaces[] = {WPX_SPACE_GRAY, WPX_SPACE_YCRCB, WPX_SPACE_HSV};
    for (int i = 0; i < 40 + repeats(200); i++) {
        wpx_space plain = random_between(WPX_SPACE_RGB, WPX_SPACE_BGR);
        wpx_space other = spaces[i % 3];
        bool goes_back = other != WPX_SPACE_GRAY && random_bits() % 2;
        wpx_color_params params = {WPX_PARAMS_INIT(color), .to = goes_back ? plain : other,
                                   .from = goes_back ? other : plain};
        int channels = random_between(3, 4);
        test_case test =
            one_to_one(any_width(), random_between(1, 4), wpx_format_make(WPX_TYPE_U8, channels));
        if (other == WPX_SPACE_GRAY) {
            test.dst->format = wpx_format_make(WPX_TYPE_U8, channels - 2);
            params.like = random_between(0, 2);
        }
        test.src->content = random_content();
        test.params = &(wpx_step){wpx_operation_named("color"), .params = &params};
        test.run = run_step;
        test.expected_kernel = name_kernel;
        snprintf(test.label, sizeof test.label, "from %d to %d", params.from, params.to);
        place_randomly(&test);
        check_case(&test);
    }
}

TEST(demosaic) {
    for (int i = 0; i < 30 + repeats(200); i++) {
        wpx_demosaic_params params = {WPX_PARAMS_INIT(demosaic), .pattern = random_between(1, 4)};
        wpx_type type = random_between(WPX_TYPE_U8, WPX_TYPE_U16);
        test_case test = one_to_one(any_width(), random_between(3, 7), wpx_format_make(type, 1));
        test.dst->format = wpx_format_make(type, 3);
        test.src->content = random_content();
        test.params = &(wpx_step){wpx_operation_named("demosaic"), .params = &params};
        test.run = run_step;
        test.expected_kernel = name_kernel;
        snprintf(test.label, sizeof test.label, "pattern %d", params.pattern);
        place_randomly(&test);
        check_case(&test);
    }
}

/* Returns false if the step does not suit the shape. */
static bool check_in_any_format(wpx_context *context, wpx_context *reference) {
    wpx_color_params params = {WPX_PARAMS_INIT(color), .to = random_between(1, WPX_SPACE_SRGB),
                               .from = random_between(0, WPX_SPACE_SRGB),
                               .type = random_bits() % 3 ? 0 : random_between(1, WPX_TYPE_BF16)};
    wpx_step step = {wpx_operation_named("color"), .params = &params};
    wpx_image shape = {.width = any_width(),
                       .height = random_between(1, 3),
                       .format = any_format(),
                       .order = random_between(0, 2),
                       .batch_count = random_between(0, 2)};
    wpx_image result;
    if (wpx_step_result(&step, &shape, &result) != WPX_OK)
        return false;
    result.format = wpx_format_with_layout(result.format, random_between(1, 2));
    scattered host = make_scattered(&shape);
    scattered expected = make_scattered(&result);
    scattered got = make_scattered(&result);
    fill_noise(&host.view);
    if (shape.format == WPX_F32C3 || shape.format == WPX_F32C4)
        fill_image(&host.view, random_content());
    scattered src = copy_scattered(context, &host);
    scattered dst = copy_scattered(context, &got);
    assert_ok(wpx_step_run(reference, &step, &host.view, &expected.view));
    assert_ok(wpx_step_run(context, &step, &src.view, &dst.view));
    assert_ok(wpx_copy(context, &dst.buffer, &got.buffer));
    char label[96];
    snprintf(label, sizeof label, "%s from %d to %d", wpx_format_name(shape.format), params.from,
             params.to);
    assert_same_samples(&expected.view, &got.view, label);
    assert_gaps_untouched(&got, label);
    scattered *all[] = {&host, &expected, &got, &src, &dst};
    for (int i = 0; i < COUNT(all); i++)
        wpx_image_free(&all[i]->buffer);
    return true;
}

TEST(every_pair_of_spaces_in_every_format) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    for (int checked = 0; checked < 150 + repeats(1000);)
        checked += check_in_any_format(context, reference);
    wpx_context_destroy(context);
    wpx_context_destroy(reference);
}

static wpx_status color(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                        wpx_space from, wpx_space to) {
    return wpx_color(context, src, dst,
                     &(wpx_color_params){WPX_PARAMS_INIT(color), .to = to, .from = from});
}

TEST(a_views_order_is_respected_in_place) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image image = make_image(context, 70, 1, WPX_U8C4, WPX_MEMORY_DEFAULT);
    wpx_image host = make_image(NULL, 70, 1, WPX_U8C4, WPX_MEMORY_HOST);
    assert_ok(wpx_fill(context, &image, (double[]){50, 100, 200, 7}, 4));
    wpx_image bgr = image;
    bgr.order = WPX_ORDER_BGR;
    assert_ok(color(context, &bgr, &image, WPX_SPACE_DEFAULT, WPX_SPACE_HSV));
    assert_ok(wpx_copy(context, &image, &host));
    for (int x = 0; x < host.width; x++)
        assert_memory_equal(sample_address(&host, 0, x, 0, 0), ((uint8_t[]){10, 191, 200, 7}), 4);
    assert_refused(color(context, &bgr, &image, WPX_SPACE_RGB, WPX_SPACE_HSV), WPX_ERROR_MISMATCH,
                   "order");
    assert_refused(color(context, &image, &bgr, WPX_SPACE_HSV, WPX_SPACE_RGB), WPX_ERROR_MISMATCH,
                   "BGR");
    wpx_image_free(&image);
    wpx_image_free(&host);
    wpx_context_destroy(context);
}

TEST(refusals) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image rgba = make_image(context, 2, 4, WPX_U8C4, WPX_MEMORY_DEFAULT);
    wpx_image grey = make_image(context, 2, 4, WPX_U8C1, WPX_MEMORY_DEFAULT);
    wpx_image reals = make_image(context, 2, 4, WPX_F32C4, WPX_MEMORY_DEFAULT);
    wpx_demosaic_params bayer = {WPX_PARAMS_INIT(demosaic), .pattern = WPX_BAYER_RGGB};
    assert_refused(wpx_color(context, &rgba, &rgba, NULL), WPX_ERROR_ARGUMENT, "to has no default");
    assert_refused(color(context, &grey, &rgba, WPX_SPACE_HSV, WPX_SPACE_RGB), WPX_ERROR_MISMATCH,
                   "3 or 4 channels");
    assert_refused(color(context, &rgba, &reals, WPX_SPACE_RGB, WPX_SPACE_HSV), WPX_ERROR_MISMATCH,
                   "depend on the type");
    rgba.alpha = WPX_ALPHA_PREMULTIPLIED;
    assert_refused(color(context, &rgba, &reals, WPX_SPACE_RGB, WPX_SPACE_LINEAR),
                   WPX_ERROR_MISMATCH, "unpremultiply");
    assert_refused(wpx_demosaic(context, &grey, &rgba, NULL), WPX_ERROR_ARGUMENT,
                   "pattern has no default");
    assert_refused(wpx_demosaic(context, &grey, &rgba, &bayer), WPX_ERROR_MISMATCH, "3x3");
    assert_refused(wpx_demosaic(context, &rgba, &rgba, &bayer), WPX_ERROR_MISMATCH, "one channel");
    wpx_image_free(&rgba);
    wpx_image_free(&grey);
    wpx_image_free(&reals);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(each_mix_of_bytes_has_its_own_kernel), CASE(demosaic),
                                       CASE(every_pair_of_spaces_in_every_format),
                                       CASE(a_views_order_is_respected_in_place), CASE(refusals)};
    return RUN_SUITE(tests);
}
