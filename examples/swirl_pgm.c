/* Swirls an 8-bit PGM, such as a 512x512 test picture, as floats from 0 to 1. */
#include <warpix/io.h>

#include "common.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: swirl_pgm IN.pgm OUT.pgm\n", stderr);
        return EXIT_FAILURE;
    }
    wpx_image file;
    check(wpx_load(argv[1], &file, NULL, NULL));

    wpx_context *context = open_best_device();
    wpx_image bytes = image_like(context, &file, WPX_U8C1);
    wpx_image floats = image_like(context, &file, WPX_F32C1);
    wpx_image swirled = image_like(context, &file, WPX_F32C1);

    wpx_convert_params to_floats = {WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(1.0 / 255)};
    wpx_convert_params to_bytes = {WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(255)};
    wpx_swirl_params swirl = {WPX_PARAMS_INIT(swirl), .strength = WPX_GIVEN(4)};
    check(wpx_copy(context, &file, &bytes));
    check(wpx_convert(context, &bytes, &floats, &to_floats));
    check(wpx_swirl(context, &floats, &swirled, &swirl));
    check(wpx_convert(context, &swirled, &bytes, &to_bytes));
    check(wpx_copy(context, &bytes, &file));
    check(wpx_save(&file, argv[2], NULL));

    wpx_image_free(&file);
    wpx_image_free(&bytes);
    wpx_image_free(&floats);
    wpx_image_free(&swirled);
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
