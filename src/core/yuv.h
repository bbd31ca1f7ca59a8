/* The checks on a caller's wpx_yuv. `name` is the argument's. */
#ifndef WPX_CORE_YUV_H
#define WPX_CORE_YUV_H

#include "core/validate.h"
#include "pixel/yuv.h"

enum {
    WPX_MOST_YUV_PLANES = 3
};

/* A wpx_yuv that has passed every check. The planes' names lie in it, so it must not be moved. */
typedef struct wpx_yuv_view {
    wpx_yuv_frame frame;
    int32_t plane_count;
    wpx_view planes[WPX_MOST_YUV_PLANES]; /* the first has the frame's size and batch */
    char names[WPX_MOST_YUV_PLANES][48];
} wpx_yuv_view;

/* That it is there, says what it holds, and has planes of the right shapes. */
wpx_status wpx_check_yuv(const char *operation, const char *name, const wpx_yuv *yuv);

/* wpx_check_yuv, and wpx_resolve_view for each plane. */
wpx_status wpx_resolve_yuv(const char *operation, const char *name, const wpx_context *context,
                           const wpx_yuv *yuv, wpx_yuv_view *view);

/* The rest trust what they are given. */

int32_t wpx_yuv_plane_count(wpx_yuv_kind kind);

/* A frame without pixels or a size. Of `yuv`, the planes are not read. */
wpx_yuv_frame wpx_describe_yuv(const wpx_yuv *yuv);

/* Gives the frame its pixels and its size. */
void wpx_place_yuv(wpx_yuv_kind kind, const wpx_frame *planes, wpx_yuv_frame *frame);

/* What the matrix and the range mean, in the frame's own samples. */
typedef struct wpx_yuv_levels {
    double red; /* the shares of luma */
    double green;
    double blue;
    double black;
    double luma_span;
    double neutral;
    double chroma_span;
} wpx_yuv_levels;

wpx_yuv_levels wpx_levels_of(const wpx_yuv *yuv);

/* R, G and B from 0 to 1 are these times a wpx_yuv_samples, less its black and its neutral. */
typedef struct wpx_yuv_factors {
    double black;
    double neutral;
    double luma;
    double red_v;
    double green_u;
    double green_v;
    double blue_u;
} wpx_yuv_factors;

wpx_yuv_factors wpx_factors_of(const wpx_yuv *yuv);

#endif
