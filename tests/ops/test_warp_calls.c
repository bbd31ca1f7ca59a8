/* Swirl and remap as a caller meets them: known values, batches, and refusals. */
#include <math.h>

#include "support/harness.h"

enum {
    WIDTH = 40,
    HEIGHT = 24,
    MAX_IMAGES = 16
};

static wpx_context *context;
static wpx_image owned[MAX_IMAGES];
static int owned_count;

static int set_up(void **state) {
    context = make_context(suite_device(), NULL, 0);
    return seed_test(state);
}

static int tear_down(void **state) {
    (void)state;
    assert_ok(wpx_context_synchronize(context));
    while (owned_count)
        wpx_image_free(&owned[--owned_count]);
    wpx_context_destroy(context);
    return 0;
}

/* Packed, zeroed, and in reach of both the test and the context. */
static wpx_image image_of(int width, int height, wpx_format format) {
    assert_true(owned_count < MAX_IMAGES);
    wpx_memory memory = suite_device() == WPX_DEVICE_CUDA ? WPX_MEMORY_MAPPED : WPX_MEMORY_HOST;
    wpx_image image = owned[owned_count++] = make_image(context, width, height, format, memory);
    memset(image.data, 0, image.pitch * height);
    return image;
}

static wpx_image noise_of(int width, int height, wpx_format format) {
    wpx_image image = image_of(width, height, format);
    fill_image(&image, CONTENT_NOISE);
    return image;
}

static wpx_image row_holding(const void *pixels, int width, wpx_format format) {
    wpx_image image = image_of(width, 1, format);
    memcpy(image.data, pixels, image.pitch);
    return image;
}

static void assert_done(wpx_status status) {
    assert_ok(status);
    assert_ok(wpx_context_synchronize(context));
}

/* Samples a one-row image at each of `xs`. */
static void assert_samples(wpx_image src, wpx_remap_params params, const float *xs, int count,
                           const void *expected) {
    wpx_image map_x = row_holding(xs, count, WPX_F32C1);
    wpx_image map_y = image_of(count, 1, WPX_F32C1);
    wpx_image dst = image_of(count, 1, src.format);
    wpx_image wanted = row_holding(expected, count, src.format);
    params.struct_size = sizeof params;
    assert_done(wpx_remap(context, &src, &dst, &map_x, &map_y, &params));
    assert_same_pixels(&wanted, &dst, "samples");
}

TEST(a_lone_row_takes_any_pitch) {
    static const uint8_t pixels[] = {10, 20, 30, 40};
    static const float xs[] = {3, 2, 1.5f, 0};
    static const uint8_t expected[] = {40, 30, 25, 10};
    wpx_image row = row_holding(pixels, COUNT(pixels), WPX_U8C1);
    row.pitch = INT64_MAX;
    assert_samples(row, (wpx_remap_params){0}, xs, COUNT(xs), expected);
}

/* Pairs that send each pixel to the one opposite, through the centre. */
static wpx_image half_turn_map(int width, int height) {
    wpx_image map = image_of(width, height, WPX_F32C2);
    float *pair = map.data;
    for (int y = height - 1; y >= 0; y--) {
        for (int x = width - 1; x >= 0; x--) {
            *pair++ = (float)x;
            *pair++ = (float)y;
        }
    }
    return map;
}

static void assert_half_turned(const wpx_image *src, const wpx_image *dst) {
    size_t size = (size_t)wpx_format_pixel_bytes(src->format);
    size_t count = (size_t)src->width * src->height;
    for (size_t i = 0; i < count; i++)
        assert_memory_equal((uint8_t *)dst->data + i * size,
                            (uint8_t *)src->data + (count - 1 - i) * size, size);
}

TEST(nearest_rounds_and_ties_go_to_even) {
    static const uint8_t ramp[] = {0, 10, 20, 30, 40};
    static const float xs[] = {2.7f, 2.3f, 0.5f, 1.5f, 2.5f, -0.5f};
    assert_samples(row_holding(ramp, COUNT(ramp), WPX_U8C1),
                   (wpx_remap_params){.interpolation = WPX_INTERPOLATION_NEAREST}, xs, COUNT(xs),
                   (uint8_t[]){30, 20, 0, 20, 20, 0});
}

