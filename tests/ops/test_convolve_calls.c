/* Convolutions whose right values are known, and calls that must be refused. */
#include <math.h>
#include <pthread.h>

#include "support/harness.h"

enum {
    SIDE = 9
};

static const double ones[] = {1, 1, 1};

static wpx_context *context;
static wpx_image host;
static wpx_image src;
static wpx_image dst;

static int set_up(void **state) {
    seed_test(state);
    context = make_context(suite_device(), NULL, 0);
    host = make_image(NULL, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_HOST);
    src = make_image(context, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_DEFAULT);
    dst = make_image(context, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_DEFAULT);
    memset(host.data, 1, host.bytes);
    assert_ok(wpx_copy(context, &host, &src));
    assert_ok(wpx_copy(context, &host, &dst));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    wpx_image_free(&host);
    wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return 0;
}

#define CONVOLVE_VIEWS(from, to, ...)                                                              \
    wpx_convolve(context, from, to, &(wpx_convolve_params){WPX_PARAMS_INIT(convolve), __VA_ARGS__})
#define CONVOLVE(...) CONVOLVE_VIEWS(&src, &dst, __VA_ARGS__)

static int result_at(int x, int y) {
    assert_ok(wpx_copy(context, &dst, &host));
    return ((uint8_t *)host.data)[y * SIDE + x];
}

/* The view starts on an odd byte, among more ones that it must not see. */
TEST(a_view_is_its_own_image) {
    wpx_image from;
    wpx_image to;
    assert_ok(wpx_image_crop(&src, &from, 3, 2, 3, 3));
    assert_ok(wpx_image_crop(&dst, &to, 3, 2, 3, 3));
    for (int separable = 0; separable < 2; separable++) {
        assert_ok(
            CONVOLVE_VIEWS(&from, &to, .width = 3, .height = 1, .weights = separable ? NULL : ones,
                           .weights_x = separable ? ones : NULL,
                           .weights_y = separable ? ones : NULL, .border = WPX_BORDER_CONSTANT));
        for (int y = 2; y < 5; y++)
            for (int x = 2; x < 7; x++)
                assert_int_equal(result_at(x, y), ((int[]){1, 2, 3, 2, 1})[x - 2]);
    }
}

TEST(results_saturate_and_round_half_to_even) {
    static const double gains[] = {300, -5, 0.5, 1.5, 2.5, 1e30, -1e30};
    static const int results[] = {255, 0, 0, 2, 2, 255, 0};
    for (int i = 0; i < COUNT(gains); i++) {
        assert_ok(CONVOLVE(.width = 1, .height = 1, .weights = &gains[i]));
        assert_int_equal(result_at(4, 4), results[i]);
        assert_ok(CONVOLVE(.named = WPX_KERNEL_SOBEL_X, .bias = gains[i]));
        assert_int_equal(result_at(4, 4), results[i]);
    }
}

TEST(a_given_anchor_of_zero_is_not_the_default) {
    assert_ok(CONVOLVE(.width = 3, .height = 1, .weights = ones, .anchor_x = WPX_GIVEN(0),
                       .border = WPX_BORDER_CONSTANT));
    assert_int_equal(result_at(0, 0), 3);
    assert_int_equal(result_at(SIDE - 1, 0), 1);
}

