/* Every convolution kernel gives the reference's bytes. */
#include <math.h>

#include "pixel/sample.h"
#include "support/harness.h"

/* The kinds that docs/operations.md promises, for the weights that a test makes. */
typedef enum weight_kind {
    WEIGHTS_16_BIT,
    WEIGHTS_WIDE,
    WEIGHTS_FLOAT,
    WEIGHTS_DOUBLE
} weight_kind;

typedef struct convolution {
    wpx_convolve_params params;
    weight_kind first_accurate;
} convolution;

static double weights[WPX_MAX_KERNEL_SIZE * WPX_MAX_KERNEL_SIZE];

static wpx_status run_convolve(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                               const void *params) {
    return wpx_convolve(context, src, dst, params);
}

static bool fits_tensor(const wpx_convolve_params *params, int channels) {
    int anchor = params->anchor_x.given == 1 ? (int)params->anchor_x.value : params->width / 2;
    return params->width <= 31 && params->height <= 31 && anchor * channels <= 64 &&
           (params->width - 1 - anchor) * channels <= 64;
}

static bool is_large(const wpx_convolve_params *params) {
    return params->width >= 8 && params->width * params->height >= 400;
}

static int count_nonzero(const wpx_convolve_params *params) {
    int count = 0;
    for (int i = 0; params->weights && i < params->width * params->height; i++)
        count += params->weights[i] != 0;
    return count;
}

static const char *gpu_path(const wpx_convolve_params *params, weight_kind kind, int channels,
                            const char *cap) {
    if (kind == WEIGHTS_FLOAT)
        return strcmp(cap, "cuda") != 0 && params->width <= 31 && params->height <= 17
                   ? "cuda_fused"
                   : "cuda";
    return strcmp(cap, "cuda_tensor") == 0 && (is_large(params) || fits_tensor(params, channels))
               ? cap
               : "cuda";
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    static const char *const types[] = {"", "u8", "u16", "f32"};
    const convolution *filter = test->params;
    const wpx_convolve_params *params = &filter->params;
    wpx_type type = wpx_format_type(test->src[0].format);
    int channels = wpx_format_channels(test->src[0].format);
    bool bytes = wpx_format_type(test->dst[0].format) == WPX_TYPE_U8;
    bool gpu = strncmp(cap, "cuda", 4) == 0;
    if (filter->first_accurate == WEIGHTS_DOUBLE) {
        snprintf(name, capacity, "convolve_%s_double_%s", types[type], gpu ? "cuda" : cap);
        return;
    }
    if (params->weights_x && !(bytes && params->width * params->height <= 81)) {
        bool fused = strcmp(cap, "cuda") != 0 && params->width <= 64 && params->height <= 64;
        snprintf(name, capacity, "convolve_separable_%s_%s", types[type],
                 !gpu    ? cap
                 : fused ? "cuda_fused"
                         : "cuda");
        return;
    }
    weight_kind kind = filter->first_accurate;
    if (kind == WEIGHTS_16_BIT && !bytes)
        kind = WEIGHTS_WIDE;
    if (kind == WEIGHTS_WIDE && (type == WPX_TYPE_F32 || !is_large(params)))
        kind = WEIGHTS_FLOAT;
    const char *suffix = kind == WEIGHTS_WIDE                           ? "_wide"
                         : kind == WEIGHTS_FLOAT && type == WPX_TYPE_U8 ? "_float"
                                                                        : "";
    bool fourier =
        !gpu && strcmp(cap, "reference") != 0 &&
        (kind == WEIGHTS_WIDE || (kind == WEIGHTS_16_BIT && count_nonzero(params) >= 320));
    snprintf(name, capacity, "convolve_%s%s%s_%s", types[type], suffix, fourier ? "_fourier" : "",
             gpu ? gpu_path(params, kind, channels, cap) : cap);
}

/* Signed, some zero, and with magnitudes that sum to about `gain`. */
static const double *random_weights(double *to, int count, double gain) {
    for (int i = 0; i < count; i++)
        to[i] = random_bits() % 8 ? gain * random_between(-700, 2000) / 800 / count : 0;
    return to;
}

