/* What chains refuse, and what they say of themselves. */
#include "support/samples.h"

#define BLUR(...) (&(wpx_blur_params){WPX_PARAMS_INIT(blur), __VA_ARGS__})
#define CONVERT(...) (&(wpx_convert_params){WPX_PARAMS_INIT(convert), __VA_ARGS__})
#define CROP(...) (&(wpx_crop_params){WPX_PARAMS_INIT(crop), __VA_ARGS__})
#define REORDER(...) (&(wpx_reorder_params){WPX_PARAMS_INIT(reorder), __VA_ARGS__})

enum {
    SIDE = 32
};

typedef struct bench {
    wpx_context *context;
    wpx_chain *chain;
    wpx_image src;
    wpx_image dst;
} bench;

static wpx_image flat_image(wpx_context *context, int width, int height, wpx_format format,
                            double value) {
    wpx_image image = make_image(context, width, height, format, WPX_MEMORY_DEFAULT);
    assert_ok(wpx_fill(context, &image, &value, 1));
    return image;
}

static bench open_bench(wpx_format result) {
    bench made = {.context = make_context(suite_device(), NULL, 0)};
    assert_ok(wpx_chain_create(&made.chain));
    made.src = flat_image(made.context, SIDE, SIDE, WPX_U8C3, 100);
    made.dst = flat_image(made.context, SIDE, SIDE, result, 7);
    return made;
}

static double first_sample(wpx_context *context, const wpx_image *image) {
    wpx_image host;
    assert_ok(wpx_image_alloc_like(NULL, &host, image, WPX_MEMORY_HOST));
    assert_ok(wpx_copy(context, image, &host));
    double value = sample_value(&host, 0, 0, 0, 0);
    wpx_image_free(&host);
    return value;
}

static void close_bench(bench *own, double in_dst) {
    assert_true(first_sample(own->context, &own->dst) == in_dst);
    wpx_chain_destroy(own->chain);
    wpx_image_free(&own->src);
    wpx_image_free(&own->dst);
    wpx_context_destroy(own->context);
}

static wpx_status run(const bench *own) {
    return wpx_chain_run(own->context, own->chain, &own->src, &own->dst);
}

TEST(an_impossible_chain_names_its_step_and_writes_nothing) {
    bench own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_blur(own.chain, BLUR(.sigma = 1)));
    assert_ok(wpx_chain_premultiply(own.chain, NULL));
    assert_ok(wpx_chain_sharpen(own.chain, NULL));
    assert_refused(run(&own), WPX_ERROR_MISMATCH,
                   "step 2: premultiply: src is u8x3, which has no alpha");
    assert_int_equal(wpx_last_error_data()->step, 2);
    close_bench(&own, 7);

    own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_crop(own.chain, CROP(.x = 20)));
    assert_ok(wpx_chain_crop(own.chain, CROP(.x = 2, .width = 11)));
    assert_refused(run(&own), WPX_ERROR_BOUNDS, "step 2: crop: width is 11", "only 10");
    assert_string_equal(wpx_last_error_data()->parameter, "width");
    close_bench(&own, 7);

    own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.type = WPX_TYPE_F16)));
    assert_ok(wpx_chain_blur(own.chain, BLUR(.size = 3)));
    assert_refused(run(&own), WPX_ERROR_MISMATCH, "step 2: blur", "make dst f16x3");
    close_bench(&own, 7);
}

TEST(a_step_that_was_refused_is_not_forgotten) {
    bench own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_sharpen(own.chain, NULL));
    assert_ok(run(&own));
    assert_refused(wpx_chain_blur(own.chain, BLUR(.size = 4)), WPX_ERROR_ARGUMENT,
                   "step 2: blur: size is 4");
    assert_refused(wpx_chain_blur(own.chain, BLUR(.size = 5)), WPX_ERROR_ARGUMENT, "step 2");
    assert_refused(run(&own), WPX_ERROR_ARGUMENT, "step 2: blur: size is 4");
    wpx_set_last_error("another failure");
    assert_refused(run(&own), WPX_ERROR_ARGUMENT, "step 2: blur: size is 4");
    assert_string_equal(wpx_last_error_data()->parameter, "size");
    assert_int_equal(wpx_last_error_data()->step, 2);
    close_bench(&own, 100);
}

TEST(a_type_that_dst_lacks_is_the_parameter_at_fault) {
    bench own = open_bench(WPX_F32C3);
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.type = WPX_TYPE_F16)));
    assert_refused(run(&own), WPX_ERROR_MISMATCH, "type is f16, but dst is f32x3");
    assert_string_equal(wpx_last_error_data()->parameter, "type");
    close_bench(&own, 7);
}

