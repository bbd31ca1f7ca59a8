/* Gamma against the maths library's pow in doubles. */
#include <float.h>
#include <math.h>

#include "support/samples.h"

enum {
    SAMPLES = 1 << 16
};

static const double exponents[] = {0.01, 1 / 2.2, 0.5, 1, 2, 2.2, 7.3, 100};

static wpx_image run_gamma(wpx_context *context, const wpx_image *src, double gamma) {
    wpx_image both;
    wpx_image result;
    assert_ok(wpx_image_alloc_like(context, &both, src, WPX_MEMORY_DEFAULT));
    assert_ok(wpx_image_alloc_like(NULL, &result, src, WPX_MEMORY_HOST));
    assert_ok(wpx_copy(context, src, &both));
    assert_ok(wpx_gamma(context, &both, &both,
                        &(wpx_gamma_params){WPX_PARAMS_INIT(gamma), .gamma = gamma}));
    assert_ok(wpx_copy(context, &both, &result));
    wpx_image_free(&both);
    return result;
}

/* Every sample of up to 16 bits, or floats of every sign and exponent. */
static wpx_image make_samples(wpx_format format) {
    wpx_image image =
        make_image(NULL, SAMPLES / wpx_format_channels(format), 1, format, WPX_MEMORY_HOST);
    size_t size = (size_t)sample_bytes(&image);
    for (uint32_t i = 0; i < SAMPLES; i++)
        memcpy((uint8_t *)image.data + i * size,
               &(uint32_t){size == 4 ? i << 16 | (i % 2 ? random_bits() >> 16 : 0) : i}, size);
    return image;
}

typedef struct accuracy {
    wpx_format format;
    double white;
    double largest;
    double absolute;
    double relative;
} accuracy;

static void check_result(const accuracy *type, double sample, double gamma, double got) {
    double exact = copysign(type->white * pow(fabs(sample) / type->white, (float)gamma), sample);
    bool is_close = fabs(got - exact) <= type->absolute + type->relative * fabs(exact);
    bool overflows = isinf(got) && fabs(exact) * (1 + type->relative) > type->largest;
    if (isnan(sample) ? !isnan(got)
                      : !(is_close || overflows) || !signbit(got) != !signbit(sample) ||
                            (isinf(sample) && !isinf(got)))
        fail_msg("%s: %.9g ^ %g is %.9g, not %.9g", wpx_format_name(type->format), sample, gamma,
                 got, exact);
    if (gamma == 1 || sample == 0 || sample == type->white)
        assert_true(got == sample || isnan(sample));
}

TEST(every_type_is_close_to_the_exact_result) {
    const accuracy types[] = {{WPX_U8C1, 255, 255, 0.51, 0},
                              {WPX_U16C1, 65535, 65535, 1, 0},
                              {WPX_F32C1, 1, FLT_MAX, 0x1p-149, 1e-5},
                              {WPX_F16C1, 1, 65504, 0x1p-24, 0x1p-10},
                              {WPX_BF16C1, 1, 0x1.fep127, 0x1p-133, 0x1p-7}};
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    for (const accuracy *type = types; type < types + COUNT(types); type++) {
        wpx_image src = make_samples(type->format);
        for (int i = 0; i < repeats(COUNT(exponents)); i++) {
            wpx_image expected = run_gamma(reference, &src, exponents[i]);
            wpx_image got = run_gamma(context, &src, exponents[i]);
            assert_same_samples(&expected, &got, wpx_context_last_kernel(context));
            for (int x = 0; x < SAMPLES; x++)
                check_result(type, sample_value(&src, 0, x, 0, 0), exponents[i],
                             sample_value(&got, 0, x, 0, 0));
            wpx_image_free(&expected);
            wpx_image_free(&got);
        }
        wpx_image_free(&src);
    }
    wpx_context_destroy(context);
    wpx_context_destroy(reference);
}

TEST(straight_alpha_keeps_its_value) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_BF16; type++) {
        wpx_image src = make_samples(wpx_format_make(type, 2));
        wpx_image expected = run_gamma(context, &src, 2.2);
        for (int x = 0; x < src.width; x++)
            memcpy(sample_address(&expected, 0, x, 0, 1), sample_address(&src, 0, x, 0, 1),
                   (size_t)sample_bytes(&src));
        src.alpha = WPX_ALPHA_STRAIGHT;
        wpx_image got = run_gamma(context, &src, 2.2);
        assert_same_samples(&expected, &got, wpx_type_name(type));
        wpx_image_free(&src);
        wpx_image_free(&expected);
        wpx_image_free(&got);
    }
    wpx_context_destroy(context);
}

TEST(refusals) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image image = make_image(context, 4, 4, WPX_U8C4, WPX_MEMORY_DEFAULT);
    assert_refused(wpx_gamma(context, &image, &image, NULL), WPX_ERROR_ARGUMENT,
                   "gamma has no default");
    image.alpha = WPX_ALPHA_PREMULTIPLIED;
    assert_refused(
        wpx_gamma(context, &image, &image, &(wpx_gamma_params){WPX_PARAMS_INIT(gamma), .gamma = 2}),
        WPX_ERROR_MISMATCH, "unpremultiply it first");
    wpx_image_free(&image);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(every_type_is_close_to_the_exact_result),
                                       CASE(straight_alpha_keeps_its_value), CASE(refusals)};
    return RUN_SUITE(tests);
}
