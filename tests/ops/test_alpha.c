/* Premultiplying and its reverse, on every back end. */
#include <float.h>
#include <math.h>

#include "support/harness.h"

typedef struct variant {
    bool divides;
    wpx_type straight;
    wpx_format from;
    wpx_format to;
} variant;

enum {
    VARIANTS = 20 /* two directions, two counts of channels and five pairs of types */
};

static variant variant_of(int index) {
    int channels = index / 2 % 2 ? 4 : 2;
    int pair = index / 4 % 5;
    wpx_type type = (wpx_type)(WPX_TYPE_U8 + pair / 2);
    wpx_format straight = wpx_format_make(type, channels);
    wpx_format weighted = wpx_format_make(pair % 2 ? WPX_TYPE_F32 : type, channels);
    return index % 2 ? (variant){true, type, weighted, straight}
                     : (variant){false, type, straight, weighted};
}

static wpx_status run_variant(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                              const void *params) {
    const variant *kind = params;
    return (kind->divides ? wpx_unpremultiply : wpx_premultiply)(context, src, dst);
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    static const char *const types[] = {"", "u8", "u16", "f32"};
    const variant *kind = test->params;
    snprintf(name, capacity, "%spremultiply_%s_%s_%s", kind->divides ? "un" : "",
             types[wpx_format_type(kind->from)], types[wpx_format_type(kind->to)],
             strncmp(cap, "cuda", 4) == 0 ? "cuda" : cap);
}

/* What a filter leaves: mostly within the range, with overshoot on both sides, and worse. */
static void fill_filtered(const wpx_image *image, const test_case *test) {
    static const float odd[] = {0,     -0.0f,   1e-42f,   FLT_MIN,   0.5f, 0x1.000002p-1f, 1, 255,
                                65535, FLT_MAX, INFINITY, -INFINITY, NAN};
    static const float opaque[] = {0, 255, 65535, 1};
    float unit = opaque[((const variant *)test->params)->straight] / 99991;
    for (int y = 0; y < image->height; y++)
        for (int i = 0; i < image->width * wpx_format_channels(image->format); i++) {
            float value = random_bits() % 4 ? unit * (float)random_between(-9999, 119999)
                                            : odd[random_between(0, COUNT(odd) - 1)];
            memcpy((uint8_t *)image->data + y * image->pitch + i * sizeof value, &value,
                   sizeof value);
        }
}

static void check_variant(int index, int width, int height) {
    variant kind = variant_of(index);
    test_case test = one_to_one(width, height, kind.from);
    test.dst[0].format = kind.to;
    test.src[0].content = random_content();
    if (wpx_format_type(kind.from) == WPX_TYPE_F32)
        test.src[0].fill = fill_filtered;
    test.params = &kind;
    test.run = run_variant;
    test.expected_kernel = expected_kernel;
    snprintf(test.label, sizeof test.label, "%spremultiply", kind.divides ? "un" : "");
    place_randomly(&test);
    check_case(&test);
}

TEST(random_cases) {
    for (int i = 0; i < repeats(15 * VARIANTS); i++) {
        int width = random_between(1, i % 3 ? 100 : 1500);
        check_variant(i, width, random_between(1, i % 31 ? 6 : 200));
    }
}

/* A vector and a warp's span each hold a power of two of pixels. */
TEST(widths_around_each_tile) {
    for (int tile = 4; tile <= 512; tile *= 2)
        for (int i = 0; i < 3 * VARIANTS; i++)
            check_variant(i, tile - 1 + i / VARIANTS, 2);
}

/* The tests below know their results, so they run on the reference too. */
static wpx_context *contexts[2];
static wpx_image images[16];
static int image_count;

static int set_up(void **state) {
    contexts[0] = make_context(WPX_DEVICE_CPU, "reference", 1);
    contexts[1] = make_context(suite_device(), NULL, 3);
    return seed_test(state);
}

static void free_images(void) {
    while (image_count)
        wpx_image_free(&images[--image_count]);
}

static int tear_down(void **state) {
    (void)state;
    free_images();
    wpx_context_destroy(contexts[0]);
    wpx_context_destroy(contexts[1]);
    return 0;
}

#define KNOWN(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* Packed noise that both the CPU and the device under test can reach, until free_images. */
static wpx_image *shared_image(int width, int height, wpx_format format) {
    assert_true(image_count < COUNT(images));
    wpx_image *image = &images[image_count++];
    *image = make_image(contexts[1], width, height, format,
                        suite_device() == WPX_DEVICE_CUDA ? WPX_MEMORY_MAPPED : WPX_MEMORY_HOST);
    fill_image(image, CONTENT_NOISE);
    return image;
}

static void assert_same(const wpx_image *expected, const wpx_image *got) {
    assert_ok(wpx_context_synchronize(contexts[1]));
    assert_same_pixels(expected, got, wpx_format_name(got->format));
}

