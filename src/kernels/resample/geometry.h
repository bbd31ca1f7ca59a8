/* Where a source goes in a resize's result, and by which arithmetic. A GPU works this out by itself
 * for a box that only it can read. */
#ifndef WPX_KERNELS_RESAMPLE_GEOMETRY_H
#define WPX_KERNELS_RESAMPLE_GEOMETRY_H

#include <float.h>
#include <warpix/tensor.h>

#include "pixel/sample.h"

enum {
    WPX_X,
    WPX_Y,
    WPX_AXES
};

/* What is asked for, of every image of a call. Every default is filled in. */
typedef struct wpx_resizing {
    int32_t size[WPX_AXES]; /* either may be 0 */
    int32_t shorter;
    wpx_fit fit;
    wpx_resize_filter filter;
    wpx_like like;
    bool antialias;

    wpx_type type; /* of the sources */
    int32_t channels;
    bool has_alpha;
    float pad[WPX_MAX_CHANNELS]; /* a pixel of the source's */

    bool swaps_red_and_blue;
    bool normalises;
    float divisor;
    float mean[WPX_MAX_CHANNELS];
    float deviation[WPX_MAX_CHANNELS];
} wpx_resizing;

/* From `begin` up to `end`. */
typedef struct wpx_range {
    int32_t begin;
    int32_t end;
} wpx_range;

/* One axis. `length` source pixels from `start` on are scaled, and a range of the result shows the
 * scaled pixels from `origin` on. The rest of the result is padding. */
typedef struct wpx_scaling {
    double shrink; /* source pixels to a scaled one */
    float offset;  /* of a box, from `start`; its taps may read beyond it */
    int32_t start;
    int32_t length;
    int32_t scaled;
    int32_t origin;
    wpx_range shown;
    bool is_unchanged;
} wpx_scaling;

/* Whose way of choosing the source pixels and their weights. */
typedef enum wpx_taps_kind {
    WPX_NEAREST_TAP,
    WPX_PILLOW_TAPS,
    WPX_TORCH_TAPS,  /* without antialiasing */
    WPX_OPENCV_TAPS, /* linear, cubic or Lanczos */
    WPX_AREA_TAPS,
    WPX_GROWING_AREA_TAPS, /* two, where OpenCV's area enlarges either axis */
    WPX_WHOLE_AREA_TAPS    /* of weight 1, where it shrinks both by whole factors */
} wpx_taps_kind;

/* How a pass adds up its taps, and what it leaves for the next. */
typedef enum wpx_sum_kind {
    WPX_NO_SUM,
    WPX_FIXED_SUM,  /* u8 by weights of 22 fractional bits, to u8 */
    WPX_LINEAR_SUM, /* u8 by two weights of 11 bits, through 15 bits, as OpenCV does on x86 */
    WPX_FLOAT_SUM,
    WPX_DOUBLE_SUM, /* to f32 */
    WPX_WORD_SUM    /* in doubles, to u16 */
} wpx_sum_kind;

typedef struct wpx_geometry {
    wpx_scaling axes[WPX_AXES];
    int32_t size[WPX_AXES]; /* of the result */
    wpx_taps_kind taps;
    wpx_sum_kind sum;
    float last_factor; /* ends a float sum along y */
    bool y_goes_first;
    bool weighs_by_alpha;
    bool flips; /* the whole result, after all the rest */
} wpx_geometry;

/* The part of a source that is resized. */
typedef struct wpx_source_part {
    wpx_range crop[WPX_AXES];
    float box[WPX_AXES][2]; /* within the crop */
} wpx_source_part;

/* These take any two kinds of number, and need no call into the maths library. */
WPX_INLINE double wpx_least(double a, double b) {
    return WPX_MIN(a, b);
}

WPX_INLINE double wpx_greatest(double a, double b) {
    return WPX_MAX(a, b);
}

WPX_INLINE wpx_source_part wpx_cropped_part(wpx_range x, wpx_range y) {
    wpx_source_part part = {{x, y}, {{0, (float)(x.end - x.begin)}, {0, (float)(y.end - y.begin)}}};
    return part;
}

/* Rounds a box's edges as Pillow's crop does. False if it is then empty or leaves the image. */
WPX_INLINE bool wpx_crop_to_box(const float *box, int32_t width, int32_t height,
                                wpx_source_part *part) {
    wpx_range crop[WPX_AXES];
    for (int axis = 0; axis < WPX_AXES; axis++) {
        double begin = rintf(box[axis]);
        double end = rintf(box[WPX_AXES + axis]);
        if (!(begin >= 0 && begin < end && end <= (axis == WPX_X ? width : height)))
            return false;
        crop[axis].begin = (int32_t)begin;
        crop[axis].end = (int32_t)end;
    }
    *part = wpx_cropped_part(crop[WPX_X], crop[WPX_Y]);
    return true;
}

