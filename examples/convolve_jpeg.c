/* Filters a photo by a kernel of its own, repeating the edge pixels beyond the edge. */
#include <warpix/io.h>

#include "common.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: convolve_jpeg IN.jpg OUT.png\n", stderr);
        return EXIT_FAILURE;
    }
    wpx_image file;
    check(wpx_load(argv[1], &file, NULL, NULL));

    wpx_context *context = open_best_device();
    wpx_image src = image_like(context, &file, file.format);
    wpx_image dst = image_like(context, &file, file.format);

    static const double weights[] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
    wpx_convolve_params convolve = {
        WPX_PARAMS_INIT(convolve), .width = 3,     .height = 3,
        .weights = weights,        .normalize = 1, .border = WPX_BORDER_REPLICATE};
    check(wpx_copy(context, &file, &src));
    check(wpx_convolve(context, &src, &dst, &convolve));
    check(wpx_copy(context, &dst, &file));
    check(wpx_save(&file, argv[2], NULL));

    wpx_image_free(&file);
    wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