TEST(linear_is_the_default_and_is_finer_than_a_32nd) {
    static const uint8_t step[] = {0, 255};
    static const float xs[] = {0.01f, 0.25f, 0.99f, 1, 1.25f};
    assert_samples(row_holding(step, COUNT(step), WPX_U8C1), (wpx_remap_params){0}, xs, COUNT(xs),
                   (uint8_t[]){3, 64, 252, 255, 191});
}

TEST(what_lies_outside_is_0_by_default) {
    const uint16_t depths[] = {1000, 2000, 3000};
    const float xs[] = {-2, -1, 0, 2, 3, 40};
    assert_samples(row_holding(depths, COUNT(depths), WPX_U16C1), (wpx_remap_params){0}, xs,
                   COUNT(xs), (uint16_t[]){0, 0, 1000, 3000, 0, 0});
}

TEST(cubic_overshoot_saturates) {
    static const float xs[] = {1.5f, 2.5f, 3.5f};
    wpx_remap_params cubic = {.interpolation = WPX_INTERPOLATION_CUBIC};
    assert_samples(row_holding((uint8_t[]){0, 0, 0, 255, 255, 255}, 6, WPX_U8C1), cubic, xs, 3,
                   (uint8_t[]){0, 128, 255});
    assert_samples(row_holding((uint16_t[]){0, 0, 0, 65535, 65535, 65535}, 6, WPX_U16C1), cubic, xs,
                   3, (uint16_t[]){0, 32768, 65535});
    assert_samples(row_holding((float[]){0, 0, 0, 32, 32, 32}, 6, WPX_F32C1), cubic, xs, 3,
                   (float[]){-3, 16, 35});
}

TEST(positions_that_are_no_place_give_the_border_value) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 1e30f, -1e30f, 0x1.000002p30f};
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image dst = image_of(2 * COUNT(wild), 1, WPX_U8C3);
    wpx_image map = image_of(2 * COUNT(wild), 1, WPX_F32C2);
    for (int i = 0; i < dst.width; i++)
        ((float *)map.data)[2 * i + i % 2] = wild[i / 2];
    for (int i = 0; i < 3 * 5; i++) {
        wpx_remap_params params = {WPX_PARAMS_INIT(remap), .border_value = {i, 100, 255},
                                   .interpolation = (wpx_interpolation)(1 + i % 3),
                                   .border = (wpx_border)(1 + i / 3)};
        assert_done(wpx_remap(context, &src, &dst, &map, NULL, &params));
        for (int x = 0; x < dst.width; x++)
            assert_memory_equal((uint8_t *)dst.data + 3 * x, ((uint8_t[]){i, 100, 255}), 3);
    }
}

TEST(the_furthest_positions_still_follow_the_border) {
    assert_samples(row_holding((uint8_t[]){5, 6, 7}, 3, WPX_U8C1),
                   (wpx_remap_params){.border = WPX_BORDER_WRAP}, (float[]){0x1p30f, -0x1p30f}, 2,
                   (uint8_t[]){6, 7});
}

TEST(nan_marks_the_outside_and_spares_whole_positions) {
    static const float xs[] = {0, 1, 2, 2.5f, -1, NAN};
    for (int i = WPX_INTERPOLATION_LINEAR; i <= WPX_INTERPOLATION_CUBIC; i++)
        assert_samples(row_holding((float[]){1, INFINITY, 3}, 3, WPX_F32C1),
                       (wpx_remap_params){.interpolation = (wpx_interpolation)i,
                                          .border = WPX_BORDER_CONSTANT,
                                          .border_value = {NAN}},
                       xs, COUNT(xs), (float[]){1, INFINITY, 3, NAN, NAN, NAN});
}

TEST(every_pixel_of_awkward_sizes_arrives) {
    static const int sizes[][2] = {{1000, 600}, {33000, 6}};
    for (int i = 0; i < COUNT(sizes); i++) {
        wpx_image src = noise_of(sizes[i][0], sizes[i][1], WPX_U8C3);
        wpx_image remapped = image_of(src.width, src.height, WPX_U8C3);
        wpx_image swirled = image_of(src.width, src.height, WPX_U8C3);
        wpx_image map = half_turn_map(src.width, src.height);
        wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .strength = WPX_GIVEN(0),
                                   .rotation = M_PI, .center_x = WPX_GIVEN((src.width - 1) / 2.0),
                                   .center_y = WPX_GIVEN((src.height - 1) / 2.0)};
        assert_done(wpx_remap(context, &src, &remapped, &map, NULL, NULL));
        assert_done(wpx_swirl(context, &src, &swirled, &params));
        assert_half_turned(&src, &remapped);
        assert_half_turned(&src, &swirled);
    }
}