static convolution random_filter(wpx_format format, int width, int height, bool separable) {
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = width, .height = height};
    if (separable) {
        params.weights_x = random_weights(weights, width, 1.3);
        params.weights_y = random_weights(weights + width, height, 1.3);
    } else {
        params.weights = random_weights(weights, width * height, 1.5);
    }
    if (random_bits() % 3 == 0) {
        params.anchor_x = WPX_GIVEN(random_between(0, width - 1));
        params.anchor_y = WPX_GIVEN(random_between(0, height - 1));
    }
    params.bias = random_bits() % 2 ? random_between(-500, 500) / 7.0 : 0;
    params.border = random_border(format, params.border_value);
    return (convolution){params, WEIGHTS_16_BIT};
}

static void check_filter(test_case test, const convolution *filter) {
    const wpx_convolve_params *params = &filter->params;
    test.params = filter;
    test.run = run_convolve;
    test.expected_kernel = expected_kernel;
    test.has_avx512 = filter->first_accurate != WEIGHTS_DOUBLE;
    snprintf(test.label, sizeof test.label, "%s %dx%d, anchor %g and %g, border %d",
             params->weights ? "2-D" : "separable", params->width, params->height,
             params->anchor_x.value, params->anchor_y.value, params->border);
    check_case(&test);
}

static void check_random(int width, int height, wpx_format format, int kernel_width,
                         int kernel_height, bool separable, bool to_float) {
    test_case test = one_to_one(width, height, format);
    if (to_float)
        test.dst[0].format = wpx_format_make(WPX_TYPE_F32, wpx_format_channels(format));
    test.src[0].content = random_content();
    place_randomly(&test);
    convolution filter = random_filter(format, kernel_width, kernel_height, separable);
    check_filter(test, &filter);
}

static void check_any(int most_width, int most_height, int most_size, bool separable) {
    int width = random_between(1, most_width);
    int height = random_between(1, most_height);
    int kernel_width = random_between(1, most_size);
    int kernel_height = random_between(1, most_size);
    bool to_float = random_bits() % 4 == 0;
    check_random(width, height, random_format(), kernel_width, kernel_height, separable, to_float);
}

TEST(random_kernels) {
    for (int i = 0; i < repeats(250); i++)
        check_any(200, 70, 8, false);
}

TEST(tiny_images_under_larger_kernels) {
    for (int i = 0; i < repeats(300); i++)
        check_any(i % 2 ? 3 : 24, i % 3 ? 3 : 12, 34, i % 5 == 0);
}

TEST(separable_kernels) {
    for (int i = 0; i < repeats(150); i++)
        check_any(150, 50, i % 3 ? 12 : 70, true);
    for (int i = 0; i < repeats(6); i++)
        check_random(40, 9, random_format(), i % 2 ? 4095 : 2, i % 2 ? 3 : 4094, true, i % 3 == 0);
}

/* Reaches each shape of the tensor kernel, and each side of its limits. */
TEST(bytes_at_every_size) {
    static const int sizes[] = {1, 2, 3, 5, 7, 9, 16, 17, 18, 31, 32};
    int count = 4 * COUNT(sizes) * COUNT(sizes);
    for (int i = 0; i < count; i += repeats(count) < count ? 9 : 1) {
        int across = sizes[i / 4 % COUNT(sizes)];
        int down = sizes[i / 4 / COUNT(sizes)];
        check_random(270 / (i % 4 + 1), across * down > 200 ? 3 : 19,
                     wpx_format_make(WPX_TYPE_U8, i % 4 + 1), across, down, false, false);
    }
}

/* Reaches each shape of the fused kernel, and each side of its limits. */
TEST(float_weights_at_every_size) {
    static const int across[] = {1, 4, 13, 31, 32};
    static const int down[] = {1, 2, 5, 6, 9, 10, 13, 14, 17, 18};
    for (int i = 0; i < repeats(COUNT(across) * COUNT(down)); i++) {
        wpx_format format = random_format();
        check_random(530 / wpx_format_channels(format), 10, format, across[i % COUNT(across)],
                     down[i / COUNT(across)], false, wpx_format_type(format) != WPX_TYPE_U16);
    }
}

TEST(sizes_around_each_edge) {
    static const int edges[] = {8, 16, 32, 64, 128, 256, 512, 768};
    for (int i = 0; i < repeats(9 * COUNT(edges)); i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i % 3), 1);
        int size = edges[i / 9] + i / 3 % 3 - 1;
        check_random(size, 4, format, 3, 3, false, false);
        check_random(20, size / 8 + i / 3 % 3 + 1, format, 5, 5, false, false);
    }
}

