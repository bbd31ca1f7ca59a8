/* Blurs pixels that the program already has: on a GPU if there is one, else on the CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <warpix/warpix.h>

static void check(wpx_status status) {
    if (status != WPX_OK) {
        fprintf(stderr, "%s\n", wpx_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    static uint8_t pixels[480][640];
    pixels[100][100] = 255;

    wpx_context *context;
    wpx_context_params on_gpu = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA};
    if (wpx_context_create(&context, &on_gpu) != WPX_OK)
        check(wpx_context_create(&context, NULL));

    wpx_image mine;
    wpx_image src;
    wpx_image dst;
    check(wpx_image_wrap(&mine, pixels, sizeof pixels, 640, 480, 640, WPX_U8C1, WPX_MEMORY_AUTO));
    check(wpx_image_alloc(context, &src, 640, 480, WPX_U8C1, WPX_MEMORY_DEFAULT));
    check(wpx_image_alloc(context, &dst, 640, 480, WPX_U8C1, WPX_MEMORY_DEFAULT));

    check(wpx_copy(context, &mine, &src));
    check(wpx_blur(context, &src, &dst, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 1}));
    check(wpx_copy(context, &dst, &mine));
    printf("%d %d %d\n", pixels[100][99], pixels[100][100], pixels[100][101]);

    wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
