/* A GPU reads its own padded rows, and writes straight into host memory that has another pitch. */
#include "common.h"

int main(void) {
    wpx_context *context;
    wpx_context_params on_gpu = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA};
    if (wpx_context_create(&context, &on_gpu) != WPX_OK) {
        fprintf(stderr, "this example needs a GPU: %s\n", wpx_last_error());
        return 77;
    }

    wpx_image pitched;
    wpx_image mapped;
    check(wpx_image_alloc_pitched(context, &pitched, 1000, 600, 3072, WPX_U8C3, WPX_MEMORY_DEVICE));
    check(wpx_image_alloc(context, &mapped, 1000, 600, WPX_U8C3, WPX_MEMORY_MAPPED));

    check(wpx_fill(context, &pitched, (double[]){10, 20, 30}, 3));
    check(wpx_reorder(context, &pitched, &mapped, "rgb", "bgr"));
    check(wpx_context_synchronize(context)); /* the CPU may read only once the GPU is done */

    int right = 0;
    for (int y = 0; y < mapped.height; y++) {
        const uint8_t *pixel = (uint8_t *)mapped.data + y * mapped.pitch;
        for (int x = 0; x < mapped.width; x++, pixel += 3)
            right += pixel[0] == 30 && pixel[1] == 20 && pixel[2] == 10;
    }
    printf("%d of 600000 pixels arrived\n", right);

    wpx_image_free(&pitched);
    wpx_image_free(&mapped);
    wpx_context_destroy(context);
    return right == 600000 ? EXIT_SUCCESS : EXIT_FAILURE;
}
