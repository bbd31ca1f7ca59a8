/* Every swirl and remap kernel gives the reference's bytes. */
#include <math.h>

#include "support/harness.h"

static const char *const interpolations[] = {"linear", "nearest", "linear", "cubic"};

static void name_kernel(const char *operation, wpx_interpolation interpolation, const char *cap,
                        char *name, size_t capacity) {
    snprintf(name, capacity, "%s_%s_%s", operation, interpolations[interpolation],
             strncmp(cap, "cuda", 4) == 0 ? "cuda" : cap);
}

static double random_real(double least, double most) {
    return least + (most - least) * random_bits() / UINT32_MAX;
}

static wpx_interpolation random_interpolation(void) {
    return (wpx_interpolation)random_between(WPX_INTERPOLATION_NEAREST, WPX_INTERPOLATION_CUBIC);
}

static wpx_status run_swirl(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                            const void *params) {
    return wpx_swirl(context, src, dst, params);
}

static void swirl_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    name_kernel("swirl", ((const wpx_swirl_params *)test->params)->interpolation, cap, name,
                capacity);
}

static void check_swirl(int width, int height, wpx_format format, wpx_swirl_params params) {
    test_case test = one_to_one(width, height, format);
    test.src[0].content = random_content();
    test.params = &params;
    test.run = run_swirl;
    test.expected_kernel = swirl_kernel;
    place_randomly(&test);
    snprintf(test.label, sizeof test.label, "style %d, strength %g, %s, border %d", params.style,
             params.strength.value, interpolations[params.interpolation], params.border);
    check_case(&test);
}

/* About a whole or half position, pixels mirror each other, and a kernel may share their angles. */
static double random_center(int length) {
    double center = random_real(-3, length + 3);
    return random_bits() % 3 ? round(2 * center) / 2 : center;
}

static wpx_swirl_params random_swirl(int width, int height, wpx_format format) {
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl)};
    params.style = (wpx_swirl_style)random_between(WPX_SWIRL_EXPONENTIAL, WPX_SWIRL_HYPERBOLIC);
    params.interpolation = random_interpolation();
    params.border = random_border(format, params.border_value);
    if (params.style == WPX_SWIRL_HYPERBOLIC)
        params.factor = WPX_GIVEN(random_real(0, 0.1));
    else
        params.strength = WPX_GIVEN(random_real(-12, 12));
    if (params.style == WPX_SWIRL_EXPONENTIAL) {
        params.radius = WPX_GIVEN(random_real(0.1, 2 * width));
        params.rotation = random_bits() % 2 ? random_real(-7, 7) : 0;
    }
    if (random_bits() % 4) {
        params.center_x = WPX_GIVEN(random_center(width));
        params.center_y = WPX_GIVEN(random_center(height));
    }
    return params;
}

typedef enum map_kind {
    MAP_INSIDE,   /* nearly every lane takes the short cut */
    MAP_AT_EDGES, /* whole rows lie at one distance from an end, where the short cut stops */
    MAP_AROUND,
    MAP_WILD
} map_kind;

typedef struct remap_case {
    wpx_remap_params params;
    map_kind kind;
} remap_case;

static float random_position(map_kind kind, int length, int row) {
    static const float wild[] = {NAN,      INFINITY, -INFINITY, 1e30f,   -1e30f, 0x1p30f,
                                 -0x1p30f, 0x1p31f,  -0x1p31f,  0x1p22f, -0.0f,  -1e-20f};
    if (kind == MAP_AT_EDGES) {
        float step = (float)(row / 8 % 12) / 2 - (random_bits() % 2 ? 0 : 0.01f);
        return row / 96 % 2 ? step : (float)length - step;
    }
    if (kind == MAP_WILD && random_bits() % 8 == 0)
        return wild[random_between(0, COUNT(wild) - 1)];
    double position = kind == MAP_AROUND ? random_real(-3 * length - 3, 4 * length + 3)
                                         : random_real(0, length - 1);
    return (float)(random_bits() % 4 ? position : round(2 * position) / 2);
}

