/* Blurs a point, and passes it through a PNG file. */
#include <warpix/io.h>

#include "../../../examples/common.h"

int main(void) {
    static uint8_t point[9][9];
    static wpx_blur_params params;
    point[4][4] = 255;
    params.struct_size = sizeof params;
    params.sigma = 1;

    wpx_context *context;
    wpx_image src;
    check(wpx_context_create(&context, NULL));
    check(wpx_image_wrap(&src, point, sizeof point, 9, 9, 9, WPX_U8C1, WPX_MEMORY_AUTO));
    wpx_image dst = image_like(context, &src, WPX_U8C1);
    check(wpx_blur(context, &src, &dst, &params));

    wpx_image loaded;
    check(wpx_save(&dst, "blurred.png", NULL));
    check(wpx_load("blurred.png", &loaded, NULL, NULL));
    const uint8_t *row = (const uint8_t *)loaded.data + 4 * loaded.pitch;
    printf("%d %d %d\n", row[3], row[4], row[5]);

    wpx_image_free(&loaded);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
