/* The source pixels that one pixel of the result is made from along an axis, and their weights. */
#ifndef WPX_KERNELS_RESAMPLE_TAPS_H
#define WPX_KERNELS_RESAMPLE_TAPS_H

#include "kernels/resample/geometry.h"
#include "kernels/resample/sine.h"

enum {
    WPX_FIXED_WEIGHT_BITS = 22,
    WPX_LINEAR_WEIGHT_ONE = 2048
};

/* `count` source pixels from `first` on. WPX_LINEAR_SUM always has two weights, for the first pixel
 * and the last. */
typedef struct wpx_window {
    int32_t first;
    int32_t count;
} wpx_window;

/* A window, with what its weights follow from. */
typedef struct wpx_tap_run {
    wpx_window window;
    int32_t unclamped; /* where the first tap would lie, if the source had no edge */
    double place;      /* the centre, the phase or the start of the area */
    double narrowing;  /* from a distance in the source to one in Pillow's kernel */
} wpx_tap_run;

typedef union wpx_weight {
    int32_t fixed;
    float real;
    double precise;
} wpx_weight;

/* Of a kernel that is not widened. */
WPX_INLINE double wpx_filter_radius(const wpx_resizing *how) {
    switch (how->filter) {
    case WPX_FILTER_BOX:
        return 0.5;
    case WPX_FILTER_BICUBIC:
        return 2;
    case WPX_FILTER_LANCZOS:
        return how->like == WPX_LIKE_OPENCV ? 4 : 3;
    default:
        return 1;
    }
}

/* At least the taps of any pixel, by any arithmetic that the source's size may bring. */
WPX_INLINE int32_t wpx_most_taps(const wpx_resizing *how, double shrink, int32_t length) {
    double widening = how->antialias ? wpx_greatest(shrink, 1) : 1;
    double taps = how->filter == WPX_FILTER_NEAREST ? 1
                  : how->filter == WPX_FILTER_AREA
                      ? ceil(shrink) + 1
                      : floor(2 * wpx_filter_radius(how) * widening) + 2;
    return (int32_t)wpx_least(taps, WPX_MAX(length, 2));
}

/* `first` after `count` additions of `step`, each of them rounded. Between two powers of two, every
 * addition but the first two adds the same, so those can be made at once. */
WPX_INLINE double wpx_running_sum(double first, double step, int32_t count) {
    double sum = first;
    while (count > 0) {
        double second = sum + step + step;
        double third = second + step;
        int exponent;
        (void)frexp(sum, &exponent);
        double room = ldexp(1.0, exponent) - third;
        if (count < 3 || room <= 0) {
            sum += step;
            count--;
            continue;
        }
        double stride = third - second;
        int32_t strides = (int32_t)wpx_least(count - 3, wpx_greatest(room / stride - 1, 0));
        sum = third + strides * stride;
        count -= 3 + strides;
    }
    return sum;
}

WPX_INLINE double wpx_nearest_place(const wpx_resizing *how, const wpx_scaling *axis, int32_t i) {
    if (how->like == WPX_LIKE_OPENCV)
        return i * axis->shrink;
    if (how->like == WPX_LIKE_TORCHVISION)
        return (float)i * ((float)axis->length / (float)axis->scaled);
    double centre = axis->offset + (i + 0.5) * axis->shrink;
    /* Pillow adds up its steps, except for u16. Their error matters only at a pixel's edge. */
    bool is_exact = axis->offset == floorf(axis->offset) &&
                    axis->shrink * 0x1p20 == floor(axis->shrink * 0x1p20);
    if (how->type == WPX_TYPE_U16 || is_exact ||
        fabs(centre - rint(centre)) > (i + 4.0) * DBL_EPSILON * centre)
        return centre;
    return wpx_running_sum(axis->offset + axis->shrink * 0.5, axis->shrink, i);
}