TEST(the_largest_kernel) {
    for (int i = 0; i < repeats(3); i++) {
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i), 3 - i);
        test_case test = one_to_one(11, 5, format);
        convolution filter = random_filter(format, 255, 255, false);
        /* Rounding so many weights to 16 bits, at this gain, could add up to half a level. */
        random_weights(weights, COUNT(weights), 5);
        filter.first_accurate = WEIGHTS_WIDE;
        check_filter(test, &filter);
    }
    check_random(11, 5, WPX_U8C3, 101, 101, false, false);
    /* Wide enough for the SIMD ring to go in strips. */
    check_random(repeats(1100), 3, WPX_F32C4, 2, 255, false, false);
}

/* Each side of the limits on a large kernel, and of the tensor kernel's windows and chunks. */
TEST(large_kernels_at_every_size) {
    static const int sizes[][2] = {{19, 21}, {20, 20}, {7, 60},  {8, 50}, {33, 31}, {34, 32},
                                   {13, 33}, {65, 7},  {66, 10}, {9, 65}, {255, 2}, {8, 255}};
    for (int i = 0; i < repeats(4 * COUNT(sizes)); i++) {
        const int *size = sizes[i / 4];
        wpx_format format =
            wpx_format_make(i % 2 ? WPX_TYPE_U16 : WPX_TYPE_U8, random_between(1, 4));
        bool tall = random_bits() % 2;
        check_random(random_between(1, tall ? 12 : 300), random_between(1, tall ? 300 : 12), format,
                     size[0], size[1], false, i / 2 % 2);
    }
}

TEST(large_kernels_over_many_tiles) {
    for (int i = 0; i < repeats(4); i++)
        check_random(random_between(260, 420), random_between(200, 330),
                     wpx_format_make(i % 2 ? WPX_TYPE_U8 : WPX_TYPE_U16, i % 2 + 1), 20, 21, false,
                     i / 2);
}

/* The weights cancel in pairs, so every sum of a flat image is the bias. That lies midway between
 * two floats that round to different integers, where the least error would change the result. */
TEST(large_kernels_on_ties) {
    for (int i = 0; i < repeats(8); i++) {
        test_case test = one_to_one(70, i % 2 ? 30 : 150, wpx_format_make(WPX_TYPE_U16, i % 4 + 1));
        test.src[0].content = CONTENT_GREATEST;
        random_weights(weights, 200, 1);
        for (int k = 0; k < 200; k++)
            weights[200 + k] = -weights[k];
        float half = (float)(2 * i) + 0.5f;
        convolution filter = {{WPX_PARAMS_INIT(convolve), .width = 20, .height = 20,
                               .weights = weights,
                               .bias = (half + (double)nextafterf(half, INFINITY)) / 2},
                              WEIGHTS_WIDE};
        check_filter(test, &filter);
    }
}

/* The larger the centre, the coarser the scale that is left for the rest. */
TEST(large_kernels_with_a_peak) {
    static const struct {
        double centre;
        wpx_format format;
        weight_kind kind;
    } peaks[] = {{1.5, WPX_U16C1, WEIGHTS_WIDE},  {-30, WPX_U8C2, WEIGHTS_WIDE},
                 {1.5, WPX_U8C1, WEIGHTS_WIDE},   {100, WPX_U16C1, WEIGHTS_DOUBLE},
                 {1e6, WPX_U8C1, WEIGHTS_DOUBLE}, {1e30, WPX_U8C1, WEIGHTS_DOUBLE}};
    for (int i = 0; i < 2 * COUNT(peaks); i++) {
        test_case test = one_to_one(40, 30, peaks[i / 2].format);
        test.src[0].content = i % 2 ? CONTENT_EXTREMES : CONTENT_NOISE;
        convolution filter = random_filter(peaks[i / 2].format, 25, 25, false);
        random_weights(weights, 25 * 25, 0.5 - fmin(peaks[i / 2].centre, 2));
        weights[25 * 25 / 2] = peaks[i / 2].centre;
        filter.first_accurate = peaks[i / 2].kind;
        check_filter(test, &filter);
    }
}

static void fill_nearly_flat(const wpx_image *image, const test_case *test) {
    (void)test;
    wpx_type type = wpx_format_type(image->format);
    for (int y = 0; y < image->height; y++)
        for (int i = 0; i < image->width * wpx_format_channels(image->format); i++)
            wpx_store_sample((uint8_t *)image->data + y * image->pitch, i, type,
                             wpx_white(type) - 55 + (float)(random_bits() % 50 == 0));
}

