#include "support/suite.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_SECONDS = 60
};

static wpx_device device_under_test = WPX_DEVICE_CPU;
static uint64_t random_state;

int seed_test(void **state) {
    (void)state;
    const char *seed = getenv("WARPIX_TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    return 0;
}

void start_suite(int argc, char **argv) {
    if (argc != 2 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "cuda") != 0)) {
        fprintf(stderr, "usage: %s cpu|cuda\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    unsetenv("WARPIX_MAX_PATH");
    cmocka_set_test_filter(getenv("WARPIX_TEST_ONLY"));
    if (strcmp(argv[1], "cpu") == 0)
        return;
    device_under_test = WPX_DEVICE_CUDA;
    int32_t gpus;
    if (wpx_gpu_count(&gpus) != WPX_OK) {
        const char *required = getenv("WARPIX_REQUIRE_GPU");
        bool fails = required && strcmp(required, "1") == 0;
        printf("%s: %s\n", fails ? "failed" : "skipped", wpx_last_error());
        exit(fails ? EXIT_FAILURE : EXIT_SKIPPED);
    }
}

wpx_device suite_device(void) {
    return device_under_test;
}

int repeats(int count) {
    return getenv("WARPIX_TEST_QUICK") ? (count + 9) / 10 : count;
}

/* SplitMix64 */
uint32_t random_bits(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)(bits >> 32);
}

int random_between(int least, int most) {
    return least + (int)(random_bits() % (uint32_t)(most - least + 1));
}

wpx_format random_format(void) {
    wpx_type type = (wpx_type)random_between(WPX_TYPE_U8, WPX_TYPE_F32);
    return wpx_format_make(type, random_between(1, 4));
}

void random_pixel(wpx_format format, double values[4]) {
    for (int c = 0; c < 4; c++)
        values[c] = random_between(0, wpx_format_type(format) == WPX_TYPE_U8 ? 255 : 65535);
}

wpx_border random_border(wpx_format format, double values[4]) {
    wpx_border border = (wpx_border)random_between(WPX_BORDER_DEFAULT, WPX_BORDER_WRAP);
    if (border == WPX_BORDER_CONSTANT)
        random_pixel(format, values);
    return border;
}

wpx_context *make_context(wpx_device device, const char *path, int threads) {
    if (path)
        setenv("WARPIX_MAX_PATH", path, 1);
    wpx_context *context;
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = device, .threads = threads};
    wpx_status status = wpx_context_create(&context, &params);
    unsetenv("WARPIX_MAX_PATH");
    assert_ok(status);
    return context;
}

wpx_image make_image(wpx_context *context, int width, int height, wpx_format format,
                     wpx_memory memory) {
    wpx_image image;
    assert_ok(wpx_image_alloc(context, &image, width, height, format, memory));
    return image;
}

void check_status(wpx_status got, wpx_status expected, const char *const *texts, const char *file,
                  int line) {
    if (got != expected) {
        print_error("expected %s, got %s: %s\n", wpx_status_name(expected), wpx_status_name(got),
                    got ? wpx_last_error() : "");
        _fail(file, line);
    }
    for (; texts && *texts; texts++) {
        if (!strstr(wpx_last_error(), *texts)) {
            print_error("\"%s\" is missing from: %s\n", *texts, wpx_last_error());
            _fail(file, line);
        }
    }
}

void assert_in_child(bool (*body)(void *argument), void *argument) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(CHILD_SECONDS);
        bool passed = body(argument);
        if (!passed)
            fprintf(stderr, "the child's last error: %s\n", wpx_last_error());
        _exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
