/* Parameters of a resize, which may still be refused for some source. */
#ifndef TESTS_SUPPORT_RANDOM_RESIZE_H
#define TESTS_SUPPORT_RANDOM_RESIZE_H

#include "support/samples.h"

/* Often a whole ratio of `length`, which some kernels treat apart. */
static inline int draw_length(int length) {
    int factor = random_between(1, 5);
    switch (random_bits() % 8) {
    case 0:
        return length / factor + (length < factor);
    case 1:
        return length / 2 + (length < 2);
    case 2:
        return random_between(1, 4);
    case 3:
        return length < 60 ? length * factor : length;
    default:
        return random_between(1, length < 60 ? 100 : length * 3 / 2);
    }
}

static inline wpx_optional draw_padding(const wpx_image *src) {
    wpx_type type = wpx_format_type(src->format);
    double level = random_between(0, 255);
    return WPX_GIVEN(type == WPX_TYPE_U8    ? level
                     : type == WPX_TYPE_U16 ? level * 257
                                            : level / 256);
}

static inline wpx_resize_params draw_resize(const wpx_image *src) {
    wpx_resize_params params = {WPX_PARAMS_INIT(resize), .width = draw_length(src->width),
                                .height = draw_length(src->height)};
    if (random_bits() % 8 == 0 && src->width > 5 && src->height > 5) {
        int factor = random_between(2, 3);
        params.width = src->width / factor;
        params.height = src->height / factor;
    }
    params.filter = (wpx_resize_filter)random_between(0, WPX_FILTER_AREA);
    params.like = (wpx_like)(random_bits() % 2 ? 0 : random_between(1, WPX_LIKE_TORCHVISION));
    params.fit = (wpx_fit)(random_bits() % 2 ? 0 : random_between(1, WPX_FIT_LETTERBOX));
    if (random_bits() % 4 == 0) {
        params.antialias = WPX_GIVEN(0);
        params.filter = random_bits() % 2 ? params.filter : WPX_FILTER_BILINEAR;
    }
    if (params.fit == WPX_FIT_CROP && random_bits() % 2)
        params.shorter = draw_length(src->width < src->height ? src->width : src->height);
    if (params.fit == WPX_FIT_LETTERBOX &&
        (params.filter == WPX_FILTER_NEAREST || random_bits() % 2)) {
        int channels = wpx_format_channels(src->format);
        params.pad_red = draw_padding(src);
        params.pad_blue = channels > 2 ? draw_padding(src) : params.pad_red;
        if (channels % 2 == 0 && random_bits() % 2)
            params.pad_alpha = draw_padding(src);
    }
    return params;
}

/* Its edges are multiples of 1 / `parts`. */
static inline void draw_box(const wpx_image *src, int parts, double *box) {
    for (int axis = 0; axis < 2; axis++) {
        int most = parts * (axis ? src->height : src->width);
        int begin = random_between(0, most - 1);
        box[axis] = (double)begin / parts;
        box[2 + axis] = (double)random_between(begin + 1, most) / parts;
    }
}

/* The same parameters for to_tensor, whose default filter is another. */
static inline wpx_to_tensor_params as_tensor_params(const wpx_resize_params *resize) {
    return (wpx_to_tensor_params){WPX_PARAMS_INIT(to_tensor),
                                  .width = resize->width,
                                  .height = resize->height,
                                  .shorter = resize->shorter,
                                  .fit = resize->fit,
                                  .filter = resize->filter,
                                  .like = resize->like,
                                  .antialias = resize->antialias,
                                  .pad_red = resize->pad_red,
                                  .pad_blue = resize->pad_blue,
                                  .pad_alpha = resize->pad_alpha};
}

#endif