TEST(a_spelled_reason_never_starts_with_the_operation) {
    bench own = open_bench(WPX_U8C3);
    char reason[10];
    assert_ok(wpx_chain_premultiply(own.chain, NULL));
    assert_refused(run(&own), WPX_ERROR_MISMATCH, "premultiply: src is u8x3");
    wpx_spell_last_error(NULL, NULL, reason, sizeof reason);
    assert_string_equal(reason, "src is u8");
    assert_refused(wpx_chain_remap(own.chain, NULL, NULL, NULL), WPX_ERROR_ARGUMENT,
                   "remap: map_x");
    wpx_spell_last_error(NULL, NULL, reason, sizeof reason);
    assert_string_equal(reason, "map_x is ");
    close_bench(&own, 7);
}

TEST(a_pixels_numbers_are_counted) {
    bench own = open_bench(WPX_U8C3);
    wpx_fill_params fill = {WPX_PARAMS_INIT(fill), .value = {1, 2}};
    wpx_step step = {wpx_operation_named("fill"), &fill, .pixel_values = 2};
    assert_refused(wpx_step_run(own.context, &step, &own.src, &own.dst), WPX_ERROR_MISMATCH,
                   "value has 2 numbers", "3 channels");
    close_bench(&own, 7);
}

TEST(missing_arguments) {
    bench own = open_bench(WPX_U8C3);
    const wpx_status status = WPX_ERROR_ARGUMENT;
    assert_refused(wpx_chain_create(NULL), status, "chain is NULL");
    assert_refused(wpx_chain_run(own.context, NULL, &own.src, &own.dst), status, "chain is NULL");
    assert_refused(wpx_chain_run(NULL, own.chain, &own.src, &own.dst), status, "context is NULL");
    assert_refused(wpx_chain_run(own.context, own.chain, NULL, &own.dst), status, "src is NULL");
    assert_refused(wpx_chain_run_list(own.context, own.chain, &own.src, &own.dst, 0), status,
                   "count is 0");
    assert_refused(wpx_chain_result(own.chain, &own.src, NULL), status, "NULL");
    assert_refused(
        wpx_step_result(&(wpx_step){.operation = wpx_operation_named("sharpen")}, &own.src, NULL),
        status, "result is NULL");
    assert_refused(wpx_step_run(own.context, &(wpx_step){0}, &own.src, &own.dst), status,
                   "operation is NULL");
    assert_refused(wpx_step_run(own.context,
                                &(wpx_step){wpx_operation_named("sharpen"), .operands = {&own.src}},
                                &own.src, &own.dst),
                   status, "takes no operand");
    assert_refused(wpx_chain_reorder(own.chain, NULL), status, "to has no default");
    close_bench(&own, 7);
}

TEST(parameters_are_copied) {
    bench own = open_bench(WPX_U8C1);
    double weights[] = {0.5, 1};
    char to[] = "g";
    assert_ok(
        wpx_chain_convolve(own.chain, &(wpx_convolve_params){WPX_PARAMS_INIT(convolve), .width = 2,
                                                             .height = 1, .weights = weights}));
    assert_ok(wpx_chain_reorder(own.chain, REORDER(.to = to)));
    weights[0] = 0;
    to[0] = '0';
    assert_ok(run(&own));
    close_bench(&own, 150);
}

TEST(only_pointwise_chains_work_in_place) {
    bench own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.offset = 1)));
    assert_ok(wpx_chain_run(own.context, own.chain, &own.dst, &own.dst));
    assert_ok(wpx_chain_sharpen(own.chain, NULL));
    assert_refused(wpx_chain_run(own.context, own.chain, &own.dst, &own.dst), WPX_ERROR_OVERLAP,
                   "overlap");
    close_bench(&own, 8);
}

TEST(a_list_is_checked_whole) {
    bench own = open_bench(WPX_U8C3);
    wpx_image src[] = {own.src, own.src, own.src};
    wpx_image dst[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(wpx_image_crop(&src[i], &src[i], 0, 0, 8, SIDE - i));
        assert_ok(wpx_image_crop(&own.dst, &dst[i], 8L * i, 0, 8, SIDE - i));
    }
    wpx_image good = dst[2];
    dst[2].height--;
    assert_refused(wpx_chain_run_list(own.context, own.chain, src, dst, 3), WPX_ERROR_MISMATCH,
                   "image 2", "8x29");
    assert_ok(wpx_image_crop(&own.dst, &dst[2], 15, 0, 8, SIDE - 2));
    assert_refused(wpx_chain_run_list(own.context, own.chain, src, dst, 3), WPX_ERROR_OVERLAP,
                   "dst[1]", "dst[2]");
    dst[2] = good;
    assert_ok(wpx_image_crop(&own.dst, &src[0], 20, 0, 8, SIDE));
    assert_refused(wpx_chain_run_list(own.context, own.chain, src, dst, 3), WPX_ERROR_OVERLAP,
                   "src[0]", "dst[2]");
    assert_true(first_sample(own.context, &own.dst) == 7);
    assert_ok(wpx_image_crop(&own.src, &src[0], 20, 0, 8, SIDE));
    assert_ok(wpx_chain_run_list(own.context, own.chain, src, dst, 3));
    assert_int_equal(!!strstr(wpx_chain_describe(own.chain), "one launch"),
                     suite_device() == WPX_DEVICE_CUDA);
    close_bench(&own, 100);
}

