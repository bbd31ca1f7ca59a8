/* Every blur kernel gives the reference's bytes. */
#include "support/harness.h"

static wpx_status run_blur(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                           const void *params) {
    return wpx_blur(context, src, dst, params);
}

/* These two follow the limits that docs/operations.md states. */
static const char *expected_arithmetic(const wpx_blur_params *params, wpx_type type) {
    int taps = params->size_x > params->size_y ? params->size_x : params->size_y;
    if (type == WPX_TYPE_F32)
        return "f32";
    if (type == WPX_TYPE_U16)
        return params->precise || (taps > 129 && !params->like) ? "u16_float" : "u16";
    if (params->precise || (taps > 129 && !params->like))
        return "u8_float";
    return taps > 31 && !params->like ? "u8_fine" : "u8";
}

static const char *expected_path(const test_case *test, const char *arithmetic, const char *cap) {
    const wpx_blur_params *params = test->params;
    int halo = (params->size_x - 1) * wpx_format_channels(test->src[0].format);
    bool floats = strstr(arithmetic, "float") || strcmp(arithmetic, "f32") == 0;
    if (strncmp(cap, "cuda_", 5) != 0)
        return cap;
    if (strcmp(cap, "cuda_tensor") == 0 && !floats && halo <= 512 && params->size_y <= 129)
        return cap;
    if ((floats || strcmp(arithmetic, "u8") == 0) && params->size_x <= 63 && params->size_y <= 63)
        return "cuda_fused";
    return "cuda";
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    const char *arithmetic =
        expected_arithmetic(test->params, wpx_format_type(test->src[0].format));
    snprintf(name, capacity, "blur_%s_%s", arithmetic, expected_path(test, arithmetic, cap));
}

/* A long kernel stays wide, or its zero taps would be dropped and a faster path taken. */
static double random_sigma(int size) {
    if (size > 31)
        return size * random_between(50, 200) / 100.0;
    return random_bits() % 5 ? size * random_between(2, 50) / 100.0 : 0;
}

static wpx_blur_params random_params(wpx_format format, int size_x, int size_y) {
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size_x = size_x, .size_y = size_y};
    params.sigma_x = random_sigma(size_x);
    params.sigma_y = random_sigma(size_y);
    params.border = random_border(format, params.border_value);
    params.precise = random_bits() % 5 == 0;
    params.like = !params.precise && random_bits() % 3 == 0 ? WPX_LIKE_OPENCV : WPX_LIKE_DEFAULT;
    /* Fine taps do not fit some Gaussians that are hardly wider than a pixel. */
    if (size_y > 31 && params.sigma_x > 0 && params.sigma_x < 1)
        params.sigma_x = 1;
    return params;
}

static void check_blur(test_case test, wpx_blur_params params) {
    test.params = &params;
    test.run = run_blur;
    test.expected_kernel = expected_kernel;
    test.has_avx512 = true;
    snprintf(test.label, sizeof test.label,
             "size %dx%d, sigma %g and %g, border %d, precise %d, like %d", params.size_x,
             params.size_y, params.sigma_x, params.sigma_y, params.border, params.precise,
             params.like);
    check_case(&test);
}

static void check_placed(int width, int height, wpx_format format, wpx_blur_params params) {
    test_case test = one_to_one(width, height, format);
    test.src[0].content = random_content();
    place_randomly(&test);
    check_blur(test, params);
}

static int random_size(int most) {
    return 2 * random_between(0, most / 2) + 1;
}

static void check_random(int most_width, int most_height, wpx_format format, int most_size) {
    int width = random_between(1, most_width);
    int height = random_between(1, most_height);
    int size_x = random_size(most_size);
    check_placed(width, height, format, random_params(format, size_x, random_size(most_size)));
}

TEST(random_images) {
    for (int i = 0; i < repeats(400); i++)
        check_random(300, 150, random_format(), 31);
}

TEST(tiny_images_under_larger_kernels) {
    for (int i = 0; i < repeats(600); i++)
        check_random(i % 2 ? 3 : 40, i % 3 ? 3 : 20, random_format(), 71);
}

