/* A batch gives the bytes of its images one at a time, whatever lies between them. */
#include "support/harness.h"

typedef wpx_status operation(wpx_context *context, const wpx_image *src, const wpx_image *dst);

static wpx_status blur(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_blur(context, src, dst, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 1.2});
}

static wpx_status wide_blur(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_blur(context, src, dst, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 25});
}

static wpx_status sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_sharpen(context, src, dst,
                       &(wpx_sharpen_params){WPX_PARAMS_INIT(sharpen), .sigma = 1});
}

static wpx_status convolve(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .named = WPX_KERNEL_EMBOSS};
    return wpx_convolve(context, src, dst, &params);
}

static wpx_status swirl(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_swirl(context, src, dst, NULL);
}

static wpx_status convert(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_convert(context, src, dst,
                       &(wpx_convert_params){WPX_PARAMS_INIT(convert), .offset = 3});
}

typedef struct batch_shape {
    int width, height, count;
    wpx_format format;
    int padding; /* bytes after each row */
    int gap;     /* and after each image */
} batch_shape;

static int64_t stride_of(batch_shape shape) {
    int64_t pitch = (int64_t)shape.width * wpx_format_pixel_bytes(shape.format) + shape.padding;
    return pitch * shape.height + shape.gap;
}

static wpx_image view_of(const wpx_image *buffer, batch_shape shape, int first, int count) {
    int64_t stride = stride_of(shape);
    wpx_image view;
    assert_ok(wpx_image_wrap(&view, (uint8_t *)buffer->data + first * stride,
                             (uint64_t)(count * stride), shape.width, shape.height,
                             (stride - shape.gap) / shape.height, shape.format, WPX_MEMORY_AUTO));
    view.batch_count = count;
    view.batch_stride = stride;
    return view;
}

/* Each buffer is one row of bytes, so that the gaps are compared too. */
static void check_batch(wpx_context *context, operation *run, batch_shape shape) {
    int bytes = (int)(stride_of(shape) * shape.count);
    wpx_image source = make_image(NULL, bytes, 1, WPX_U8C1, WPX_MEMORY_HOST);
    wpx_image expected = make_image(NULL, bytes, 1, WPX_U8C1, WPX_MEMORY_HOST);
    wpx_image src = make_image(context, bytes, 1, WPX_U8C1, WPX_MEMORY_DEFAULT);
    wpx_image dst = make_image(context, bytes, 1, WPX_U8C1, WPX_MEMORY_DEFAULT);
    fill_image(&source, CONTENT_NOISE);
    /* At any alignment, such bytes make floats that are finite and moderate. */
    for (int i = 0; wpx_format_type(shape.format) == WPX_TYPE_F32 && i < bytes; i++)
        ((uint8_t *)source.data)[i] = 0x38 + ((uint8_t *)source.data)[i] % 16;
    fill_image(&expected, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &source, &src));
    assert_ok(wpx_copy(context, &expected, &dst));

    wpx_context *cpu = make_context(WPX_DEVICE_CPU, NULL, 1);
    for (int i = 0; i < shape.count; i++) {
        wpx_image from = view_of(&source, shape, i, 1);
        wpx_image to = view_of(&expected, shape, i, 1);
        assert_ok(run(cpu, &from, &to));
    }
    wpx_image from = view_of(&src, shape, 0, shape.count);
    wpx_image to = view_of(&dst, shape, 0, shape.count);
    assert_ok(run(context, &from, &to));
    assert_same_anywhere(context, &expected, &dst);

    wpx_context_destroy(cpu);
    wpx_image *images[] = {&source, &expected, &src, &dst};
    for (int i = 0; i < COUNT(images); i++)
        assert_ok(wpx_image_free(images[i]));
}

TEST(any_operation_format_and_spacing) {
    operation *const operations[] = {blur, wide_blur, sharpen, convolve, swirl, convert, wpx_copy};
    static const wpx_format formats[] = {WPX_U8C1, WPX_U8C3, WPX_U16C3, WPX_F32C1, WPX_F32C4};
    static const int spacings[][2] = {{0, 0}, {0, 1}, {0, 4}, {16, 32}, {3, 0}};
    wpx_context *context = make_context(suite_device(), NULL, 0);
    for (int o = 0; o < COUNT(operations); o++)
        for (int f = 0; f < COUNT(formats); f++)
            for (int s = 0; s < COUNT(spacings); s++) {
                int width = suite_device() == WPX_DEVICE_CUDA ? 816 : 16;
                check_batch(context, operations[o],
                            (batch_shape){width, random_between(1, width / 8), random_between(2, 4),
                                          formats[f], spacings[s][0], spacings[s][1]});
            }
    wpx_context_destroy(context);
}

TEST(more_images_than_a_grid_has_rows) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    check_batch(context, convert, (batch_shape){2, 2, 65535 + 3, WPX_U8C1, 1, 1});
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(any_operation_format_and_spacing),
                                       CASE(more_images_than_a_grid_has_rows)};
    return RUN_SUITE(tests);
}