TEST(a_crop_on_an_odd_byte_is_its_own_image) {
    wpx_image whole = image_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image grey = image_of(WIDTH - 2, HEIGHT - 2, WPX_U8C3);
    wpx_image dst = image_of(grey.width, grey.height, WPX_U8C3);
    wpx_image crop;
    memset(grey.data, 99, grey.pitch * grey.height);
    assert_ok(wpx_image_crop(&whole, &crop, 1, 1, grey.width, grey.height));
    assert_int_equal((uintptr_t)crop.data % 2, 1);
    assert_done(wpx_copy(context, &grey, &crop));
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .rotation = 0.3};
    assert_done(wpx_swirl(context, &crop, &dst, &params));
    assert_same_pixels(&grey, &dst, "a flat crop");
}

TEST(the_default_swirl_is_exponential) {
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image expected = image_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image got = image_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .style = WPX_SWIRL_EXPONENTIAL};
    assert_done(wpx_swirl(context, &src, &expected, &params));
    params.style = WPX_SWIRL_DEFAULT;
    assert_done(wpx_swirl(context, &src, &got, &params));
    assert_same_pixels(&expected, &got, "the default style");
}

TEST(a_swirl_of_no_strength_changes_nothing) {
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_F32C3);
    for (int style = WPX_SWIRL_EXPONENTIAL; style <= WPX_SWIRL_QUADRATIC; style++) {
        wpx_image dst = image_of(WIDTH, HEIGHT, WPX_F32C3);
        wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .style = (wpx_swirl_style)style,
                                   .strength = WPX_GIVEN(0), .center_x = WPX_GIVEN(17.3),
                                   .interpolation = WPX_INTERPOLATION_CUBIC};
        assert_done(wpx_swirl(context, &src, &dst, &params));
        assert_same_pixels(&src, &dst, "strength 0");
    }
}

static wpx_image part_of(const wpx_image *stack, int index) {
    wpx_image part;
    assert_ok(wpx_image_crop(stack, &part, 0, index * HEIGHT, WIDTH, HEIGHT));
    return part;
}

static wpx_image batch_of(const wpx_image *stack, int count) {
    wpx_image batch = part_of(stack, 0);
    batch.batch_count = count;
    batch.batch_stride = stack->pitch * HEIGHT;
    return batch;
}

TEST(a_batch_equals_its_images_one_by_one) {
    wpx_image src = noise_of(WIDTH, 3 * HEIGHT, WPX_U16C3);
    wpx_image dst = image_of(WIDTH, 3 * HEIGHT, WPX_U16C3);
    wpx_image maps = noise_of(WIDTH, 3 * HEIGHT, WPX_F32C2);
    wpx_image alone = image_of(WIDTH, HEIGHT, WPX_U16C3);
    wpx_image sources = batch_of(&src, 3);
    wpx_image results = batch_of(&dst, 3);
    /* No map is a swirl; then one map for all, and one for each. */
    static const int map_counts[] = {0, 1, 3};
    for (int m = 0; m < COUNT(map_counts); m++) {
        wpx_image map = batch_of(&maps, map_counts[m]);
        assert_done(m ? wpx_remap(context, &sources, &results, &map, NULL, NULL)
                      : wpx_swirl(context, &sources, &results, NULL));
        for (int i = 0; i < 3; i++) {
            wpx_image source = part_of(&src, i);
            wpx_image result = part_of(&dst, i);
            map = part_of(&maps, map_counts[m] > 1 ? i : 0);
            assert_done(m ? wpx_remap(context, &source, &alone, &map, NULL, NULL)
                          : wpx_swirl(context, &source, &alone, NULL));
            assert_same_pixels(&alone, &result, "an image of a batch");
        }
    }
    wpx_image two_maps = batch_of(&maps, 2);
    assert_refused(wpx_remap(context, &sources, &results, &two_maps, NULL, NULL),
                   WPX_ERROR_MISMATCH, "map_x's batch_count is 2", "as many");
}

