/* Split, merge, reorder, convert and fill, on every back end. */
#include <math.h>

#include "support/harness.h"

typedef enum operation {
    SPLIT,
    MERGE,
    REORDER,
    CONVERT,
    FILL,
    OPERATIONS
} operation;

typedef struct job {
    operation operation;
    int count; /* of planes or values */
    char from[5];
    char to[5];
    wpx_convert_params convert;
    double values[4];
} job;

static const char *const operation_names[] = {"split", "merge", "reorder", "convert", "fill"};

static wpx_status run_job(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                          const void *params) {
    const job *work = params;
    switch (work->operation) {
    case SPLIT:
        return wpx_split(context, src, dst, work->count);
    case MERGE:
        return wpx_merge(context, src, work->count, dst);
    case REORDER:
        return wpx_reorder(context, src, dst, work->from, work->to);
    case CONVERT:
        return wpx_convert(context, src, dst, &work->convert);
    default:
        return wpx_fill(context, dst, work->values, work->count);
    }
}

static int sample_bytes(wpx_type type) {
    return wpx_format_pixel_bytes(wpx_format_make(type, 1));
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    static const char *const types[] = {"", "u8", "u16", "f32"};
    const job *work = test->params;
    const char *path = strncmp(cap, "cuda", 4) == 0 ? "cuda" : cap;
    wpx_type from = wpx_format_type(test->src[0].format);
    wpx_type to = wpx_format_type(test->dst[0].format);
    if (work->operation == CONVERT &&
        (from != to || work->convert.scale.value != 1 || work->convert.offset != 0))
        snprintf(name, capacity, "convert_%s_%s_%s", types[from], types[to], path);
    else
        snprintf(name, capacity, "%s_%dbit_%s", operation_names[work->operation],
                 8 * sample_bytes(to), path);
}

static wpx_type random_type(void) {
    return (wpx_type)random_between(WPX_TYPE_U8, WPX_TYPE_F32);
}

static void choose_letters(job *work, int inputs, int outputs) {
    memcpy(work->from, "wxyz", (size_t)inputs);
    for (int c = 0; c < outputs; c++) {
        const char *letter = random_between(0, 4) ? &"wXyZ"[random_between(0, inputs - 1)]
                                                  : &"01a"[random_between(0, 2)];
        work->to[c] = *letter;
    }
}

static wpx_convert_params random_conversion(void) {
    static const double scales[] = {1, 1, 0.5, 257, 1.0 / 257, 1.0 / 255, -1.7, 0, 1e30, 1e-40};
    static const double offsets[] = {0, 0, -0.0, 0.5, -100.25, 300};
    return (wpx_convert_params){WPX_PARAMS_INIT(convert),
                                .scale = WPX_GIVEN(scales[random_between(0, COUNT(scales) - 1)]),
                                .offset = offsets[random_between(0, COUNT(offsets) - 1)]};
}

/* `other` is the format on the far side of a reorder or a conversion, as far as it can be. */
static test_case make_case(job *work, operation chosen, int width, int height, wpx_format format,
                           wpx_format other) {
    wpx_type type = wpx_format_type(format);
    int channels = wpx_format_channels(format);
    *work = (job){.operation = chosen, .count = channels - (channels == 4 && random_bits() % 2)};
    test_case test = one_to_one(width, height, format);
    test_image plane = {.width = width, .height = height, .format = wpx_format_make(type, 1)};
    if (chosen == SPLIT || chosen == MERGE) {
        for (int c = 0; c < work->count; c++)
            (chosen == SPLIT ? test.dst : test.src)[c] = plane;
    } else if (chosen == REORDER) {
        test.dst[0].format = wpx_format_make(type, wpx_format_channels(other));
        choose_letters(work, channels, wpx_format_channels(other));
    } else if (chosen == CONVERT) {
        test.dst[0].format = wpx_format_make(wpx_format_type(other), channels);
        test.src[0].content = random_content();
        work->convert = random_conversion();
    } else {
        test.src[0] = (test_image){0};
        work->count = random_bits() % 4 ? channels : 1;
        for (int c = 0; c < channels; c++)
            work->values[c] = random_between(0, type == WPX_TYPE_U8 ? 255 : 65535);
    }
    test.params = work;
    test.run = run_job;
    test.expected_kernel = expected_kernel;
    snprintf(test.label, sizeof test.label, "%s, count %d, \"%s\" to \"%s\", scale %g, offset %g",
             operation_names[chosen], work->count, work->from, work->to, work->convert.scale.value,
             work->convert.offset);
    return test;
}