TEST(one_pixel) {
    for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_F32; type++)
        for (int channels = 1; channels <= 4; channels++)
            check_random(1, 1, wpx_format_make(type, channels), 9);
}

/* Vectors, unrolled steps, chunks, windows, tiles and slices all end at one of these. */
TEST(widths_around_each_edge) {
    static const int edges[] = {4, 8, 16, 32, 64, 96, 128, 240, 256, 512, 768, 1024, 2048};
    for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_F32; type++)
        for (int channels = 1; channels <= 4; channels++)
            for (int i = 0; i < repeats(3 * COUNT(edges)); i++) {
                wpx_format format = wpx_format_make(type, channels);
                int width = edges[i / 3] / channels + i % 3 - 1;
                check_placed(width > 0 ? width : 1, 5, format,
                             random_params(format, random_size(31), 3));
            }
}

TEST(heights_around_each_edge) {
    static const int edges[] = {8, 16, 32, 48, 64, 96, 128};
    for (int i = 0; i < repeats(9 * COUNT(edges)); i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i % 3), random_between(1, 4));
        check_placed(37, edges[i / 9] + i / 3 % 3 - 1, format,
                     random_params(format, 3, random_size(31)));
    }
}

/* Reaches every shape of the tensor kernel, and each side of every limit between kernels. */
TEST(sizes_around_each_limit) {
    static const int across[] = {1,  9,  11, 13, 17,  19,  21,  23,  25,  27,  31,
                                 33, 35, 41, 43, 45,  49,  51,  61,  63,  65,  67,
                                 85, 87, 97, 99, 127, 129, 131, 171, 173, 257, 259};
    static const int down[] = {1, 17, 19, 33, 35, 49, 51, 63, 65, 67, 97, 99, 129, 131};
    /* The limits are the GPU's, so the CPU takes a sample. */
    int step = suite_device() == WPX_DEVICE_CUDA ? 1 : 10 / repeats(10) * 2 + 1;
    for (int i = 0; i < 4 * COUNT(across) * COUNT(down); i += step) {
        wpx_format format = wpx_format_make(WPX_TYPE_U8, i % 4 + 1);
        wpx_blur_params params =
            random_params(format, across[i / 4 % COUNT(across)], down[i / 4 / COUNT(across)]);
        params.precise = 0;
        check_placed(300 / wpx_format_channels(format), 19, format, params);
    }
    for (int i = 0; i < repeats(8 * COUNT(across)); i++) {
        wpx_format format = wpx_format_make(i % 2 ? WPX_TYPE_U16 : WPX_TYPE_F32, i / 2 % 4 + 1);
        check_placed(
            90, 20, format,
            random_params(format, across[i / 8], down[random_between(0, COUNT(down) - 1)]));
    }
}

/* Wide enough for strips that meet no side, at each length of halo. */
TEST(long_kernels_on_wide_images) {
    static const int sizes[] = {15, 31, 63, 127};
    if (suite_device() != WPX_DEVICE_CUDA)
        skip();
    for (int i = 0; i < repeats(12 * COUNT(sizes)); i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i % 3), i / 3 % 4 + 1);
        wpx_blur_params params = random_params(format, sizes[i / 12], sizes[i / 12]);
        params.precise = 0;
        check_placed(random_between(1100, 1400) / wpx_format_channels(format), 18, format, params);
    }
}

TEST(the_longest_kernels) {
    for (int i = 0; i < repeats(18); i++) {
        wpx_format format = random_format();
        int other = i % 3 == 2 ? 301 : 3;
        check_placed(i % 2 ? 70 : 9, 35, format,
                     i % 2 ? random_params(format, other, WPX_MAX_TAPS)
                           : random_params(format, WPX_MAX_TAPS, other));
    }
}

/* The centre tap passes 127 and reaches 256, or 65536, on images that make every sum its largest.
 */
