/* The SIMD filters' inner loops, each over one row. */
#ifndef WPX_OPS_FILTER_PASSES_H
#define WPX_OPS_FILTER_PASSES_H

#include "ops/filter/filter.h"

/* Fixed-point taps are applied two at a time. */
typedef struct wpx_term {
    int32_t near;    /* an index into `rows`, or an offset in bytes from `sums` */
    int32_t far;     /* likewise */
    uint32_t weight; /* near's and far's side by side, repeated across the word */
} wpx_term;

typedef struct wpx_pass {
    const wpx_tap *taps; /* float ones */
    int32_t group;       /* how many of them make a chain */
    const wpx_term *terms;
    int32_t count; /* of taps or terms */
    /* The input: a row for each tap or, for terms along a row, 16-bit values around `sums`. */
    const uint8_t *const *rows;
    const uint8_t *sums;
    uint8_t *out;

    wpx_finish finish;
    const uint8_t *centre; /* the source row, for sharpening */
    int32_t start;         /* of a signed sum */
    float scale;           /* from that sum to samples */

    /* Rows that will be needed soon, for a pass that only computes to prefetch; or NULL. */
    const uint8_t *next_source;
    const uint8_t *next_out;
} wpx_pass;

/* Makes samples [begin, end) of pass->out; may also redo some before them. The passes that make
 * 16-bit or 32-bit fixed-point values write whole vectors, and the next read them so. */
typedef void wpx_pass_function(const wpx_pass *pass, size_t begin, size_t end);

enum {
    WPX_SAMPLE_TYPES = 3,
    WPX_PASS_SLACK = 128 /* bytes: a row shorter than a step is still read and written whole */
};

/* The passes for one instruction set. Arrays are indexed by a type less WPX_TYPE_U8. */
typedef struct wpx_passes {
    /* Symmetric fixed-point taps: down the columns into sums twice as wide, then along those. */
    wpx_pass_function *down_u8, *along_u8, *along_u8_sharpening;
    wpx_pass_function *down_u16, *along_u16;
    /* Signed 16-bit taps: rows[0] from u8 to 16 bits, then any terms over those to u8. */
    wpx_pass_function *widen_u8, *signed_u8;
    /* Float taps, from a type to f32 and from f32 to a type. */
    wpx_pass_function *filter_from[WPX_SAMPLE_TYPES], *filter_to[WPX_SAMPLE_TYPES];
    /* rows[0] as floats. */
    wpx_pass_function *floats_from[WPX_SAMPLE_TYPES];
} wpx_passes;

extern const wpx_passes wpx_passes_simd, wpx_passes_avx512;

static inline const wpx_passes *wpx_passes_for(const wpx_context *context) {
#ifdef __x86_64__
    if (context->path == WPX_PATH_AVX512)
        return &wpx_passes_avx512;
#endif
    (void)context;
    return &wpx_passes_simd;
}

#endif