TEST(a_plan_outlives_its_chain_and_takes_other_maps) {
    bench own = open_bench(WPX_F32C3);
    wpx_image small = flat_image(own.context, 5, 4, WPX_U8C3, 100);
    wpx_image inside = flat_image(own.context, SIDE, SIDE, WPX_F32C2, 1);
    wpx_image outside = flat_image(own.context, SIDE, SIDE, WPX_F32C2, -9);
    wpx_plan *plan;
    assert_ok(wpx_chain_remap(own.chain, &inside, NULL, NULL));
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.offset = 0.5)));
    assert_ok(wpx_chain_plan(own.context, own.chain, &small, &own.dst, 1, &plan));
    wpx_chain_destroy(own.chain);
    own.chain = NULL;
    assert_ok(wpx_plan_run(own.context, plan, &small, &own.dst));
    assert_true(first_sample(own.context, &own.dst) == 100.5);
    assert_refused(wpx_plan_run(own.context, plan, &own.src, &own.dst), WPX_ERROR_MISMATCH,
                   "made for 5x4 u8x3");
    assert_refused(wpx_plan_run_with(own.context, plan, &small, &own.dst, &small, 1),
                   WPX_ERROR_MISMATCH, "map_x is 5x4");
    assert_refused(wpx_plan_run_with(own.context, plan, &small, &own.dst, NULL, 0),
                   WPX_ERROR_MISMATCH, "the plan has 1");
    assert_ok(wpx_plan_run_with(own.context, plan, &small, &own.dst, &outside, 1));
    wpx_plan_destroy(plan);
    wpx_image_free(&small);
    wpx_image_free(&inside);
    wpx_image_free(&outside);
    close_bench(&own, 0.5);
}

TEST(more_shapes_than_a_chain_keeps_plans_for) {
    bench own = open_bench(WPX_U8C3);
    assert_ok(wpx_chain_blur(own.chain, BLUR(.sigma = 30)));
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.offset = 1)));
    for (int i = 0; i < 40; i++) {
        wpx_image src;
        wpx_image dst;
        int side = random_between(1, 12);
        assert_ok(wpx_image_crop(&own.src, &src, 0, 0, side, side));
        assert_ok(wpx_image_crop(&own.dst, &dst, 0, 0, side, side));
        assert_ok(wpx_fill(own.context, &src, &(double){i}, 1));
        assert_ok(wpx_chain_run(own.context, own.chain, &src, &dst));
        assert_true(first_sample(own.context, &dst) == i + 1);
    }
    close_bench(&own, 40);
}

static int count_lines(const char *text) {
    int count = 1;
    while ((text = strchr(text, '\n')) && *++text)
        count++;
    return count;
}

TEST(it_says_what_was_fused) {
    bench own = open_bench(WPX_F16P3);
    assert_string_equal(wpx_chain_describe(own.chain), "");
    assert_ok(wpx_chain_reorder(own.chain, REORDER(.to = "bgr")));
    assert_ok(wpx_chain_convert(own.chain, CONVERT(.scale = WPX_GIVEN(0.5), .type = WPX_TYPE_F16)));
    assert_ok(run(&own));
    assert_int_equal(count_lines(wpx_chain_describe(own.chain)), 1);
    assert_non_null(strstr(wpx_chain_describe(own.chain), "reorder + convert: "));
    assert_ok(wpx_chain_swirl(own.chain, NULL));
    assert_ok(run(&own));
    assert_true(count_lines(wpx_chain_describe(own.chain)) > 1);
    assert_non_null(strstr(wpx_chain_describe(own.chain), "\nswirl: swirl_"));
    assert_non_null(strstr(wpx_chain_describe(own.chain), "reads a whole image"));
    close_bench(&own, 50);
}

