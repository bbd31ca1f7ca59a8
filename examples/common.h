/* What the examples share. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stdio.h>
#include <stdlib.h>
#include <warpix/warpix.h>

static inline void check(wpx_status status) {
    if (status != WPX_OK) {
        fprintf(stderr, "%s\n", wpx_last_error());
        exit(EXIT_FAILURE);
    }
}

#ifndef __cplusplus
/* A GPU if there is one, else the CPU. The results are the same. */
static inline wpx_context *open_best_device(void) {
    wpx_context *context;
    wpx_context_params on_gpu = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA};
    if (wpx_context_create(&context, &on_gpu) != WPX_OK)
        check(wpx_context_create(&context, NULL));
    return context;
}
#endif

/* A new image of `model`'s size, in the memory that the context works on. */
static inline wpx_image image_like(wpx_context *context, const wpx_image *model,
                                   wpx_format format) {
    wpx_image image;
    check(
        wpx_image_alloc(context, &image, model->width, model->height, format, WPX_MEMORY_DEFAULT));
    return image;
}

#endif