WPX_INLINE bool wpx_follows_opencv(const wpx_resizing *how) {
    return how->like == WPX_LIKE_OPENCV || how->filter == WPX_FILTER_AREA ||
           (!how->like && how->filter == WPX_FILTER_BILINEAR && !how->antialias);
}

/* Each rule rounds as the library that it comes from does. */
WPX_INLINE void wpx_find_scaled_size(const wpx_resizing *how, const double *from, double *to) {
    to[WPX_X] = how->size[WPX_X];
    to[WPX_Y] = how->size[WPX_Y];
    if (how->fit == WPX_FIT_LETTERBOX) {
        double factor = wpx_least(to[WPX_X] / from[WPX_X], to[WPX_Y] / from[WPX_Y]);
        to[WPX_X] = rint(from[WPX_X] * factor);
        to[WPX_Y] = rint(from[WPX_Y] * factor);
        return;
    }
    bool is_wider = from[WPX_X] * to[WPX_Y] > from[WPX_Y] * to[WPX_X];
    if (how->shorter || how->fit == WPX_FIT_CROP) {
        int given = (how->shorter ? from[WPX_X] > from[WPX_Y] : is_wider) ? WPX_Y : WPX_X;
        double least = how->shorter ? how->shorter : to[!given];
        to[given] = how->shorter ? how->shorter : to[given];
        to[!given] = wpx_greatest(floor(to[given] * from[!given] / from[given]), least);
    } else if (how->fit == WPX_FIT_INSIDE || !how->size[WPX_X] || !how->size[WPX_Y]) {
        int given = !how->size[WPX_Y] || (how->size[WPX_X] && is_wider) ? WPX_X : WPX_Y;
        to[!given] = rint(from[!given] / from[given] * to[given]);
    }
}

WPX_INLINE void wpx_centre_axis(wpx_scaling *axis, int32_t size) {
    int32_t spare = size - axis->scaled;
    axis->origin = spare < 0 ? (int32_t)rint(-spare / 2.0) : 0;
    axis->shown.begin = WPX_MAX(spare, 0) / 2;
    axis->shown.end = axis->shown.begin + WPX_MIN(size, axis->scaled);
}

WPX_INLINE bool wpx_shrinks_wholly(const wpx_scaling *axis) {
    return fabs(axis->shrink - rint(axis->shrink)) < DBL_EPSILON;
}

WPX_INLINE bool wpx_halves(const wpx_geometry *geometry) {
    return geometry->axes[WPX_X].shrink == 2 && geometry->axes[WPX_Y].shrink == 2;
}

WPX_INLINE void wpx_choose_opencv_arithmetic(const wpx_resizing *how, wpx_geometry *geometry) {
    const wpx_scaling *x = &geometry->axes[WPX_X];
    const wpx_scaling *y = &geometry->axes[WPX_Y];
    bool is_area = how->filter == WPX_FILTER_AREA;
    bool is_linear = how->filter == WPX_FILTER_BILINEAR;
    /* Halving takes the mean of four, which rounds as the linear taps do unless there are two
     * channels. */
    if ((is_area || is_linear) && wpx_halves(geometry)) {
        is_area = how->channels == 2 || how->type != WPX_TYPE_U8;
        is_linear = !is_area;
    }
    geometry->taps = !is_area                                         ? WPX_OPENCV_TAPS
                     : x->shrink < 1 || y->shrink < 1                 ? WPX_GROWING_AREA_TAPS
                     : wpx_shrinks_wholly(x) && wpx_shrinks_wholly(y) ? WPX_WHOLE_AREA_TAPS
                                                                      : WPX_AREA_TAPS;
    bool has_two_taps = is_linear || geometry->taps == WPX_GROWING_AREA_TAPS;
    geometry->sum = has_two_taps && how->type == WPX_TYPE_U8 ? WPX_LINEAR_SUM : WPX_FLOAT_SUM;
    if (geometry->taps == WPX_WHOLE_AREA_TAPS)
        geometry->last_factor = 1 / (float)(rint(x->shrink) * rint(y->shrink));
}

WPX_INLINE bool wpx_pillow_does_y_first(wpx_like like, const wpx_scaling *x, const wpx_scaling *y) {
    if (like == WPX_LIKE_TORCHVISION || y->length <= y->scaled)
        return false;
    if (like == WPX_LIKE_PILLOW_12)
        return y->length > 100 * (int64_t)x->length;
    return y->length - y->scaled > 2 * ((int64_t)x->length - x->scaled);
}