static void check_placed(operation chosen, int width, int height, wpx_format format,
                         wpx_format other) {
    job work;
    test_case test = make_case(&work, chosen, width, height, format, other);
    place_randomly(&test);
    check_case(&test);
}

TEST(random_cases) {
    for (int i = 0; i < repeats(600); i++) {
        int width = random_between(1, i % 3 ? 100 : 1500);
        int height = random_between(1, i % 31 ? 6 : 300);
        wpx_format format = random_format();
        check_placed((operation)(i % OPERATIONS), width, height, format, random_format());
    }
}

TEST(every_pair_of_formats) {
    for (int i = 0; i < 12 * 12; i++) {
        wpx_format a = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i % 3), 1 + i / 3 % 4);
        wpx_format b = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i / 12 % 3), 1 + i / 36);
        for (operation chosen = SPLIT; chosen < OPERATIONS; chosen++) {
            bool same_type = wpx_format_type(a) == wpx_format_type(b);
            bool same_channels = wpx_format_channels(a) == wpx_format_channels(b);
            if ((same_type || chosen == CONVERT) && (same_channels || chosen == REORDER))
                check_placed(chosen, 531, 2, a, b);
        }
    }
}

/* A vector and a warp's span each hold a power of two of pixels or samples. */
TEST(widths_around_each_tile) {
    for (int round = 0; round < repeats(3); round++)
        for (int tile = 4; tile <= 1024; tile *= 2)
            for (int width = tile - 1; width <= tile + 1; width++)
                for (operation chosen = SPLIT; chosen < OPERATIONS; chosen++) {
                    wpx_format format = random_format();
                    check_placed(chosen, width, 3, format, random_format());
                }
}

TEST(a_size_that_no_block_divides) {
    for (operation chosen = SPLIT; chosen < OPERATIONS; chosen++) {
        job work;
        test_case test = make_case(&work, chosen, 1000, 600, WPX_U8C3, WPX_U16C4);
        check_case(&test);
        test.src[0].place = test.dst[0].place = (placement){1, 2, 0};
        check_case(&test);
    }
}

/* The linker puts this in, so that every processor writes a large result past the cache. */
bool __wrap_wpx_cpu_gains_by_streaming(void);  // NOLINT(bugprone-reserved-identifier)
bool __wrap_wpx_cpu_gains_by_streaming(void) { // NOLINT(bugprone-reserved-identifier)
    return true;
}

/* With padding, an odd width starts the rows at many places in a cache line. */
TEST(a_result_larger_than_the_cache) {
    static const operation shuffles[] = {SPLIT, MERGE, REORDER, FILL, SPLIT};
    for (int i = 0; i < COUNT(shuffles) * repeats(12); i++) {
        wpx_type type = (wpx_type)(WPX_TYPE_U8 + i % 3);
        int channels = 4 - i % 4;
        wpx_format format = wpx_format_make(type, channels);
        int least_outputs = channels == 4 ? 3 : channels;
        int height = 780 / (least_outputs * sample_bytes(type));
        job work;
        test_case test = make_case(&work, shuffles[i % 5], 2051, height, format, format);
        placement place = {4 * random_between(0, 15), random_between(0, 2) * 4, 0};
        for (int c = 0; c < MAX_TEST_IMAGES; c++)
            test.dst[c].place = place;
        if (i % 5 == 4)
            test.dst[1].place.padding += 16; /* so only some rows have their planes in line */
        check_case(&test);
    }
}

TEST(a_conversion_larger_than_the_cache) {
    for (int i = 0; i < repeats(18); i++) {
        wpx_format from = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i % 3), 3);
        wpx_format to = wpx_format_make((wpx_type)(WPX_TYPE_F32 - i / 3 % 3), 3);
        job work;
        test_case test = make_case(&work, CONVERT, 11001, 50, from, to);
        test.dst[0].place = (placement){4 * random_between(0, 15), i / 9 * random_between(1, 9), 0};
        check_case(&test);
    }
}