TEST(refusals) {
    const wpx_status status = WPX_ERROR_ARGUMENT;
    const double bad[] = {1, NAN, 1e300};
    const double cancelling[] = {0.1, 0.2, -0.3};
    assert_refused(CONVOLVE(.width = 3), status, "0 kernels", "weights");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .weights = ones), status, "2 kernels");
    assert_refused(CONVOLVE(.named = (wpx_named_kernel)7), status, "named is 7");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_EMBOSS, .width = 5), status, "width is 5", "3x3");
    assert_refused(CONVOLVE(.weights_x = ones, .width = 3), status, "weights_y is NULL");
    assert_refused(CONVOLVE(.weights = ones, .width = 3), status, "height is 0");
    assert_refused(CONVOLVE(.weights = ones, .width = 256, .height = 1), status, "256",
                   "separable");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .height = 4096), status, "4096", "4095");
    assert_refused(CONVOLVE(.weights = bad, .width = 2, .height = 1), status, "weights[1] is nan");
    assert_refused(CONVOLVE(.weights = bad + 2, .width = 1, .height = 1), status, "1e+300");
    assert_refused(CONVOLVE(.weights = cancelling, .width = 3, .height = 1, .normalize = 1), status,
                   "leave it out");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .anchor_x = WPX_GIVEN(3)), status,
                   "anchor's x is 3", "0 to 2");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .anchor_y = WPX_GIVEN(0.5)), status, "whole");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .anchor_y = {2, 0}), status, "WPX_GIVEN(2)");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .bias = INFINITY), status, "bias is inf");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .flip = -1), status, "flip is -1");
    assert_refused(CONVOLVE(.named = WPX_KERNEL_BOX, .reserved = 1), status, "reserved is 1");
    assert_refused(CONVOLVE_VIEWS(&dst, &dst, .named = WPX_KERNEL_SOBEL_X), WPX_ERROR_OVERLAP,
                   "memory of its own");
    wpx_image words = dst;
    wpx_image narrow = src;
    words.format = WPX_U16C1;
    words.width = narrow.width = SIDE / 2;
    assert_refused(CONVOLVE_VIEWS(&narrow, &words, .named = WPX_KERNEL_SOBEL_X), WPX_ERROR_MISMATCH,
                   "type is u16", "use u8 or f32");
    assert_same_anywhere(context, &host, &dst);
}

/* Convolves a picture of ones, again and again, with weights that sum to its own number. */
typedef struct worker {
    wpx_context *context;
    int sum;
    int size;
    wpx_image result;
    bool passed;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    double weights[33 * 33] = {0};
    uint8_t got[SIDE * SIDE];
    wpx_image view;
    weights[self->size * self->size - 1] = self->sum;
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = self->size,
                                  .height = self->size, .weights = weights};
    self->passed = wpx_image_wrap(&view, got, sizeof got, SIDE, SIDE, SIDE, WPX_U8C1,
                                  WPX_MEMORY_HOST) == WPX_OK;
    for (int i = 0; i < repeats(200) && self->passed; i++)
        self->passed = wpx_convolve(self->context, &src, &self->result, &params) == WPX_OK &&
                       wpx_copy(self->context, &self->result, &view) == WPX_OK &&
                       got[i % sizeof got] == self->sum;
    return NULL;
}

TEST(threads_never_see_each_others_weights) {
    worker workers[4];
    pthread_t threads[4];
    for (int i = 0; i < COUNT(workers); i++) {
        workers[i] =
            (worker){make_context(suite_device(), NULL, 1), 10 + i, .size = i < 2 ? 3 : 33};
        workers[i].result = make_image(context, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_DEFAULT);
    }
    for (int i = 0; i < COUNT(workers); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < COUNT(workers); i++) {
        pthread_join(threads[i], NULL);
        wpx_image_free(&workers[i].result);
        wpx_context_destroy(workers[i].context);
    }
    for (int i = 0; i < COUNT(workers); i++)
        assert_true(workers[i].passed);
}

TEST(a_plan_keeps_its_own_weights) {
    static double weights[40 * 40] = {7};
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = 40, .height = 40,
                                  .weights = weights};
    wpx_plan *plan;
    assert_ok(wpx_convolve_plan(context, &src, &dst, &params, &plan));
    weights[0] = 9;
    assert_ok(wpx_plan_run(context, plan, &src, &dst));
    assert_int_equal(result_at(4, 4), 7);
    wpx_plan_destroy(plan);
}

#define WITH_ONES(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {WITH_ONES(a_view_is_its_own_image),
                                       WITH_ONES(results_saturate_and_round_half_to_even),
                                       WITH_ONES(a_given_anchor_of_zero_is_not_the_default),
                                       WITH_ONES(refusals),
                                       WITH_ONES(threads_never_see_each_others_weights),
                                       WITH_ONES(a_plan_keeps_its_own_weights)};
    return RUN_SUITE(tests);
}
