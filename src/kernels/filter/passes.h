/* The SIMD filters' inner loops, each over one row or two. */
#ifndef WPX_KERNELS_FILTER_PASSES_H
#define WPX_KERNELS_FILTER_PASSES_H

#include "kernels/filter/filter.h"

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

    const uint8_t *next; /* a row that will be needed soon, to prefetch */
} wpx_pass;

/* Makes samples [begin, end) of pass->out; may also redo some before them. The passes that make
 * 16-bit or 32-bit fixed-point values write whole vectors, and the next read them so. */
typedef void wpx_pass_function(const wpx_pass *pass, size_t begin, size_t end);

/* A ring holds floats or pairs: the 16-bit values of an even row and the next, side by side. */
typedef struct wpx_pair_term {
    const uint8_t *pairs;
    uint32_t weights[2]; /* a pair of them for each row being made */
} wpx_pair_term;

/* Works on two rows at once. */
typedef struct wpx_ring_pass {
    const uint8_t *source[2]; /* for a drain, the rows that it filters */
    uint8_t *const *ring;     /* from the top */
    uint8_t *out[2];          /* a drain's may be the same, to make only the first */
    const uint8_t *next_source[2];
    const uint8_t *next_out[2];

    /* The drain's kernel, by columns. */
    const wpx_tap *weights;
    int32_t width;
    int32_t height;
    int32_t channels;

    /* Fixed point. */
    const wpx_term *along;
    const wpx_pair_term *down; /* made from `weights` */
    int32_t along_count;
    int32_t down_count;
    int32_t along_shift; /* for fine taps */
    int32_t start;       /* of a drain's sum */
    float scale;         /* from that sum to samples; or the gain of sharpening */

    /* From u8 results to f32. */
    float result_scale;
    float result_offset;
    bool streams; /* past the cache, to rows that start on a cache line */

    /* Floats. */
    int32_t group_columns;

    wpx_finish finish;
} wpx_ring_pass;

/* A fill makes a multiple of WPX_FILL_MULTIPLE samples; a drain may read the ring as far. */
typedef void wpx_ring_function(const wpx_ring_pass *pass, size_t samples);

enum {
    WPX_PAIR_BYTES = 4,
    WPX_FILL_MULTIPLE = 64,
    WPX_PASS_SLACK = 128 /* bytes: a row shorter than a step is still read and written whole */
};

/* The passes for one instruction set. Arrays are indexed by type, and hold the working types; the
 * drains of u8 make u8 or f32. */
typedef struct wpx_passes {
    /* Symmetric fixed-point taps: down the columns into sums twice as wide, then along those. */
    wpx_pass_function *down_u8, *along_u8;
    wpx_pass_function *down_u16, *along_u16;
    /* Float taps, from a type to f32 and from f32 to a type. */
    wpx_pass_function *filter_from[WPX_TYPE_SLOTS], *filter_to[WPX_TYPE_SLOTS];

    /* Symmetric taps on u8: along the rows into pairs of sums, then down those. */
    wpx_ring_function *fill_sums, *fill_fine_sums;
    wpx_ring_function *drain_sums[WPX_TYPE_SLOTS], *drain_sharpening[WPX_TYPE_SLOTS];
    /* Signed 16-bit weights on u8. */
    wpx_ring_function *fill_pairs, *drain_signed[WPX_TYPE_SLOTS];
    /* Float weights, from a type and to a type. */
    wpx_ring_function *fill_floats[WPX_TYPE_SLOTS], *drain_floats[WPX_TYPE_SLOTS];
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