TEST(more_rows_than_a_grid_is_high) {
    job work;
    test_case test = make_case(&work, REORDER, 2, 70000, WPX_U8C3, WPX_U8C3);
    test.dst[0].place.padding = 1;
    check_case(&test);
}

/* The tests below know their results, so they run on the reference too. */
static wpx_context *contexts[2];

static int open_contexts(void **state) {
    contexts[0] = make_context(WPX_DEVICE_CPU, "reference", 1);
    contexts[1] = make_context(suite_device(), NULL, 3);
    return seed_test(state);
}

static int close_contexts(void **state) {
    (void)state;
    wpx_context_destroy(contexts[0]);
    wpx_context_destroy(contexts[1]);
    return 0;
}

#define KNOWN(name) cmocka_unit_test_setup_teardown(name, open_contexts, close_contexts)

/* Packed, and in memory that both the CPU and the device under test can reach. */
static wpx_image shared_image(int width, int height, wpx_format format, const void *pixels) {
    wpx_image image =
        make_image(contexts[1], width, height, format,
                   suite_device() == WPX_DEVICE_CUDA ? WPX_MEMORY_MAPPED : WPX_MEMORY_HOST);
    size_t bytes = (size_t)image.pitch * height;
    if (pixels)
        memcpy(image.data, pixels, bytes);
    else
        for (size_t i = 0; i < bytes; i++)
            ((uint8_t *)image.data)[i] = (uint8_t)random_bits();
    return image;
}

static void assert_holds(wpx_context *context, const wpx_image *image, const void *expected) {
    assert_ok(wpx_context_synchronize(context));
    assert_memory_equal(image->data, expected, (size_t)image->pitch * image->height);
}