/* The pixels from `first` to `last`, each moved to the nearest that the source has. */
WPX_INLINE wpx_window wpx_clamp_window(const wpx_scaling *axis, int32_t first, int32_t last) {
    first = WPX_MAX(WPX_MIN(first, axis->length - 1), 0);
    last = WPX_MAX(WPX_MIN(last, axis->length - 1), first);
    wpx_window window = {axis->start + first, last - first + 1};
    return window;
}

WPX_INLINE wpx_tap_run wpx_plain_run(const wpx_scaling *axis, int32_t first, int32_t last,
                                     double place) {
    wpx_tap_run run = {wpx_clamp_window(axis, first, last), first, place, 1};
    return run;
}

WPX_INLINE wpx_tap_run wpx_pillow_run(const wpx_resizing *how, const wpx_scaling *axis, int32_t i) {
    double widening = how->antialias ? wpx_greatest(axis->shrink, 1) : 1;
    double reach = wpx_filter_radius(how) * widening;
    double centre = axis->offset + (i + 0.5) * axis->shrink;
    wpx_tap_run run =
        wpx_plain_run(axis, (int32_t)wpx_greatest(centre - reach + 0.5, 0),
                      (int32_t)wpx_least(centre + reach + 0.5, axis->length) - 1, centre);
    run.narrowing = 1 / widening;
    return run;
}

WPX_INLINE wpx_tap_run wpx_torch_run(const wpx_resizing *how, const wpx_scaling *axis, int32_t i) {
    int32_t radius = (int32_t)wpx_filter_radius(how);
    double place = axis->shrink * (i + 0.5) - 0.5;
    place = radius == 1 ? wpx_greatest(place, 0) : place;
    int32_t below = WPX_MIN((int32_t)floorf((float)place), axis->length - 1);
    return wpx_plain_run(axis, below + 1 - radius, below + radius,
                         wpx_least(wpx_greatest(place - below, 0), 1));
}

WPX_INLINE wpx_tap_run wpx_opencv_run(const wpx_resizing *how, const wpx_geometry *geometry,
                                      int which, int32_t i) {
    const wpx_scaling *axis = &geometry->axes[which];
    int32_t radius = (int32_t)wpx_filter_radius(how);
    if (radius == 1 && wpx_halves(geometry))
        return wpx_plain_run(axis, 2 * i, 2 * i + 1, 0.5);
    float place = (float)((i + 0.5) * axis->shrink - 0.5);
    int32_t below = (int32_t)floorf(place);
    if (geometry->taps == WPX_GROWING_AREA_TAPS) {
        below = (int32_t)(i * axis->shrink);
        place = fmaxf((float)(i + 1 - (below + 1) * ((double)axis->scaled / axis->length)), 0.0f);
    }
    float phase = place - floorf(place);
    if (radius == 1 && which == WPX_X && (below < 0 || below >= axis->length - 1))
        phase = 0;
    bool needs_one = radius == 1 && phase == 0 && geometry->taps == WPX_OPENCV_TAPS;
    return wpx_plain_run(axis, below + 1 - radius, needs_one ? below : below + radius, phase);
}

/* OpenCV leaves out a pixel of which at most a thousandth lies in the area. */
WPX_INLINE wpx_tap_run wpx_area_run(const wpx_scaling *axis, int32_t i) {
    double left = i * axis->shrink;
    double right = left + axis->shrink;
    int32_t high = WPX_MIN((int32_t)right, axis->length - 1);
    int32_t low = WPX_MIN((int32_t)ceil(left), high);
    return wpx_plain_run(axis, low - (low - left > 1e-3), high - !(right - high > 1e-3), left);
}