/* Each row is a colour and an alpha, then what they become. */
static void assert_gives(bool divides, wpx_type from, wpx_type to, const double (*rows)[4],
                         int count) {
    for (int i = 0; i < count * COUNT(contexts); i++) {
        const double *row = rows[i / COUNT(contexts)];
        wpx_image *src = shared_image(21, 1, wpx_format_make(from, 2));
        wpx_image *expected = shared_image(21, 1, wpx_format_make(to, 2));
        wpx_image *got = shared_image(21, 1, expected->format);
        assert_ok(wpx_fill(contexts[0], src, row, 2));
        assert_ok(wpx_fill(contexts[0], expected, row + 2, 2));
        assert_ok(
            run_variant(contexts[i % COUNT(contexts)], src, got, &(variant){.divides = divides}));
        assert_same(expected, got);
        free_images();
    }
}

#define GIVES(divides, from, to, rows)                                                             \
    assert_gives(divides, WPX_TYPE_##from, WPX_TYPE_##to, rows, COUNT(rows))

TEST(products) {
    static const double bytes[][4] = {{200, 255, 200, 255},
                                      {200, 0, 0, 0},
                                      {100, 128, 50, 128},
                                      {1, 128, 1, 128},
                                      {1, 127, 0, 127}};
    static const double words[][4] = {{65534, 65535, 65534, 65535}, {9, 0, 0, 0}};
    static const double reals[][4] = {
        {3, 0.25, 0.75, 0.25}, {-3, 2, -3, 2}, {3, -1, 0, -1}, {NAN, 0, 0, 0}, {3, NAN, 0, NAN}};
    GIVES(false, U8, U8, bytes);
    GIVES(false, U16, U16, words);
    GIVES(false, U16, F32, words);
    GIVES(false, F32, F32, reals);
}

TEST(quotients) {
    static const double bytes[][4] = {
        {10, 51, 50, 51},  {60, 51, 255, 51},      {-1, 51, 0, 51},        {NAN, 51, 0, 51},
        {0.25, 0.5, 0, 0}, {0.25, 0.75, 85, 1},    {9, 0, 0, 0},           {-9, -9, 0, 0},
        {9, NAN, 0, 0},    {100.5, 255, 100, 255}, {101.5, 400, 102, 255}, {7, INFINITY, 7, 255}};
    static const double words[][4] = {
        {100, 13107, 500, 13107}, {9, 0.5, 0, 0}, {9, 70000, 9, 65535}};
    static const double reals[][4] = {
        {0.75, 0.25, 3, 0.25},          {-3, 2, -3, 2},      {3, -1, 0, -1}, {3, NAN, 0, NAN},
        {FLT_MIN, FLT_MIN, 1, FLT_MIN}, {0, 1e-42, 0, 1e-42}};
    GIVES(true, F32, U8, bytes);
    GIVES(true, F32, U16, words);
    GIVES(true, F32, F32, reals);
}

static void assert_round_trip(const wpx_image *original) {
    int channels = wpx_format_channels(original->format);
    wpx_image *reals =
        shared_image(original->width, original->height, wpx_format_make(WPX_TYPE_F32, channels));
    for (int i = 0; i < COUNT(contexts); i++) {
        wpx_image *got = shared_image(original->width, original->height, original->format);
        assert_ok(wpx_premultiply(contexts[i], original, reals));
        assert_ok(wpx_unpremultiply(contexts[i], reals, got));
        assert_same(original, got);
    }
}

/* Within u8, the fast kernels have an arithmetic of their own. */
TEST(every_u8_pair_gives_the_references_bytes) {
    for (int i = 0; i < 4; i++) {
        int channels = i / 2 ? 4 : 2;
        wpx_format format = wpx_format_make(WPX_TYPE_U8, channels);
        wpx_image *src = shared_image(512, 256, format);
        wpx_image *results[] = {shared_image(512, 256, format), shared_image(512, 256, format)};
        uint8_t *sample = src->data;
        for (int pixel = 0; pixel < 512 * 256; pixel++)
            for (int c = 0; c < channels; c++)
                *sample++ =
                    (uint8_t)(c + 1 < channels ? pixel / 2 + 85 * c : pixel / 512 + pixel % 2 * 99);
        for (int k = 0; k < COUNT(contexts); k++)
            assert_ok(run_variant(contexts[k], src, results[k], &(variant){.divides = i % 2}));
        assert_same(results[0], results[1]);
    }
}

TEST(every_u8_pair_survives_floats) {
    wpx_image *image = shared_image(256, 255, WPX_U8C2);
    uint8_t(*pixels)[2] = image->data;
    for (int i = 0; i < 256 * 255; i++) {
        pixels[i][0] = (uint8_t)i;
        pixels[i][1] = (uint8_t)(1 + i / 256);
    }
    assert_round_trip(image);
}

/* The error grows with the colour, so each alpha meets the greatest one, and two at random. */
TEST(every_u16_alpha_survives_floats) {
    wpx_image *image = shared_image(257, 255, WPX_U16C4);
    uint16_t(*pixels)[4] = image->data;
    for (int i = 0; i < 65535; i++) {
        pixels[i][0] = 65535;
        pixels[i][3] = (uint16_t)(1 + i);
    }
    assert_round_trip(image);
}

static wpx_image as_batch(wpx_image tall, int count) {
    tall.height /= count;
    tall.batch_count = count;
    tall.batch_stride = tall.height * tall.pitch;
    return tall;
}

/* The pixels beside the crop must stay as they were. */
TEST(in_place_on_a_batch_of_crops) {
    for (int i = 0; i < 2 * VARIANTS; i++) {
        variant kind = variant_of(i);
        if (kind.from != kind.to)
            continue;
        int width = random_between(1, i < VARIANTS ? 70 : 1300);
        wpx_image *wholes[3]; /* the source, what is expected and what is changed in place */
        wpx_image crops[3];
        for (int k = 0; k < 3; k++) {
            wholes[k] = shared_image(width + 2, 6, kind.from);
            if (k)
                assert_ok(wpx_copy(contexts[0], wholes[0], wholes[k]));
            assert_ok(wpx_image_crop(wholes[k], &crops[k], 1, 0, width, 6));
        }
        assert_ok(run_variant(contexts[0], &crops[0], &crops[1], &kind));
        for (int c = 0; c < COUNT(contexts); c++) {
            wpx_image batch = as_batch(crops[2], 3);
            assert_ok(run_variant(contexts[c], &batch, &batch, &kind));
            assert_same(wholes[1], wholes[2]);
            assert_ok(wpx_copy(contexts[0], wholes[0], wholes[2]));
        }
        free_images();
    }
}

TEST(refusals) {
    wpx_context *context = contexts[1];
    wpx_image *rgb = shared_image(8, 4, WPX_U8C3);
    wpx_image *grey = shared_image(8, 4, WPX_F32C1);
    wpx_image *pairs = shared_image(8, 4, WPX_F32C2);
    wpx_image *bytes = shared_image(8, 4, WPX_U8C4);
    wpx_image *words = shared_image(8, 4, WPX_U16C4);
    wpx_image *reals = shared_image(8, 4, WPX_F32C4);
    assert_refused(wpx_premultiply(context, NULL, reals), WPX_ERROR_ARGUMENT,
                   "premultiply: src is NULL");
    assert_refused(wpx_unpremultiply(context, reals, NULL), WPX_ERROR_ARGUMENT,
                   "unpremultiply: dst is NULL");
    assert_refused(wpx_premultiply(context, rgb, rgb), WPX_ERROR_MISMATCH, "src is u8x3",
                   "no alpha", "2 or 4 channels");
    assert_refused(wpx_unpremultiply(context, grey, grey), WPX_ERROR_MISMATCH, "src is f32x1",
                   "no alpha");
    assert_refused(wpx_premultiply(context, bytes, words), WPX_ERROR_MISMATCH,
                   "the result is u16x4", "must be f32, or");
    assert_refused(wpx_premultiply(context, bytes, pairs), WPX_ERROR_MISMATCH, "dst is f32x2");
    assert_refused(wpx_premultiply(context, reals, bytes), WPX_ERROR_MISMATCH, "the result is u8x4",
                   "must be f32");
    assert_refused(wpx_unpremultiply(context, bytes, reals), WPX_ERROR_MISMATCH, "src is u8x4",
                   "must be f32");
    assert_refused(wpx_premultiply(context, bytes, shared_image(7, 4, WPX_U8C4)),
                   WPX_ERROR_MISMATCH, "7x4");
    wpx_image narrower = *reals;
    narrower.format = WPX_U8C4;
    assert_refused(wpx_unpremultiply(context, reals, &narrower), WPX_ERROR_OVERLAP, "src", "dst");
    bytes->order = WPX_ORDER_BGR;
    reals->order = WPX_ORDER_RGB;
    assert_refused(wpx_premultiply(context, bytes, reals), WPX_ERROR_MISMATCH, "order is BGR");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_cases),
                                       CASE(widths_around_each_tile),
                                       KNOWN(products),
                                       KNOWN(quotients),
                                       KNOWN(every_u8_pair_gives_the_references_bytes),
                                       KNOWN(every_u8_pair_survives_floats),
                                       KNOWN(every_u16_alpha_survives_floats),
                                       KNOWN(in_place_on_a_batch_of_crops),
                                       KNOWN(refusals)};
    return RUN_SUITE(tests);
}
