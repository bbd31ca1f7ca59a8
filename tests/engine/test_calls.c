/* Ways of calling that must not change the result: plans, threads and forks. */
#include <pthread.h>

#include "support/harness.h"

enum {
    WIDTH = 320,
    HEIGHT = 240,
    THREADS = 4
};

/* A context with its own picture and blur, and the result that they must give. */
typedef struct worker {
    wpx_context *context;
    wpx_blur_params params;
    wpx_image src;
    wpx_image dst;
    wpx_image expected;
    wpx_image got;
    bool passed;
} worker;

static worker make_worker(double sigma, int threads) {
    worker self = {.context = make_context(suite_device(), NULL, threads),
                   .params = {WPX_PARAMS_INIT(blur), .sigma = sigma}};
    self.src = make_image(self.context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    self.dst = make_image(self.context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    self.expected = make_image(NULL, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_HOST);
    self.got = make_image(NULL, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_HOST);
    fill_image(&self.got, CONTENT_NOISE);
    assert_ok(wpx_copy(self.context, &self.got, &self.src));
    wpx_context *cpu = make_context(WPX_DEVICE_CPU, NULL, 1);
    assert_ok(wpx_blur(cpu, &self.got, &self.expected, &self.params));
    wpx_context_destroy(cpu);
    return self;
}

/* The context goes first: images may outlive it. */
static void free_worker(worker *self) {
    wpx_context_destroy(self->context);
    assert_ok(wpx_image_free(&self->src));
    assert_ok(wpx_image_free(&self->dst));
    wpx_image_free(&self->expected);
    wpx_image_free(&self->got);
}

static bool blur_is_right(void *argument) {
    worker *self = argument;
    return wpx_copy(self->context, &self->src, &self->dst) == WPX_OK &&
           wpx_blur(self->context, &self->src, &self->dst, &self->params) == WPX_OK &&
           wpx_copy(self->context, &self->dst, &self->got) == WPX_OK &&
           memcmp(self->got.data, self->expected.data, self->got.bytes) == 0;
}

TEST(a_plan_gives_the_one_shot_result) {
    static const double sigmas[] = {2, 30};
    for (int i = 0; i < COUNT(sigmas); i++) {
        worker self = make_worker(sigmas[i], 0);
        wpx_context *maker = make_context(suite_device(), NULL, 0);
        wpx_image shape = {.width = WIDTH, .height = HEIGHT, .format = WPX_U8C3};
        wpx_plan *plan;
        assert_ok(wpx_blur_plan(maker, &shape, &shape, &self.params, &plan));
        wpx_context_destroy(maker);
        for (int run = 0; run < 2; run++) {
            assert_ok(wpx_copy(self.context, &self.src, &self.dst));
            assert_ok(wpx_plan_run(self.context, plan, &self.src, &self.dst));
            assert_same_anywhere(self.context, &self.expected, &self.dst);
        }
        wpx_plan_destroy(plan);
        free_worker(&self);
    }
}

/* Between blurs it makes a mistake of its own, whose message no other thread may replace. */
static void *work(void *argument) {
    worker *self = argument;
    wpx_blur_params bad = {WPX_PARAMS_INIT(blur), .sigma = -self->params.sigma};
    char text[32];
    snprintf(text, sizeof text, "sigma is %g:", bad.sigma);
    self->passed = *wpx_last_error() == '\0';
    for (int i = 0; i < repeats(30) && self->passed; i++)
        self->passed = wpx_blur(self->context, &self->src, &self->dst, &bad) != WPX_OK &&
                       blur_is_right(self) && strstr(wpx_last_error(), text);
    return NULL;
}

TEST(contexts_in_threads_do_not_affect_each_other) {
    static const double sigmas[THREADS] = {1, 3, 25, 30};
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = make_worker(sigmas[i], i + 1);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_true(workers[i].passed);
        free_worker(&workers[i]);
    }
}

static bool old_and_new_contexts_work(void *argument) {
    worker *self = argument;
    wpx_context_params params = {WPX_PARAMS_INIT(context), .threads = 4};
    return blur_is_right(self) && wpx_context_create(&self->context, &params) == WPX_OK &&
           blur_is_right(self);
}

static bool cuda_is_refused_and_the_cpu_works(void *argument) {
    worker *self = argument;
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA};
    bool refused =
        wpx_blur(self->context, &self->src, &self->dst, &self->params) == WPX_ERROR_UNAVAILABLE &&
        strstr(wpx_last_error(), "fork");
    wpx_context_destroy(self->context);
    return refused && wpx_context_create(&self->context, &params) == WPX_ERROR_UNAVAILABLE &&
           wpx_context_create(&self->context, NULL) == WPX_OK &&
           wpx_blur(self->context, &self->src, &self->got, &self->params) == WPX_ERROR_LOCATION &&
           wpx_blur(self->context, &self->expected, &self->got, &self->params) == WPX_OK;
}

TEST(a_forked_child_does_not_hang) {
#ifdef UNDER_QEMU
    skip(); /* it cannot start a thread in the child of a process that has threads */
#endif
    worker self = make_worker(5, 4);
    assert_true(blur_is_right(&self));
    bool gpu = suite_device() == WPX_DEVICE_CUDA;
    assert_in_child(gpu ? cuda_is_refused_and_the_cpu_works : old_and_new_contexts_work, &self);
    assert_true(blur_is_right(&self));
    free_worker(&self);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(a_plan_gives_the_one_shot_result),
                                       CASE(contexts_in_threads_do_not_affect_each_other),
                                       CASE(a_forked_child_does_not_hang)};
    return RUN_SUITE(tests);
}