TEST(shape_region_and_cost) {
    wpx_chain *chain;
    wpx_image src = {
        .width = 100, .height = 80, .format = WPX_U8C3, .order = WPX_ORDER_BGR, .batch_count = 2};
    wpx_image result;
    wpx_rectangle region;
    double seconds[2];
    assert_ok(wpx_chain_create(&chain));
    assert_ok(wpx_chain_blur(chain, BLUR(.size_x = 5, .size_y = 3)));
    assert_ok(wpx_chain_crop(chain, CROP(.x = 10, .y = 20, .height = 30)));
    assert_ok(wpx_chain_convolve(
        chain, &(wpx_convolve_params){WPX_PARAMS_INIT(convolve), .named = WPX_KERNEL_BOX,
                                      .anchor_x = WPX_GIVEN(0), .type = WPX_TYPE_F32}));
    assert_ok(wpx_chain_reorder(chain, REORDER(.to = "rgba")));
    assert_ok(wpx_chain_result(chain, &src, &result));
    assert_true(result.width == 90 && result.height == 30 && result.format == WPX_F32C4);
    assert_true(result.order == WPX_ORDER_RGB && result.batch_count == 2 && !result.data);
    assert_ok(wpx_chain_source_region(chain, &src, (wpx_rectangle){4, 5, 6, 7}, &region));
    assert_memory_equal(&region, (&(wpx_rectangle){12, 23, 12, 11}), sizeof region);
    assert_refused(wpx_chain_source_region(chain, &src, (wpx_rectangle){4, 5, 87, 7}, &region),
                   WPX_ERROR_BOUNDS, "90x30");
    assert_ok(wpx_chain_cost(chain, &src, &seconds[0]));
    assert_ok(wpx_chain_swirl(chain, NULL));
    assert_ok(wpx_chain_cost(chain, &src, &seconds[1]));
    assert_true(seconds[0] > 0 && seconds[1] > seconds[0]);
    assert_ok(wpx_chain_source_region(chain, &src, (wpx_rectangle){4, 5, 6, 7}, &region));
    assert_memory_equal(&region, (&(wpx_rectangle){0, 0, 100, 80}), sizeof region);
    wpx_chain_destroy(chain);
}

static wpx_status fail_at_row_40(void *argument, const wpx_image *rows, int32_t y) {
    (void)argument;
    memset(rows->data, 0, rows->bytes);
    if (y + rows->height <= 40)
        return WPX_OK;
    wpx_set_last_error("the file ends early");
    return WPX_ERROR_FILE;
}

static wpx_status count_rows(void *argument, const wpx_image *rows, int32_t y) {
    *(int32_t *)argument = y + rows->height;
    return WPX_OK;
}

static wpx_status fail_silently(void *argument, const wpx_image *rows, int32_t y) {
    (void)argument;
    (void)rows;
    return y < 20 ? WPX_OK : WPX_ERROR_FILE;
}

TEST(strips_end_at_the_callers_failure) {
    bench own = open_bench(WPX_U8C3);
    int32_t written = 0;
    wpx_image shape = {.width = 8, .height = 1000, .format = WPX_U8C1};
    wpx_strips_params params = {WPX_PARAMS_INIT(strips), 10, fail_at_row_40, count_rows, &written};
    assert_ok(wpx_chain_blur(own.chain, BLUR(.size = 5)));
    wpx_status status = wpx_chain_run_strips(own.context, own.chain, &shape, &params);
    if (suite_device() == WPX_DEVICE_CUDA) {
        assert_refused(status, WPX_ERROR_ARGUMENT, "pass a CPU context");
    } else {
        assert_refused(status, WPX_ERROR_FILE, "the file ends early");
        assert_int_equal(written, 30);
        params.write = fail_silently;
        assert_refused(wpx_chain_run_strips(own.context, own.chain, &shape, &params),
                       WPX_ERROR_FILE, "write returned WPX_ERROR_FILE for the rows from 20 to 29");
    }
    close_bench(&own, 7);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(an_impossible_chain_names_its_step_and_writes_nothing),
                                       CASE(a_step_that_was_refused_is_not_forgotten),
                                       CASE(a_type_that_dst_lacks_is_the_parameter_at_fault),
                                       CASE(a_spelled_reason_never_starts_with_the_operation),
                                       CASE(a_pixels_numbers_are_counted),
                                       CASE(missing_arguments),
                                       CASE(parameters_are_copied),
                                       CASE(only_pointwise_chains_work_in_place),
                                       CASE(a_list_is_checked_whole),
                                       CASE(a_plan_outlives_its_chain_and_takes_other_maps),
                                       CASE(more_shapes_than_a_chain_keeps_plans_for),
                                       CASE(it_says_what_was_fused),
                                       CASE(shape_region_and_cost),
                                       CASE(strips_end_at_the_callers_failure)};
    return RUN_SUITE(tests);
}