static void fill_map(const wpx_image *map, const test_case *test, int first_axis) {
    map_kind kind = ((const remap_case *)test->params)->kind;
    int channels = wpx_format_channels(map->format);
    for (int y = 0; y < map->height; y++) {
        for (int i = 0; i < map->width * channels; i++) {
            float position = first_axis + i % channels
                                 ? random_position(kind, test->src[0].height, 5 * (y / 8) * 8)
                                 : random_position(kind, test->src[0].width, y);
            /* A row can be overrun only if it is read, so most stay well inside. */
            if (kind == MAP_AT_EDGES && first_axis + i % channels && y < 192)
                position = (float)test->src[0].height / 2;
            memcpy((uint8_t *)map->data + y * map->pitch + i * sizeof position, &position,
                   sizeof position);
        }
    }
}

static void fill_map_x(const wpx_image *map, const test_case *test) {
    fill_map(map, test, 0);
}

static void fill_map_y(const wpx_image *map, const test_case *test) {
    fill_map(map, test, 1);
}

static wpx_status run_remap(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                            const void *params) {
    return wpx_remap(context, &src[0], dst, &src[1], src[2].data ? &src[2] : NULL, params);
}

static void remap_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    name_kernel("remap", ((const wpx_remap_params *)test->params)->interpolation, cap, name,
                capacity);
}

/* `test` has its source and destination; this adds the maps. */
static void check_remap(test_case test, wpx_interpolation interpolation, map_kind kind) {
    remap_case remap = {{WPX_PARAMS_INIT(remap), .interpolation = interpolation}, kind};
    remap.params.border = random_border(test.src[0].format, remap.params.border_value);
    /* Under every border, this is the result for positions that are no place. */
    random_pixel(test.src[0].format, remap.params.border_value);
    bool pairs = random_bits() % 2;
    for (int i = 1; i <= (pairs ? 1 : 2); i++)
        test.src[i] = (test_image){.width = test.dst[0].width,
                                   .height = test.dst[0].height,
                                   .format = pairs ? WPX_F32C2 : WPX_F32C1,
                                   .fill = i == 1 ? fill_map_x : fill_map_y};
    test.src[0].content = random_content();
    test.params = &remap;
    test.run = run_remap;
    test.expected_kernel = remap_kernel;
    int guard_rows = test.src[0].place.guard_rows;
    place_randomly(&test);
    if (guard_rows)
        test.src[0].place.guard_rows = guard_rows;
    snprintf(test.label, sizeof test.label, "%s, border %d, map kind %d",
             interpolations[interpolation], remap.params.border, kind);
    check_case(&test);
}

static test_case resized(int width, int height, wpx_format format, int dst_width, int dst_height) {
    test_case test = one_to_one(width, height, format);
    test.dst[0].width = dst_width;
    test.dst[0].height = dst_height;
    return test;
}

TEST(random_swirls) {
    for (int i = 0; i < repeats(400); i++) {
        int width = random_between(1, i % 4 ? 200 : 6);
        int height = random_between(1, i % 5 ? 70 : 6);
        wpx_format format = random_format();
        check_swirl(width, height, format, random_swirl(width, height, format));
    }
}

TEST(random_remaps) {
    for (int i = 0; i < repeats(400); i++) {
        test_case test = one_to_one(1, 1, random_format());
        test.src[0].width = random_between(1, i % 4 ? 300 : 6);
        test.src[0].height = random_between(1, i % 5 ? 200 : 6);
        test.dst[0].width = random_between(1, 150);
        test.dst[0].height = random_between(1, 40);
        wpx_interpolation interpolation = random_interpolation();
        check_remap(test, interpolation, (map_kind)random_between(MAP_INSIDE, MAP_WILD));
    }
}

TEST(every_kernel_at_the_ends_of_rows) {
    for (int i = 0; i < 2 * 3 * 4 * 3; i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i / 2 % 3), 1 + i / 6 % 4);
        test_case test = resized(random_between(20, 40), 9, format, 16, 384);
        test.src[0].place.guard_rows = i % 2 ? 1 : -1;
        check_remap(test, (wpx_interpolation)(WPX_INTERPOLATION_NEAREST + i / 24), MAP_AT_EDGES);
    }
}

TEST(sizes_around_each_tile) {
    static const int widths[] = {7, 8, 9, 63, 64, 65, 127, 128, 129, 257};
    static const int heights[] = {3, 4, 5, 7, 8, 9, 15, 16, 17, 33};
    for (int i = 0; i < repeats(COUNT(widths) * COUNT(heights)); i++) {
        int height = heights[(i + i / COUNT(widths)) % COUNT(heights)];
        check_remap(resized(300, 200, WPX_U8C3, widths[i % COUNT(widths)], height),
                    random_interpolation(), MAP_INSIDE);
    }
}

