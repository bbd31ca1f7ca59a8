/* What every test program shares. Each takes one argument, "cpu" or "cuda". */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <warpix/warpix.h>

enum {
    EXIT_SKIPPED = 77
};

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Seeds every test afresh, so that each can be run alone with WARPIX_TEST_ONLY. */
int seed_test(void **state);
#define CASE(name) cmocka_unit_test_setup(name, seed_test)

/* Exits with CTest's "skipped" where the argument is "cuda" and there is no GPU, or with a failure
 * if WARPIX_REQUIRE_GPU is 1. */
void start_suite(int argc, char **argv);
#define RUN_SUITE(tests) (start_suite(argc, argv), cmocka_run_group_tests(tests, NULL, NULL))

wpx_device suite_device(void);

/* `count`, or a tenth of it where WARPIX_TEST_QUICK is set: under an emulator or a race checker. */
int repeats(int count);

uint32_t random_bits(void);
int random_between(int least, int most);
wpx_format random_format(void);
void random_pixel(wpx_format format, double values[4]);
/* Also sets the values, if it is the constant border. */
wpx_border random_border(wpx_format format, double values[4]);

/* `path` is the cap for WARPIX_MAX_PATH, or NULL for none. */
wpx_context *make_context(wpx_device device, const char *path, int threads);
wpx_image make_image(wpx_context *context, int width, int height, wpx_format format,
                     wpx_memory memory);

#define assert_ok(call) check_status(call, WPX_OK, NULL, __FILE__, __LINE__)
/* The message must hold each of the texts. */
#define assert_refused(call, status, ...)                                                          \
    check_status(call, status, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
void check_status(wpx_status got, wpx_status expected, const char *const *texts, const char *file,
                  int line);

/* Runs `body` in a forked child, and fails unless it returns true in good time. */
void assert_in_child(bool (*body)(void *argument), void *argument);

#endif