/* For a pixel of the result that is shown, before any flip. */
WPX_INLINE wpx_tap_run wpx_find_taps(const wpx_resizing *how, const wpx_geometry *geometry,
                                     int which, int32_t pixel) {
    const wpx_scaling *axis = &geometry->axes[which];
    int32_t i = pixel - axis->shown.begin + axis->origin;
    int32_t first = (int32_t)axis->offset + i;
    int32_t count = 1;
    switch (axis->is_unchanged ? WPX_NEAREST_TAP : geometry->taps) {
    case WPX_NEAREST_TAP:
        first = axis->is_unchanged ? first : (int32_t)wpx_nearest_place(how, axis, i);
        break;
    case WPX_WHOLE_AREA_TAPS:
        count = (int32_t)rint(axis->shrink);
        first = i * count;
        break;
    case WPX_PILLOW_TAPS:
        return wpx_pillow_run(how, axis, i);
    case WPX_TORCH_TAPS:
        return wpx_torch_run(how, axis, i);
    case WPX_OPENCV_TAPS:
    case WPX_GROWING_AREA_TAPS:
        return wpx_opencv_run(how, geometry, which, i);
    case WPX_AREA_TAPS:
        return wpx_area_run(axis, i);
    }
    return wpx_plain_run(axis, first, first + count - 1, 0);
}

/* The source pixels that a range of shown pixels reads. */
WPX_INLINE wpx_range wpx_source_range(const wpx_resizing *how, const wpx_geometry *geometry,
                                      int which, wpx_range shown) {
    wpx_window last = wpx_find_taps(how, geometry, which, shown.end - 1).window;
    wpx_range range = {wpx_find_taps(how, geometry, which, shown.begin).window.first,
                       last.first + last.count};
    return range;
}

WPX_INLINE double wpx_sinc(double t, bool precisely) {
    return t == 0 ? 1 : wpx_sine(t * M_PI, precisely) / (t * M_PI);
}

WPX_INLINE double wpx_pillow_kernel(wpx_resize_filter filter, double t, bool precisely) {
    double size = fabs(t);
    switch (filter) {
    case WPX_FILTER_BOX:
        return t > -0.5 && t <= 0.5;
    case WPX_FILTER_HAMMING:
        if (size == 0 || size >= 1)
            return size == 0;
        return wpx_sinc(size, precisely) * (0.54f + 0.46f * wpx_cosine(size * M_PI, precisely));
    case WPX_FILTER_BICUBIC:
        if (size < 1)
            return (1.5 * size - 2.5) * size * size + 1;
        return size < 2 ? (((size - 5) * size + 8) * size - 4) * -0.5 : 0;
    case WPX_FILTER_LANCZOS:
        return t >= -3 && t < 3 ? wpx_sinc(t, precisely) * wpx_sinc(t / 3, precisely) : 0;
    default:
        return size < 1 ? 1 - size : 0;
    }
}

/* That of OpenCV, and of PyTorch without antialiasing. */
WPX_INLINE double wpx_plain_kernel(int32_t radius, double t) {
    double size = fabs(t);
    if (size >= radius)
        return 0;
    if (radius == 1)
        return 1 - size;
    if (radius > 2)
        return wpx_sinc(t, false) * wpx_sinc(t / radius, false);
    return size < 1 ? (1.25 * size - 2.25) * size * size + 1
                    : ((-0.75 * size + 3.75) * size - 6) * size + 3;
}

/* A pixel at the edge also has the weight of every tap beyond it. */
WPX_INLINE double wpx_clamped_weight(const wpx_resizing *how, const wpx_scaling *axis,
                                     const wpx_tap_run *run, int32_t pixel) {
    int32_t radius = (int32_t)wpx_filter_radius(how);
    double weight = 0;
    for (int32_t k = 0; k < 2 * radius; k++)
        if (WPX_MAX(WPX_MIN(run->unclamped + k, axis->length - 1), 0) == pixel)
            weight += wpx_plain_kernel(radius, k + 1 - radius - run->place);
    return weight;
}

WPX_INLINE double wpx_area_weight(const wpx_scaling *axis, double left, int32_t pixel) {
    double right = left + axis->shrink;
    double cell = wpx_least(axis->shrink, axis->length - left);
    int32_t high = WPX_MIN((int32_t)right, axis->length - 1);
    double overlap = pixel == high ? wpx_least(wpx_least(right - high, 1), cell)
                                   : wpx_least(pixel + 1 - left, 1);
    return overlap / cell;
}

