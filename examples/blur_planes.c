/* Splits RGBA, blurs each plane and merges them, which gives the very bytes of one blur call. */
#include <string.h>

#include "common.h"

int main(void) {
    static uint8_t pixels[600 * 1000 * 4];
    static uint8_t by_planes[sizeof pixels];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i % 251);
    wpx_image host;
    check(wpx_image_wrap(&host, pixels, sizeof pixels, 1000, 600, 4000, WPX_U8C4, WPX_MEMORY_AUTO));

    wpx_context *context = open_best_device();
    wpx_image src = image_like(context, &host, WPX_U8C4);
    wpx_image dst = image_like(context, &host, WPX_U8C4);
    wpx_image planes[4];
    wpx_image blurred[4];
    for (int c = 0; c < 4; c++) {
        planes[c] = image_like(context, &host, WPX_U8C1);
        blurred[c] = image_like(context, &host, WPX_U8C1);
    }
    check(wpx_copy(context, &host, &src));

    wpx_blur_params blur = {WPX_PARAMS_INIT(blur), .sigma = 2};
    check(wpx_split(context, &src, planes, 4));
    for (int c = 0; c < 4; c++)
        check(wpx_blur(context, &planes[c], &blurred[c], &blur));
    check(wpx_merge(context, blurred, 4, &dst));
    check(wpx_copy(context, &dst, &host));
    memcpy(by_planes, pixels, sizeof pixels);

    check(wpx_blur(context, &src, &dst, &blur));
    check(wpx_copy(context, &dst, &host));
    puts(memcmp(by_planes, pixels, sizeof pixels) == 0 ? "same bytes" : "different bytes");

    for (int c = 0; c < 4; c++) {
        wpx_image_free(&planes[c]);
        wpx_image_free(&blurred[c]);
    }
    wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
