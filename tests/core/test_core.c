/* Views, formats and contexts: the parts that need no GPU. */
#include <fenv.h>
#include <fpu_control.h>
#include <link.h>

#include "support/harness.h"

TEST(formats) {
    assert_int_equal(wpx_format_make(WPX_TYPE_U16, 3), WPX_U16C3);
    assert_int_equal(wpx_format_make(WPX_TYPE_U16, 5), 0);
    assert_int_equal(wpx_format_type(WPX_F32C2), WPX_TYPE_F32);
    assert_int_equal(wpx_format_channels(WPX_U8C4), 4);
    assert_int_equal(wpx_format_pixel_bytes(WPX_F32C3), 12);
    assert_int_equal(wpx_format_pixel_bytes((wpx_format)-1), 0);
    assert_string_equal(wpx_format_name(WPX_U16C2), "u16x2");
    assert_string_equal(wpx_format_name((wpx_format)3), "unknown");
    assert_string_equal(wpx_status_name(WPX_ERROR_OVERLAP), "WPX_ERROR_OVERLAP");
}

TEST(wrapping) {
    uint8_t pixels[2 * 16 + 12];
    wpx_image image;
    assert_ok(wpx_image_wrap(&image, pixels, sizeof pixels, 4, 3, 16, WPX_U8C3, WPX_MEMORY_AUTO));
    assert_int_equal(image.memory, WPX_MEMORY_HOST);
    assert_ok(wpx_image_free(&image));

    assert_refused(wpx_image_wrap(&image, pixels, 43, 4, 3, 16, WPX_U8C3, WPX_MEMORY_HOST),
                   WPX_ERROR_BOUNDS, "needs 44 bytes", "is 43");
    assert_null(image.data);
    assert_refused(wpx_image_wrap(&image, pixels, 44, 4, 3, 16, WPX_U8C3, WPX_MEMORY_DEVICE),
                   WPX_ERROR_LOCATION, "said to be device memory", "pageable");
    assert_refused(wpx_image_wrap(&image, pixels, 44, (INT64_C(1) << 32) + 4, 3, 16, WPX_U8C3,
                                  WPX_MEMORY_HOST),
                   WPX_ERROR_ARGUMENT, "width is 4294967300");
    assert_refused(wpx_image_wrap(NULL, pixels, 44, 4, 3, 16, WPX_U8C3, WPX_MEMORY_HOST),
                   WPX_ERROR_ARGUMENT, "image is NULL");
}

TEST(allocating) {
    wpx_image image = make_image(NULL, 5, 7, WPX_U16C3, WPX_MEMORY_DEFAULT);
    assert_int_equal(image.pitch, 30);
    assert_int_equal(image.bytes, 210);
    assert_ok(wpx_image_free(&image));
    assert_ok(wpx_image_free(&image));
    assert_refused(wpx_image_alloc(NULL, &image, 5, 7, WPX_U8C1, WPX_MEMORY_PINNED),
                   WPX_ERROR_LOCATION, "pinned", "CUDA context");
    assert_refused(wpx_image_alloc(NULL, &image, INT64_MAX, 7, WPX_F32C4, WPX_MEMORY_HOST),
                   WPX_ERROR_ARGUMENT, "width");
    assert_refused(wpx_image_alloc(NULL, &image, 1 << 30, 1 << 30, WPX_U8C1, WPX_MEMORY_HOST),
                   WPX_ERROR_OUT_OF_MEMORY, "1152921504606846976 bytes");
    assert_refused(wpx_image_alloc_pitched(NULL, &image, 5, 7, 5, WPX_U8C3, WPX_MEMORY_HOST),
                   WPX_ERROR_BOUNDS, "looks like pixels");
}

TEST(cropping) {
    wpx_image image = make_image(NULL, 10, 8, WPX_U16C3, WPX_MEMORY_HOST);
    wpx_image crop;
    assert_ok(wpx_image_crop(&image, &crop, 3, 2, 7, 6));
    assert_ptr_equal(crop.data, (uint8_t *)image.data + 2 * 60 + 3 * 6);
    assert_int_equal(crop.bytes, 480 - 138);
    assert_int_equal(crop.pitch, 60);
    assert_null(crop.allocation);
    assert_refused(wpx_image_crop(&image, &crop, 4, 2, 7, 6), WPX_ERROR_BOUNDS, "x 4", "10x8");
    assert_null(crop.data);
    assert_refused(wpx_image_crop(&image, &crop, 0, -1, 1, 1), WPX_ERROR_BOUNDS, "y -1");
    assert_refused(wpx_image_crop(&image, &crop, INT64_MAX, 0, 1, 1), WPX_ERROR_BOUNDS, "leaves");
    assert_refused(wpx_image_crop(&image, &crop, 0, 0, 0, 1), WPX_ERROR_ARGUMENT, "width is 0");
    assert_ok(wpx_image_crop(&image, &image, 1, 1, 2, 2));
    assert_ok(wpx_image_free(&image));
}