TEST(small_sigmas_on_extreme_values) {
    static const double sigmas[] = {1e-300, 0.1, 0.2, 0.25, 0.283, 0.29, 0.35, 0.5, 0.8, 0.85};
    for (int i = 0; i < repeats(4 * COUNT(sigmas) * COUNT(sigmas)); i++) {
        test_case test = one_to_one(70, 9, i % 2 ? WPX_U8C3 : WPX_U16C3);
        test.src[0].content = i / 2 % 2 ? CONTENT_EXTREMES : CONTENT_GREATEST;
        check_blur(test, (wpx_blur_params){WPX_PARAMS_INIT(blur), .size_x = 5, .size_y = 5,
                                           .sigma_x = sigmas[i / 4 % COUNT(sigmas)],
                                           .sigma_y = sigmas[i / 4 / COUNT(sigmas)]});
    }
}

TEST(every_alignment) {
    for (int i = 0; i < repeats(16 * 16); i++) {
        test_case test = one_to_one(190, 18, WPX_U8C3);
        test.src[0].place = (placement){i % 16, i / 16, 0};
        test.dst[0].place = (placement){i / 16, (i * 7) % 16, 0};
        check_blur(test, random_params(WPX_U8C3, 7, 5));
    }
}

TEST(very_wide_and_very_tall) {
    for (int i = 0; i < repeats(3); i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i), 3 - i);
        check_placed(33000, 5, format, random_params(format, 13, 5));
        test_case tall = one_to_one(2, 70000, format);
        check_blur(tall, random_params(format, 3, 5));
    }
}

/* Wide enough for the CPU to work in strips, whichever axis it takes first. */
TEST(strips_under_every_border) {
    static const wpx_format formats[] = {WPX_U8C3, WPX_U8C4, WPX_U16C3, WPX_F32C3};
    for (int i = 0; i < 5 * COUNT(formats); i += repeats(10) < 10 ? 3 : 1) {
        wpx_format format = formats[i / 5];
        wpx_blur_params params = random_params(format, 7, format == WPX_U8C4 ? 35 : 33);
        params.border = (wpx_border)(WPX_BORDER_CONSTANT + i % 5);
        params.sigma_x = params.sigma_y = 50;
        params.precise = 0;
        memset(params.border_value, 0, sizeof params.border_value);
        check_placed(random_between(3000, 4000), 3, format, params);
    }
}

/* Only these give a GPU its tallest tiles, and the two-pass kernels more than one band. */
TEST(large_frames) {
    static const int sizes[] = {5, 19, 41, 101};
    if (repeats(10) < 10)
        skip();
    bool gpu = suite_device() == WPX_DEVICE_CUDA;
    for (int i = 0; i < (gpu ? 2 * COUNT(sizes) : 1); i++) {
        test_case test = one_to_one(3840 - i % 2, 1003, WPX_U8C3);
        wpx_blur_params params = random_params(WPX_U8C3, sizes[i / 2], sizes[i / 2]);
        params.precise = 0;
        check_blur(test, params);
    }
    for (int i = 0; gpu && i < COUNT(sizes); i++) {
        wpx_format format = wpx_format_make(WPX_TYPE_U16, 4 - i);
        wpx_blur_params params = random_params(format, sizes[i], sizes[i]);
        params.precise = 0;
        check_placed(1500, 900, format, params);
    }
    check_placed(1920, gpu ? 1200 : 100, WPX_F32C4, random_params(WPX_F32C4, 9, 9));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_images),
                                       CASE(tiny_images_under_larger_kernels),
                                       CASE(one_pixel),
                                       CASE(widths_around_each_edge),
                                       CASE(heights_around_each_edge),
                                       CASE(sizes_around_each_limit),
                                       CASE(long_kernels_on_wide_images),
                                       CASE(the_longest_kernels),
                                       CASE(small_sigmas_on_extreme_values),
                                       CASE(every_alignment),
                                       CASE(very_wide_and_very_tall),
                                       CASE(strips_under_every_border),
                                       CASE(large_frames)};
    return RUN_SUITE(tests);
}