WPX_INLINE void wpx_choose_arithmetic(const wpx_resizing *how, wpx_geometry *geometry) {
    geometry->last_factor = 1;
    geometry->y_goes_first = false;
    if (how->filter == WPX_FILTER_NEAREST) {
        geometry->taps = WPX_NEAREST_TAP;
        geometry->sum = WPX_NO_SUM;
    } else if (wpx_follows_opencv(how)) {
        wpx_choose_opencv_arithmetic(how, geometry);
    } else {
        bool is_plain_torch = how->like == WPX_LIKE_TORCHVISION && !how->antialias;
        geometry->taps = is_plain_torch ? WPX_TORCH_TAPS : WPX_PILLOW_TAPS;
        geometry->sum = how->type == WPX_TYPE_U8                                  ? WPX_FIXED_SUM
                        : how->type == WPX_TYPE_U16 && !geometry->weighs_by_alpha ? WPX_WORD_SUM
                                                                                  : WPX_DOUBLE_SUM;
        geometry->y_goes_first =
            wpx_pillow_does_y_first(how->like, &geometry->axes[WPX_X], &geometry->axes[WPX_Y]);
    }
}

/* False if the scaled picture would have more than WPX_MAX_HEIGHT pixels along an axis. */
WPX_INLINE bool wpx_find_geometry(const wpx_resizing *how, const wpx_source_part *part,
                                  wpx_geometry *geometry) {
    double from[WPX_AXES];
    double to[WPX_AXES];
    bool has_box[WPX_AXES];
    for (int i = 0; i < WPX_AXES; i++) {
        int32_t length = part->crop[i].end - part->crop[i].begin;
        has_box[i] = part->box[i][0] != 0 || part->box[i][1] != (float)length;
        from[i] = has_box[i] ? (double)(part->box[i][1] - part->box[i][0]) : length;
    }
    wpx_find_scaled_size(how, from, to);
    if (!(to[WPX_X] <= WPX_MAX_HEIGHT && to[WPX_Y] <= WPX_MAX_HEIGHT))
        return false;
    bool has_given_size = how->fit == WPX_FIT_CROP || how->fit == WPX_FIT_LETTERBOX;
    bool is_moved = true;
    for (int i = 0; i < WPX_AXES; i++) {
        wpx_scaling *axis = &geometry->axes[i];
        axis->scaled = (int32_t)wpx_greatest(to[i], 1);
        axis->shrink =
            wpx_follows_opencv(how) ? 1 / (axis->scaled / from[i]) : from[i] / axis->scaled;
        axis->offset = part->box[i][0];
        axis->start = part->crop[i].begin;
        axis->length = part->crop[i].end - axis->start;
        axis->is_unchanged = !has_box[i] && axis->length == axis->scaled;
        is_moved &= from[i] == axis->scaled && axis->offset == floorf(axis->offset);
        geometry->size[i] = has_given_size ? how->size[i] : axis->scaled;
        wpx_centre_axis(axis, geometry->size[i]);
    }
    geometry->weighs_by_alpha =
        how->has_alpha && how->filter != WPX_FILTER_NEAREST &&
        !(geometry->axes[WPX_X].is_unchanged && geometry->axes[WPX_Y].is_unchanged);
    for (int i = 0; i < WPX_AXES; i++)
        geometry->axes[i].is_unchanged |= is_moved;
    geometry->flips = false;
    wpx_choose_arithmetic(how, geometry);
    return true;
}

/* Of a result that is all padding. */
WPX_INLINE void wpx_empty_geometry(const wpx_resizing *how, wpx_geometry *geometry) {
    memset(geometry, 0, sizeof *geometry);
    geometry->size[WPX_X] = how->size[WPX_X];
    geometry->size[WPX_Y] = how->size[WPX_Y];
}

WPX_INLINE bool wpx_is_shown(const wpx_scaling *axis, int32_t pixel) {
    return pixel >= axis->shown.begin && pixel < axis->shown.end;
}

WPX_INLINE bool wpx_shows_anything(const wpx_geometry *geometry) {
    const wpx_scaling *axes = geometry->axes;
    return axes[WPX_X].shown.begin < axes[WPX_X].shown.end &&
           axes[WPX_Y].shown.begin < axes[WPX_Y].shown.end;
}

/* Which of `count` pixels of the result from `first` on are not padding; perhaps none. */
WPX_INLINE wpx_range wpx_shown_among(const wpx_scaling *axis, int32_t first, int32_t count) {
    wpx_range range = {WPX_MAX(first, axis->shown.begin), WPX_MIN(first + count, axis->shown.end)};
    return range;
}

WPX_INLINE wpx_placement wpx_find_placement(const wpx_geometry *geometry) {
    float scales[WPX_AXES] = {0, 0};
    float offsets[WPX_AXES] = {0, 0};
    for (int i = 0; i < WPX_AXES && geometry->axes[i].scaled; i++) {
        const wpx_scaling *axis = &geometry->axes[i];
        double scale = 1 / axis->shrink;
        double offset =
            axis->shown.begin - axis->origin - (axis->start + (double)axis->offset) * scale;
        bool flips = i == WPX_X && geometry->flips;
        scales[i] = (float)(flips ? -scale : scale);
        offsets[i] = (float)(flips ? geometry->size[i] - offset : offset);
    }
    wpx_placement placement = {scales[WPX_X], scales[WPX_Y], offsets[WPX_X], offsets[WPX_Y]};
    return placement;
}

#endif