/* Marks the bytes of one random view, and sees whether another lands on a mark. */
TEST(overlap_is_exact) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 1);
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = 3};
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
        uint8_t buffer[400] = {0};
        wpx_image views[2];
        int width = random_between(1, 5);
        int height = random_between(1, 4);
        int count = random_between(1, 2);
        bool shared = false;
        for (int v = 0; v < 2; v++) {
            int pitch = width + random_between(0, 20);
            assert_ok(wpx_image_wrap(&views[v], buffer + random_between(0, 30), 300, width, height,
                                     pitch, WPX_U8C1, WPX_MEMORY_HOST));
            views[v].batch_count = count;
            views[v].batch_stride = pitch * height + random_between(0, 9);
            for (int at = 0; at < count * height * width; at++) {
                uint8_t *byte = (uint8_t *)views[v].data + at % width +
                                at / width % height * pitch +
                                at / width / height * views[v].batch_stride;
                shared |= (*byte)++;
            }
        }
        assert_int_equal(wpx_blur(context, &views[0], &views[1], &params),
                         shared ? WPX_ERROR_OVERLAP : WPX_OK);
        refused += shared;
    }
    assert_in_range(refused, 200, 1800);
    wpx_context_destroy(context);
}

#define CREATE(...)                                                                                \
    wpx_context_create(&context, &(wpx_context_params){WPX_PARAMS_INIT(context), __VA_ARGS__})

TEST(context_parameters) {
    wpx_context *context;
    assert_refused(CREATE(.threads = -1), WPX_ERROR_ARGUMENT, "threads is -1");
    assert_null(context);
    assert_refused(CREATE(.device = (wpx_device)7), WPX_ERROR_ARGUMENT, "device is 7");
    assert_refused(CREATE(.stream = &context), WPX_ERROR_ARGUMENT, "WPX_DEVICE_CUDA");
    assert_refused(CREATE(.device = WPX_DEVICE_CUDA, .gpu = -1), WPX_ERROR_ARGUMENT, "gpu is -1");
    assert_ok(wpx_context_create(&context, NULL));
    assert_refused(wpx_context_set_stream(context, NULL), WPX_ERROR_ARGUMENT, "no streams");
    assert_string_equal(wpx_context_last_kernel(context), "");
    wpx_context_destroy(context);
}

TEST(path_cap) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, "cuda_fused,reference", 2);
    assert_string_equal(wpx_context_description(context), "CPU, reference, 2 threads");
    wpx_context_destroy(context);
    setenv("WARPIX_MAX_PATH", "avx%s", 1);
    wpx_status status = wpx_context_create(&context, NULL);
    unsetenv("WARPIX_MAX_PATH");
    assert_refused(status, WPX_ERROR_ARGUMENT, "\"avx%s\"", "avx2");
}

TEST(callers_rounding_mode_changes_nothing) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 1);
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .sigma = 2};
    wpx_image images[3];
    for (int i = 0; i < 3; i++)
        images[i] = make_image(NULL, 50, 20, WPX_F32C1, WPX_MEMORY_HOST);
    fill_image(&images[0], CONTENT_NOISE);
    assert_ok(wpx_blur(context, &images[0], &images[1], &params));
    fesetround(FE_UPWARD);
    assert_ok(wpx_blur(context, &images[0], &images[2], &params));
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_same_pixels(&images[1], &images[2], "rounding upwards");
    for (int i = 0; i < 3; i++)
        wpx_image_free(&images[i]);
    wpx_context_destroy(context);
}

/* A Fourier transform's roots are made in long doubles, which a program on x86 can shorten. */
TEST(callers_precision_changes_nothing) {
#ifdef __x86_64__
    static double weights[21 * 21];
    for (int i = 0; i < COUNT(weights); i++)
        weights[i] = random_between(-100, 300) / 44100.0;
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = 21, .height = 21,
                                  .weights = weights};
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 1);
    wpx_image src = make_image(NULL, 100, 60, WPX_U16C1, WPX_MEMORY_HOST);
    fill_image(&src, CONTENT_NOISE);
    const fpu_control_t modes[] = {(_FPU_DEFAULT & ~_FPU_EXTENDED) | _FPU_SINGLE, _FPU_DEFAULT};
    wpx_image results[2];
    for (int i = 0; i < 2; i++) {
        results[i] = make_image(NULL, 100, 60, WPX_F32C1, WPX_MEMORY_HOST);
        _FPU_SETCW(modes[i]);
        assert_ok(wpx_convolve(context, &src, &results[i], &params));
    }
    assert_same_pixels(&results[0], &results[1], "single precision");
    wpx_image_free(&results[0]);
    wpx_image_free(&results[1]);
    wpx_image_free(&src);
    wpx_context_destroy(context);
#else
    skip();
#endif
}

static int is_driver(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size;
    (void)unused;
    return strstr(library->dlpi_name, "libcuda.so") != NULL;
}

/* Runs after the others, so it speaks for all that they did. */
TEST(cpu_work_never_loads_cuda) {
    assert_false(dl_iterate_phdr(is_driver, NULL));
}

TEST(no_gpu_is_explained) {
    wpx_context *context;
    int32_t count = -1;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_refused(CREATE(.device = WPX_DEVICE_CUDA), WPX_ERROR_UNAVAILABLE, "use the CPU");
    assert_refused(wpx_gpu_count(&count), WPX_ERROR_UNAVAILABLE, "use the CPU");
    assert_int_equal(count, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(formats),
                                       CASE(wrapping),
                                       CASE(allocating),
                                       CASE(cropping),
                                       CASE(overlap_is_exact),
                                       CASE(context_parameters),
                                       CASE(path_cap),
                                       CASE(callers_rounding_mode_changes_nothing),
                                       CASE(callers_precision_changes_nothing),
                                       CASE(cpu_work_never_loads_cuda),
                                       CASE(no_gpu_is_explained)};
    return RUN_SUITE(tests);
}
