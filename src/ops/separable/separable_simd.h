/* The two passes of the SIMD separable filter, each over one row. */
#ifndef WPX_OPS_SEPARABLE_SIMD_H
#define WPX_OPS_SEPARABLE_SIMD_H

#include "ops/separable/separable.h"

/* Fixed-point taps are symmetric, so a pass is a sum of weight * (near + far). */
typedef struct wpx_term {
    int32_t near;    /* down a column, an index into `rows`; along a row, an offset in bytes */
    int32_t far;     /* likewise */
    uint32_t weight; /* repeated across the word, to fill a vector */
} wpx_term;

typedef struct wpx_pass {
    const wpx_axis *axis;
    const wpx_term *terms; /* for fixed-point taps */
    int32_t term_count;
    int32_t channels;
    const uint8_t *const *rows; /* the first pass reads one source row for each tap */
    const uint8_t *sums;        /* the second reads the first's sums, from under its first tap */
    uint8_t *out;
    /* Rows that will be needed soon, for the second pass to prefetch. */
    const uint8_t *next_source;
    const uint8_t *next_out;
} wpx_pass;

/* Makes samples [begin, end) of pass->out; may also redo some before them. */
typedef void (*wpx_pass_function)(const wpx_pass *pass, size_t begin, size_t end);

typedef struct wpx_passes {
    wpx_pass_function down;
    wpx_pass_function along;
    int32_t sum_bytes; /* of one first-pass sum, whose meaning is the passes' own business */
} wpx_passes;

wpx_passes wpx_separable_passes(const wpx_separable *filter, wpx_type src, wpx_type dst);

#endif
