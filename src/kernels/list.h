/* Images of different sizes that one GPU launch works on. */
#ifndef WPX_KERNELS_LIST_H
#define WPX_KERNELS_LIST_H

#include "kernels/stage.h"

typedef struct wpx_listed_pixels {
    uint8_t *data;
    int64_t pitch;
    int64_t plane_stride;
} wpx_listed_pixels;

/* The images' blocks follow each other in the launch. */
typedef struct wpx_listed_image {
    wpx_listed_pixels src;
    wpx_listed_pixels dst;
    int32_t width;
    int32_t height;
    uint32_t first_block;
    uint32_t unused;
} wpx_listed_image;

static inline wpx_listed_pixels wpx_list_pixels(const wpx_frame *planes) {
    wpx_listed_pixels pixels = {planes->data, planes->pitch,
                                planes[1].width ? planes[1].data - planes->data : 0};
    return pixels;
}

/* Of a task for one image, with one source. */
static inline wpx_listed_image wpx_list_image(const wpx_task *task) {
    wpx_listed_image image = {wpx_list_pixels(task->src),
                              wpx_list_pixels(task->dst),
                              task->dst->width,
                              task->dst->height,
                              0,
                              0};
    return image;
}

#endif