/* Weights that sum to 1, but only after large ones have cancelled. */
static void cancel_weights(double *list, int count) {
    double sum = 0;
    for (int i = 1; i < count; i++)
        sum += list[i] = random_between(-3000, 3000) / 777.0 + (i == 1 ? 1e5 / 3 : 0);
    list[0] = 1 - sum;
}

/* Each side of the limit on launch arguments, and wide enough for strips. */
TEST(high_gains) {
    static const int sizes[][2] = {{2, 2}, {3, 3}, {7, 2}, {2, 19}, {31, 31}, {32, 31}, {255, 3}};
    for (int i = 0; i < repeats(8 * COUNT(sizes)); i++) {
        int width = sizes[i / 8][0];
        int height = sizes[i / 8][1];
        wpx_format format =
            wpx_format_make(i % 2 ? WPX_TYPE_U16 : WPX_TYPE_U8, random_between(1, 4));
        bool wide = i % 8 >= 4 && width * height < 400;
        test_case test =
            one_to_one(random_between(1, 150) + 1500 * wide, random_between(1, 20), format);
        test.src[0].fill = fill_nearly_flat;
        place_randomly(&test);
        convolution filter = random_filter(format, width, height, i / 2 % 2);
        cancel_weights(weights, filter.params.weights ? width * height : width);
        if (filter.params.weights_y)
            cancel_weights(weights + width, height);
        filter.first_accurate = WEIGHTS_DOUBLE;
        check_filter(test, &filter);
    }
}

/* Wide enough for the CPU to work in strips, with anchors and borders of any kind. */
TEST(strips) {
    for (int i = 0; i < repeats(30); i++) {
        bool separable = i % 3 != 0;
        wpx_format format = wpx_format_make((wpx_type)(WPX_TYPE_U8 + i / 3 % 3), 3 + i % 2);
        check_random(random_between(3000, 4000), 3, format, separable ? 6 : 2, 30, separable,
                     i % 5 == 0);
    }
}

TEST(weights_at_the_limits_of_fixed_point) {
    static const double extremes[][3] = {
        {63.998, -63.998, 1}, {1e-9, 0, 0}, {0, 0, 0}, {64, -64, 1}, {1e30, -1e30, 1}};
    for (int i = 0; i < 2 * COUNT(extremes); i++) {
        test_case test = one_to_one(100, 20, WPX_U8C3);
        test.src[0].content = i % 2 ? CONTENT_EXTREMES : CONTENT_NOISE;
        convolution filter = {
            {WPX_PARAMS_INIT(convolve), .width = 3, .height = 1, .weights = extremes[i / 2]},
            i / 2 < 3   ? WEIGHTS_16_BIT
            : i / 2 < 4 ? WEIGHTS_FLOAT
                        : WEIGHTS_DOUBLE};
        check_filter(test, &filter);
    }
}

/* 1000x600 is no multiple of any block; the larger frames give a GPU long segments. */
TEST(whole_frames) {
    static const int sizes[] = {3, 5, 9, 18};
    if (repeats(10) < 10)
        skip();
    check_random(1000, 600, WPX_U8C3, 3, 3, false, false);
    check_random(33000, 3, WPX_U8C3, 5, 3, false, false);
    for (int i = 0; suite_device() == WPX_DEVICE_CUDA && i < COUNT(sizes); i++)
        check_random(1999, 1500, WPX_U8C3, i < 2 ? sizes[i] : 3, sizes[i], false, false);
    for (int i = 0; suite_device() == WPX_DEVICE_CUDA && i < 3; i++)
        check_random(1999, 1500, i % 2 ? WPX_U16C1 : WPX_F32C1, 3, sizes[i], false, false);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_kernels),
                                       CASE(tiny_images_under_larger_kernels),
                                       CASE(separable_kernels),
                                       CASE(bytes_at_every_size),
                                       CASE(float_weights_at_every_size),
                                       CASE(sizes_around_each_edge),
                                       CASE(the_largest_kernel),
                                       CASE(large_kernels_at_every_size),
                                       CASE(large_kernels_over_many_tiles),
                                       CASE(large_kernels_on_ties),
                                       CASE(large_kernels_with_a_peak),
                                       CASE(high_gains),
                                       CASE(strips),
                                       CASE(weights_at_the_limits_of_fixed_point),
                                       CASE(whole_frames)};
    return RUN_SUITE(tests);
}