TEST(wrong_images_are_refused) {
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_F32C1);
    wpx_image dst = image_of(WIDTH, HEIGHT, WPX_F32C1);
    wpx_image map = image_of(WIDTH, HEIGHT, WPX_F32C1);
    wpx_image pairs = image_of(WIDTH, HEIGHT, WPX_F32C2);
    wpx_image bytes = image_of(WIDTH, HEIGHT, WPX_U8C1);
    wpx_image small = image_of(WIDTH - 1, HEIGHT, WPX_F32C1);
#define REMAP(from, to, map_x, map_y) wpx_remap(context, from, to, map_x, map_y, NULL)
    assert_refused(REMAP(&src, &src, &map, &map), WPX_ERROR_OVERLAP, "src", "memory of its own");
    assert_refused(REMAP(&src, &dst, &map, &dst), WPX_ERROR_OVERLAP, "map_y", "memory of its own");
    assert_refused(REMAP(&src, &bytes, &map, &map), WPX_ERROR_MISMATCH, "dst is u8x1",
                   "make dst f32x1");
    assert_refused(REMAP(&src, &dst, NULL, &map), WPX_ERROR_ARGUMENT, "map_x is NULL");
    assert_refused(REMAP(&src, &dst, &map, NULL), WPX_ERROR_ARGUMENT, "map_y is NULL", "both");
    assert_refused(REMAP(&src, &dst, &pairs, &map), WPX_ERROR_MISMATCH, "f32x2", "NULL for map_y");
    assert_refused(REMAP(&src, &dst, &bytes, &map), WPX_ERROR_MISMATCH, "map_x is u8x1", "use f32");
    assert_refused(REMAP(&src, &dst, &map, &pairs), WPX_ERROR_MISMATCH, "map_y is f32x2", "f32x1");
    assert_refused(REMAP(&src, &dst, &map, &small), WPX_ERROR_MISMATCH, "map_y is 39x24", "40x24");
    assert_refused(wpx_swirl(context, &src, &src, NULL), WPX_ERROR_OVERLAP, "memory of its own");
    assert_refused(wpx_swirl(context, &src, &small, NULL), WPX_ERROR_MISMATCH, "dst is 39x24");
    assert_refused(wpx_swirl(context, &src, &bytes, NULL), WPX_ERROR_MISMATCH, "dst is u8x1");
    assert_same_pixels(&map, &dst, "the destination of refused calls");
}

TEST(wrong_remap_parameters_are_refused) {
    static const struct {
        wpx_remap_params params;
        const char *problem;
        const char *cure;
    } cases[] = {{{.interpolation = (wpx_interpolation)4}, "interpolation is 4", "or cubic"},
                 {{.border = (wpx_border)6}, "border is 6", "or wrap"},
                 {{.reserved = 1}, "reserved is 1", "leave it 0"},
                 {{.border_value = {0, 256}}, "border_value[1] is 256", "from 0 to 255"},
                 {{.border_value = {NAN}}, "border_value[0] is nan", "whole number"}};
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image dst = image_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image map = image_of(WIDTH, HEIGHT, WPX_F32C2);
    for (int i = 0; i < COUNT(cases); i++) {
        wpx_remap_params params = cases[i].params;
        params.struct_size = sizeof params;
        assert_refused(wpx_remap(context, &src, &dst, &map, NULL, &params), WPX_ERROR_ARGUMENT,
                       "remap: ", cases[i].problem, cases[i].cure);
    }
    assert_refused(wpx_remap(context, &src, &dst, &map, NULL, &(wpx_remap_params){0}),
                   WPX_ERROR_ARGUMENT, "struct_size is 0", "WPX_PARAMS_INIT(remap)");
}