static void assert_gives(const job *work, int width, wpx_format from, const void *pixels,
                         wpx_format to, const void *expected) {
    for (int i = 0; i < COUNT(contexts); i++) {
        wpx_image src = shared_image(width, 1, from, pixels);
        wpx_image dst = shared_image(width, 1, to, NULL);
        assert_ok(run_job(contexts[i], &src, &dst, work));
        assert_holds(contexts[i], &dst, expected);
        wpx_image_free(&src);
        wpx_image_free(&dst);
    }
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a string that fills an array may have none
#define REORDERING(source, destination) (&(job){REORDER, .from = source, .to = destination})
#define SCALING(factor, shift)                                                                     \
    (&(job){CONVERT,                                                                               \
            .convert = {WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(factor), .offset = (shift)}})

TEST(letters_and_constants) {
    const uint8_t bytes[] = {1, 2, 3, 4};
    assert_gives(REORDERING("bgr", "RGBA"), 1, WPX_U8C3, bytes, WPX_U8C4,
                 (uint8_t[]){3, 2, 1, 255});
    assert_gives(REORDERING("ARGB", "ba1"), 1, WPX_U8C4, bytes, WPX_U8C3, (uint8_t[]){4, 1, 255});
    assert_gives(REORDERING("y", "y0y1"), 1, WPX_U16C1, (uint16_t[]){999}, WPX_U16C4,
                 (uint16_t[]){999, 0, 999, 65535});
    assert_gives(REORDERING("y", "ya"), 1, WPX_F32C1, (float[]){-7}, WPX_F32C2, (float[]){-7, 1});
}

TEST(fill_values) {
    assert_gives(&(job){FILL, 1, .values = {65535}}, 1, WPX_U8C1, NULL, WPX_U16C2,
                 (uint16_t[]){65535, 65535});
    assert_gives(&(job){FILL, 3, .values = {0, 128, 255}}, 2, WPX_U8C1, NULL, WPX_U8C3,
                 (uint8_t[]){0, 128, 255, 0, 128, 255});
    assert_gives(&(job){FILL, 4, .values = {NAN, -INFINITY, -0.0, 0.1}}, 1, WPX_U8C1, NULL,
                 WPX_F32C4, (float[]){NAN, -INFINITY, -0.0f, 0.1f});
}

TEST(integers_round_to_even_and_saturate) {
    const float cases[] = {-1e30f, -0.6f, 0.5f, 1.5f, 2.5f, 255.5f, 65535.5f, 1e30f, INFINITY, NAN};
    const uint16_t rounded[] = {0, 0, 0, 2, 2, 256, 65535, 65535, 65535, 0};
    /* Repeated, so that whole vectors meet them and the ragged end too. */
    float reals[75];
    uint16_t words[COUNT(reals)];
    uint8_t bytes[COUNT(reals)];
    for (int i = 0; i < COUNT(reals); i++) {
        reals[i] = cases[i % COUNT(cases)];
        words[i] = rounded[i % COUNT(cases)];
        bytes[i] = (uint8_t)(words[i] > 255 ? 255 : words[i]);
    }
    assert_gives(SCALING(1, 0), COUNT(reals), WPX_F32C1, reals, WPX_U16C1, words);
    assert_gives(SCALING(1, 0), COUNT(reals), WPX_F32C1, reals, WPX_U8C1, bytes);
    assert_gives(SCALING(1, 0), COUNT(reals), WPX_U16C1, words, WPX_U8C1, bytes);
    assert_gives(SCALING(2, -100), 1, WPX_U8C3, (uint8_t[]){49, 51, 200}, WPX_U8C3,
                 (uint8_t[]){0, 2, 255});
}

TEST(floats_keep_every_bit) {
    /* Signalling and quiet NaNs with payloads, a negative zero and a denormal. */
    const uint32_t odd[] = {0x7f800001, 0xffc12345, 0x80000000, 0x00000001, 0x7fbfffff};
    uint32_t bits[3 * 50];
    for (int i = 0; i < COUNT(bits); i++)
        bits[i] = odd[i % COUNT(odd)];
    for (int i = 0; i < COUNT(contexts); i++) {
        wpx_image image = shared_image(50, 1, WPX_F32C3, bits);
        wpx_image other = shared_image(50, 1, WPX_F32C3, NULL);
        wpx_image planes[3];
        for (int c = 0; c < 3; c++)
            planes[c] = shared_image(50, 1, WPX_F32C1, NULL);
        assert_ok(wpx_reorder(contexts[i], &image, &other, "rgb", "bgr"));
        assert_ok(wpx_split(contexts[i], &other, planes, 3));
        assert_ok(
            wpx_merge(contexts[i], (wpx_image[]){planes[2], planes[1], planes[0]}, 3, &image));
        assert_ok(wpx_convert(contexts[i], &image, &other, NULL));
        assert_holds(contexts[i], &other, bits);
        for (int c = 0; c < 3; c++)
            wpx_image_free(&planes[c]);
        wpx_image_free(&image);
        wpx_image_free(&other);
    }
}

TEST(one_plane_given_three_times) {
    for (int i = 0; i < COUNT(contexts); i++) {
        wpx_image grey = shared_image(2, 1, WPX_U8C1, (uint8_t[]){7, 9});
        wpx_image dst = shared_image(2, 1, WPX_U8C4, NULL);
        assert_ok(wpx_merge(contexts[i], (wpx_image[]){grey, grey, grey}, 3, &dst));
        assert_holds(contexts[i], &dst, (uint8_t[]){7, 7, 7, 255, 9, 9, 9, 255});
        wpx_image_free(&grey);
        wpx_image_free(&dst);
    }
}

/* The pixels beside the crop must stay as they were. */
TEST(in_place_on_a_crop) {
    for (int i = 0; i < repeats(80); i++) {
        job work;
        wpx_format format = random_format();
        int width = random_between(1, i % 4 < 2 ? 70 : 1300);
        make_case(&work, i % 2 ? REORDER : CONVERT, width, 3, format, format);
        wpx_image original = shared_image(width + 2, 3, format, NULL);
        fill_image(&original, CONTENT_NOISE);
        wpx_image expected = shared_image(width + 2, 3, format, original.data);
        wpx_image src;
        wpx_image dst;
        assert_ok(wpx_image_crop(&original, &src, 1, 0, width, 3));
        assert_ok(wpx_image_crop(&expected, &dst, 1, 0, width, 3));
        assert_ok(run_job(contexts[0], &src, &dst, &work));
        for (int c = 0; c < COUNT(contexts); c++) {
            wpx_image image = shared_image(width + 2, 3, format, original.data);
            assert_ok(wpx_image_crop(&image, &dst, 1, 0, width, 3));
            assert_ok(run_job(contexts[c], &dst, &dst, &work));
            assert_holds(contexts[c], &image, expected.data);
            wpx_image_free(&image);
        }
        wpx_image_free(&original);
        wpx_image_free(&expected);
    }
}

static wpx_image as_batch(wpx_image tall, int count) {
    tall.height /= count;
    tall.batch_count = count;
    tall.batch_stride = tall.height * tall.pitch;
    return tall;
}

TEST(a_batch_equals_one_tall_image) {
    for (operation chosen = SPLIT; chosen < OPERATIONS; chosen++) {
        job work;
        wpx_format format = wpx_format_make(random_type(), 3);
        test_case test = make_case(&work, chosen, 37, 12, format, WPX_U8C4);
        wpx_image tall[3][MAX_TEST_IMAGES] = {0}; /* sources, expected and got */
        wpx_image batches[3][MAX_TEST_IMAGES] = {0};
        for (int list = 0; list < 3; list++) {
            const test_image *shapes = list ? test.dst : test.src;
            for (int i = 0; i < MAX_TEST_IMAGES && shapes[i].format; i++) {
                tall[list][i] = shared_image(37, 12, shapes[i].format, NULL);
                batches[list][i] = as_batch(tall[list][i], 4);
            }
        }
        assert_ok(run_job(contexts[0], tall[0], tall[1], &work));
        assert_ok(run_job(contexts[1], batches[0], batches[2], &work));
        for (int i = 0; i < MAX_TEST_IMAGES && test.dst[i].format; i++)
            assert_holds(contexts[1], &tall[2][i], tall[1][i].data);
        for (int list = 0; list < 3; list++)
            for (int i = 0; i < MAX_TEST_IMAGES; i++)
                wpx_image_free(&tall[list][i]);
    }
}

/* Two short rows of a buffer that is otherwise never touched. */
TEST(rows_more_than_four_gibibytes_apart) {
    const int64_t pitch = ((int64_t)1 << 32) + 1;
    wpx_context *context = contexts[1];
    wpx_image far;
    wpx_status status =
        wpx_image_alloc_pitched(context, &far, 40, 2, pitch, WPX_U8C3, WPX_MEMORY_DEFAULT);
    if (status == WPX_ERROR_OUT_OF_MEMORY)
        skip();
    assert_ok(status);
    wpx_image original = shared_image(40, 2, WPX_U8C3, NULL);
    wpx_image got = shared_image(40, 2, WPX_U8C3, NULL);
    assert_ok(wpx_reorder(context, &original, &far, "rgb", "bgr"));
    assert_ok(run_job(context, &far, &far, SCALING(-1, 255)));
    assert_ok(wpx_reorder(context, &far, &got, "bgr", "rgb"));
    assert_ok(run_job(context, &got, &got, SCALING(-1, 255)));
    assert_holds(context, &got, original.data);
    wpx_image_free(&far);
    wpx_image_free(&original);
    wpx_image_free(&got);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_cases),
                                       CASE(every_pair_of_formats),
                                       CASE(widths_around_each_tile),
                                       CASE(a_size_that_no_block_divides),
                                       CASE(a_result_larger_than_the_cache),
                                       CASE(a_conversion_larger_than_the_cache),
                                       CASE(more_rows_than_a_grid_is_high),
                                       KNOWN(letters_and_constants),
                                       KNOWN(fill_values),
                                       KNOWN(integers_round_to_even_and_saturate),
                                       KNOWN(floats_keep_every_bit),
                                       KNOWN(one_plane_given_three_times),
                                       KNOWN(in_place_on_a_crop),
                                       KNOWN(a_batch_equals_one_tall_image),
                                       KNOWN(rows_more_than_four_gibibytes_apart)};
    return RUN_SUITE(tests);
}
