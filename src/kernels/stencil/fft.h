/* Fourier transforms in doubles, one in each lane of a vector. A part of stencil_fourier.c.
 *
 * A spectrum is left in the order that the passes give it, which the inverse undoes. The inverse
 * does not divide by the length. */
#ifndef WPX_KERNELS_STENCIL_FFT_H
#define WPX_KERNELS_STENCIL_FFT_H

#include "cpu/vector_doubles.h"

enum {
    MOST_RADIX = 4,
    MOST_PASSES = 8,
    CACHED_POINTS = 16 * 1024 / (2 * VEC_BYTES) /* stay in the first-level cache */
};

typedef struct fft_point {
    vec_f64 re;
    vec_f64 im;
} fft_point;

typedef struct fft_root {
    double re;
    double im;
} fft_root;

/* Each pass splits every span into `radix` parts, which are the next pass's spans. */
typedef struct fft {
    int32_t length; /* a multiple of 8, with no prime factor but 2 and 3 */
    int32_t passes;
    int32_t spans[MOST_PASSES + 1];
    int32_t wide_passes;   /* whose spans pass CACHED_POINTS */
    const fft_root *roots; /* exp(-2 pi i k / length) */
} fft;

/* `roots` has room for `length`. Long doubles leave each root within half a unit of its last place.
 */
static fft fft_prepare(int32_t length, fft_root *roots) {
    for (int32_t k = 0; k < length / 4; k++) {
        long double angle = 6.283185307179586476925286766559L * k / length;
        roots[k] = (fft_root){(double)cosl(angle), (double)-sinl(angle)};
    }
    for (int32_t k = length / 4; k < length; k++)
        roots[k] = (fft_root){roots[k - length / 4].im, -roots[k - length / 4].re};
    fft plan = {length, .spans = {length}, .roots = roots};
    for (int32_t span = length; span > 1;) {
        plan.wide_passes += span > CACHED_POINTS;
        span /= span % 4 == 0 ? 4 : span % 2 == 0 ? 2 : 3;
        plan.spans[++plan.passes] = span;
    }
    return plan;
}

VEC_INLINE fft_point plus(fft_point a, fft_point b) {
    return (fft_point){a.re + b.re, a.im + b.im};
}

VEC_INLINE fft_point minus(fft_point a, fft_point b) {
    return (fft_point){a.re - b.re, a.im - b.im};
}

VEC_INLINE fft_point times(fft_point a, fft_point b) {
    return (fft_point){vec_fma_f64(a.re, b.re, -(a.im * b.im)),
                       vec_fma_f64(a.im, b.re, a.re * b.im)};
}

VEC_INLINE fft_point times_conjugate(fft_point a, fft_point b) {
    return (fft_point){vec_fma_f64(a.re, b.re, a.im * b.im),
                       vec_fma_f64(a.im, b.re, -(a.re * b.im))};
}

/* centre - i * offset and centre + i * offset, exchanged for the inverse. */
VEC_INLINE void turn_about(fft_point centre, fft_point offset, bool inverse, fft_point *first,
                           fft_point *second) {
    *(inverse ? second : first) = (fft_point){centre.re + offset.im, centre.im - offset.re};
    *(inverse ? first : second) = (fft_point){centre.re - offset.im, centre.im + offset.re};
}

/* The transform of `radix` points. */
VEC_INLINE void butterfly(fft_point *p, int radix, bool inverse) {
    if (radix == 2) {
        fft_point sum = plus(p[0], p[1]);
        p[1] = minus(p[0], p[1]);
        p[0] = sum;
    } else if (radix == 3) {
        const double sine = 0.86602540378443864676; /* of a third of a turn */
        fft_point sum = plus(p[1], p[2]);
        fft_point difference = minus(p[1], p[2]);
        turn_about(minus(p[0], (fft_point){sum.re * 0.5, sum.im * 0.5}),
                   (fft_point){difference.re * sine, difference.im * sine}, inverse, &p[1], &p[2]);
        p[0] = plus(p[0], sum);
    } else {
        fft_point even = plus(p[0], p[2]);
        fft_point odd = plus(p[1], p[3]);
        turn_about(minus(p[0], p[2]), minus(p[1], p[3]), inverse, &p[1], &p[3]);
        p[0] = plus(even, odd);
        p[2] = minus(even, odd);
    }
}

/* Points `part` apart, where point r is turned by roots[r * turn]. */
VEC_INLINE void run_butterfly(fft_point *at, ptrdiff_t part, int radix, bool inverse,
                              const fft_root *roots, ptrdiff_t turn) {
    fft_point p[MOST_RADIX];
    VEC_UNROLL for (int r = 0; r < radix; r++) p[r] = at[r * part];
    if (!inverse)
        butterfly(p, radix, false);
    VEC_UNROLL for (int r = 1; r < radix; r++) {
        if (!turn)
            break;
        /* Subtracting zero spreads a value over the lanes at no cost, where adding would not. */
        fft_point root = {roots[r * turn].re - (vec_f64){0}, roots[r * turn].im - (vec_f64){0}};
        p[r] = inverse ? times_conjugate(p[r], root) : times(p[r], root);
    }
    if (inverse)
        butterfly(p, radix, true);
    VEC_UNROLL for (int r = 0; r < radix; r++) at[r * part] = p[r];
}

VEC_INLINE void run_radix(const fft *plan, int32_t span, int radix, bool inverse, fft_point *points,
                          int32_t count) {
    const fft_root *roots = plan->roots;
    ptrdiff_t part = span / radix;
    ptrdiff_t step = plan->length / span;
    for (fft_point *first = points; first < points + count; first += span) {
        run_butterfly(first, part, radix, inverse, roots, 0);
        for (ptrdiff_t k = 1; k < part; k++)
            run_butterfly(first + k, part, radix, inverse, roots, k * step);
    }
}

/* Passes [begin, end) over `count` points, last first for the inverse. */
VEC_INLINE void run_passes(const fft *plan, int32_t begin, int32_t end, bool inverse,
                           fft_point *points, int32_t count) {
    for (int32_t i = begin; i < end; i++) {
        const int32_t *span = &plan->spans[inverse ? begin + end - 1 - i : i];
        if (span[0] == 4 * span[1])
            run_radix(plan, *span, 4, inverse, points, count);
        else if (span[0] == 3 * span[1])
            run_radix(plan, *span, 3, inverse, points, count);
        else
            run_radix(plan, *span, 2, inverse, points, count);
    }
}

static void fft_forward(const fft *plan, fft_point *points) {
    int32_t span = plan->spans[plan->wide_passes];
    run_passes(plan, 0, plan->wide_passes, false, points, plan->length);
    for (int32_t first = 0; first < plan->length; first += span)
        run_passes(plan, plan->wide_passes, plan->passes, false, points + first, span);
}

static void fft_inverse(const fft *plan, fft_point *points) {
    int32_t span = plan->spans[plan->wide_passes];
    for (int32_t first = 0; first < plan->length; first += span)
        run_passes(plan, plan->wide_passes, plan->passes, true, points + first, span);
    run_passes(plan, 0, plan->wide_passes, true, points, plan->length);
}

#endif