/* How many weights the run has. */
WPX_INLINE int32_t wpx_weight_count(const wpx_geometry *geometry, wpx_window window) {
    return geometry->sum == WPX_LINEAR_SUM ? 2 : window.count;
}

/* Weight k, before it is divided by the run's total. */
WPX_INLINE double wpx_raw_weight(const wpx_resizing *how, const wpx_geometry *geometry, int which,
                                 const wpx_tap_run *run, int32_t k) {
    const wpx_scaling *axis = &geometry->axes[which];
    int32_t pixel = run->window.first - axis->start + k;
    if (geometry->sum == WPX_LINEAR_SUM)
        return k ? (float)run->place : 1 - (float)run->place;
    switch (axis->is_unchanged ? WPX_NEAREST_TAP : geometry->taps) {
    case WPX_PILLOW_TAPS:
        return wpx_pillow_kernel(how->filter, (pixel - run->place + 0.5) * run->narrowing,
                                 geometry->sum != WPX_FIXED_SUM);
    case WPX_TORCH_TAPS:
    case WPX_OPENCV_TAPS:
    case WPX_GROWING_AREA_TAPS:
        return wpx_clamped_weight(how, axis, run, pixel);
    case WPX_AREA_TAPS:
        return wpx_area_weight(axis, run->place, pixel);
    case WPX_NEAREST_TAP:
    case WPX_WHOLE_AREA_TAPS:
        break;
    }
    return 1;
}

/* `total` is the sum of the run's raw weights, in order. */
WPX_INLINE double wpx_normal_weight(const wpx_resizing *how, const wpx_geometry *geometry,
                                    double raw, double total) {
    bool is_divided = geometry->taps == WPX_PILLOW_TAPS || how->filter == WPX_FILTER_LANCZOS;
    return is_divided && total != 0 ? raw / total : raw;
}

/* The largest weight of a run. */
WPX_INLINE double wpx_largest_weight(const wpx_resizing *how, const wpx_geometry *geometry,
                                     int which, int32_t scaled_pixel) {
    const wpx_scaling *axis = &geometry->axes[which];
    wpx_tap_run run =
        wpx_find_taps(how, geometry, which, scaled_pixel + axis->shown.begin - axis->origin);
    double total = 0;
    double largest = 0;
    for (int32_t k = 0; k < run.window.count; k++) {
        double raw = wpx_raw_weight(how, geometry, which, &run, k);
        total += raw;
        largest = wpx_greatest(largest, raw);
    }
    return wpx_normal_weight(how, geometry, largest, total);
}

/* PyTorch gives an axis as many fractional bits as let its largest weight fit 16. */
WPX_INLINE bool wpx_has_short_weights(const wpx_resizing *how, const wpx_geometry *geometry) {
    return how->like == WPX_LIKE_TORCHVISION && geometry->sum == WPX_FIXED_SUM;
}

WPX_INLINE int32_t wpx_short_weight_bits(double largest) {
    int32_t bits = 0;
    while (bits < WPX_FIXED_WEIGHT_BITS && 0.5 + largest * (2 << bits) < 32768)
        bits++;
    return bits;
}

/* A fixed-point weight is rounded to `bits` fractional bits. */
WPX_INLINE wpx_weight wpx_store_weight(wpx_sum_kind sum, double weight, int32_t bits) {
    wpx_weight stored;
    stored.precise = weight;
    if (sum == WPX_FIXED_SUM)
        stored.fixed = (int32_t)(weight * (1 << bits) + (weight < 0 ? -0.5 : 0.5)) *
                       (1 << (WPX_FIXED_WEIGHT_BITS - bits));
    else if (sum == WPX_LINEAR_SUM)
        stored.fixed = (int32_t)rintf((float)weight * WPX_LINEAR_WEIGHT_ONE);
    else if (sum == WPX_FLOAT_SUM)
        stored.real = (float)weight;
    return stored;
}

#endif