TEST(wrong_swirl_parameters_are_refused) {
    static const struct {
        wpx_swirl_params params;
        const char *problem;
        const char *cure;
    } cases[] = {
        {{.style = (wpx_swirl_style)4}, "style is 4", "or hyperbolic"},
        {{.interpolation = (wpx_interpolation)9}, "interpolation is 9", "or cubic"},
        {{.strength = {NAN, 1}}, "strength is nan", "from -1000000 to 1000000"},
        {{.strength = {2, 0}}, "strength has the value 2", "WPX_GIVEN(2)"},
        {{.radius = {0, 1}}, "radius is 0", "above 0"},
        {{.radius = {INFINITY, 1}}, "radius is inf", "finite"},
        {{.rotation = INFINITY}, "rotation is inf", "finite"},
        {{.center_x = {1e10, 1}}, "center's x is 1e+10", "to 1000000000"},
        {{.center_y = {NAN, 1}}, "center's y is nan", "to 1000000000"},
        {{.border_value = {5}}, "border_value[0] is 5", "set border to constant"},
        {{.factor = {0.5, 1}}, "factor is 0.5, which the exponential", "leave it out"},
        {{.style = WPX_SWIRL_QUADRATIC, .radius = {9, 1}}, "radius is 9", "leave it out"},
        {{.style = WPX_SWIRL_QUADRATIC, .rotation = 1}, "rotation is 1", "leave it out"},
        {{.style = WPX_SWIRL_HYPERBOLIC, .strength = {0, 1}}, "strength is 0", "leave it out"},
        {{.style = WPX_SWIRL_HYPERBOLIC, .factor = {-1, 1}}, "factor is -1", "from 0 to"}};
    wpx_image src = noise_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image dst = image_of(WIDTH, HEIGHT, WPX_U8C3);
    for (int i = 0; i < COUNT(cases); i++) {
        wpx_swirl_params params = cases[i].params;
        params.struct_size = sizeof params;
        assert_refused(wpx_swirl(context, &src, &dst, &params), WPX_ERROR_ARGUMENT,
                       "swirl: ", cases[i].problem, cases[i].cure);
    }
}

/* Reserves 6 GB and touches a few pages of it, so it runs only where WARPIX_TEST_HUGE is set. */
TEST(rows_beyond_four_gigabytes) {
    if (!getenv("WARPIX_TEST_HUGE"))
        skip();
    wpx_image packed = noise_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image expected = image_of(WIDTH, HEIGHT, WPX_U8C3);
    wpx_image wide;
    wpx_image src;
    wpx_image dst;
    assert_ok(wpx_image_alloc_pitched(context, &wide, 2 * WIDTH, HEIGHT, (1 << 28) + 1, WPX_U8C3,
                                      WPX_MEMORY_DEFAULT));
    owned[owned_count++] = wide;
    assert_ok(wpx_image_crop(&wide, &src, 0, 0, WIDTH, HEIGHT));
    assert_ok(wpx_image_crop(&wide, &dst, WIDTH, 0, WIDTH, HEIGHT));
    assert_done(wpx_copy(context, &packed, &src));
    assert_done(wpx_swirl(context, &packed, &expected, NULL));
    assert_done(wpx_swirl(context, &src, &dst, NULL));
    assert_same_anywhere(context, &expected, &dst);
}

#define WITH_CONTEXT(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(nearest_rounds_and_ties_go_to_even),
        WITH_CONTEXT(linear_is_the_default_and_is_finer_than_a_32nd),
        WITH_CONTEXT(what_lies_outside_is_0_by_default),
        WITH_CONTEXT(cubic_overshoot_saturates),
        WITH_CONTEXT(a_lone_row_takes_any_pitch),
        WITH_CONTEXT(positions_that_are_no_place_give_the_border_value),
        WITH_CONTEXT(the_furthest_positions_still_follow_the_border),
        WITH_CONTEXT(nan_marks_the_outside_and_spares_whole_positions),
        WITH_CONTEXT(every_pixel_of_awkward_sizes_arrives),
        WITH_CONTEXT(a_crop_on_an_odd_byte_is_its_own_image),
        WITH_CONTEXT(the_default_swirl_is_exponential),
        WITH_CONTEXT(a_swirl_of_no_strength_changes_nothing),
        WITH_CONTEXT(a_batch_equals_its_images_one_by_one),
        WITH_CONTEXT(wrong_images_are_refused),
        WITH_CONTEXT(wrong_remap_parameters_are_refused),
        WITH_CONTEXT(wrong_swirl_parameters_are_refused),
        WITH_CONTEXT(rows_beyond_four_gigabytes)};
    return RUN_SUITE(tests);
}