TEST(extreme_swirls) {
    static const wpx_swirl_params extremes[] = {
        {.strength = {1e6, 1}, .radius = {1e300, 1}, .rotation = -1e300},
        {.strength = {-1e6, 1}, .radius = {1e-300, 1}, .center_x = {1e9, 1}},
        {.rotation = 3, .center_x = {-1e9, 1}, .center_y = {1e9, 1}},
        {.style = WPX_SWIRL_QUADRATIC, .strength = {1e6, 1}},
        {.style = WPX_SWIRL_HYPERBOLIC, .factor = {0, 1}},
        {.style = WPX_SWIRL_HYPERBOLIC, .factor = {1e6, 1}, .center_y = {-1e9, 1}}};
    for (int i = 0; i < COUNT(extremes); i++) {
        wpx_swirl_params params = extremes[i];
        params.struct_size = sizeof params;
        params.interpolation = WPX_INTERPOLATION_LINEAR;
        check_swirl(70, 50, WPX_F32C1, params);
    }
}

/* Noise in f32 shows a position that is off by its last bit. */
TEST(a_size_that_no_block_divides) {
    for (int i = 0; i < repeats(6); i++) {
        wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .style = (wpx_swirl_style)(1 + i % 3),
                                   .interpolation = WPX_INTERPOLATION_LINEAR};
        check_swirl(1000, 600, i < 3 ? WPX_F32C1 : WPX_U8C3, params);
    }
}

TEST(very_wide_and_very_tall) {
    for (int i = 0; i < repeats(3); i++) {
        wpx_interpolation interpolation = (wpx_interpolation)(WPX_INTERPOLATION_CUBIC - i);
        check_remap(one_to_one(33000, 6, WPX_U8C3), interpolation, MAP_INSIDE);
        check_remap(resized(9, 5000, WPX_U16C1, 2, 5000), interpolation, MAP_INSIDE);
        check_remap(resized(4300000, 2, WPX_U8C1, 200, 8), interpolation, MAP_INSIDE);
        check_swirl(33000, 5, WPX_U8C3, random_swirl(33000, 5, WPX_U8C3));
    }
}

/* Short rows of a buffer that is otherwise never touched, and that no 32-bit offset spans. */
TEST(rows_gibibytes_apart) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image far;
    wpx_status status = wpx_image_alloc_pitched(context, &far, 70, 70, (INT64_C(1) << 26) + 1,
                                                WPX_U8C3, WPX_MEMORY_DEFAULT);
    if (status == WPX_ERROR_OUT_OF_MEMORY) {
        wpx_context_destroy(context);
        skip();
    }
    assert_ok(status);
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 1);
    wpx_image original = make_image(NULL, 70, 70, WPX_U8C3, WPX_MEMORY_HOST);
    wpx_image expected = make_image(NULL, 70, 70, WPX_U8C3, WPX_MEMORY_HOST);
    wpx_image got = make_image(context, 70, 70, WPX_U8C3, WPX_MEMORY_DEFAULT);
    fill_image(&original, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &original, &far));
    for (int i = 0; i < 6; i++) {
        wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .rotation = i < 3 ? 0 : 1.5,
                                   .interpolation = (wpx_interpolation)(1 + i % 3)};
        assert_ok(wpx_swirl(reference, &original, &expected, &params));
        assert_ok(wpx_swirl(context, &far, &got, &params));
        assert_same_anywhere(context, &expected, &got);
    }
    wpx_image images[] = {far, original, expected, got};
    for (int i = 0; i < COUNT(images); i++)
        wpx_image_free(&images[i]);
    wpx_context_destroy(reference);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_swirls),
                                       CASE(random_remaps),
                                       CASE(every_kernel_at_the_ends_of_rows),
                                       CASE(sizes_around_each_tile),
                                       CASE(extreme_swirls),
                                       CASE(a_size_that_no_block_divides),
                                       CASE(very_wide_and_very_tall),
                                       CASE(rows_gibibytes_apart)};
    return RUN_SUITE(tests);
}
