/* Makes a pass of each step, and lists them. */
#include "kernels/filter/passes.h"

#include "kernels/filter/ring_steps.h"
#include "kernels/filter/row_steps.h"

/* A copy of the pass, which no store can alias, stays in registers. */
#define PASS(name, lanes, unroll)                                                                  \
    static void name(const wpx_pass *pass, size_t begin, size_t end) {                             \
        wpx_pass copy = *pass;                                                                     \
        vec_cover(name##_step, &copy, begin, end, lanes, unroll);                                  \
    }

/* Copies of few terms do too, once their loop is unrolled; this gains a quarter on small kernels.
 * `terms` is their number as a constant, or 0 for any. */
enum {
    FEW_TERMS = 6
};

VEC_INLINE void run_fill(vec_step step, const wpx_ring_pass *pass, size_t samples, size_t lanes,
                         int unroll, int32_t terms) {
    wpx_ring_pass copy = *pass;
    wpx_term few[FEW_TERMS];
    if (terms) {
        VEC_UNROLL for (int32_t i = 0; i < terms; i++) few[i] = pass->along[i];
        copy.along = few;
        copy.along_count = terms;
    }
    vec_cover_whole(step, &copy, samples, lanes, unroll);
}

VEC_INLINE size_t run_drain(vec_step step, const wpx_ring_pass *pass, size_t samples, size_t lanes,
                            int unroll, int32_t terms) {
    wpx_ring_pass copy = *pass;
    wpx_pair_term few[FEW_TERMS];
    if (terms) {
        VEC_UNROLL for (int32_t i = 0; i < terms; i++) few[i] = pass->down[i];
        copy.down = few;
        copy.down_count = terms;
    }
    return vec_cover_whole(step, &copy, samples, lanes, unroll);
}

#define WITH_TERMS(run, step, count, unroll)                                                       \
    ((count) == 2   ? run(step, pass, samples, VEC_BYTES, 1, 2)                                    \
     : (count) == 3 ? run(step, pass, samples, VEC_BYTES, 1, 3)                                    \
     : (count) == 4 ? run(step, pass, samples, VEC_BYTES, 1, 4)                                    \
     : (count) == 5 ? run(step, pass, samples, VEC_BYTES, 1, 5)                                    \
     : (count) == 6 ? run(step, pass, samples, VEC_BYTES, 1, 6)                                    \
                    : run(step, pass, samples, VEC_BYTES, unroll, 0))

VEC_INLINE void drain_rest(vec_step step, const wpx_ring_pass *pass, size_t at, size_t samples) {
    if (at < samples)
        step(pass, at, 1, samples - at);
}

#define FILL(name, lanes, unroll)                                                                  \
    static void name(const wpx_ring_pass *pass, size_t samples) {                                  \
        run_fill(name##_step, pass, samples, lanes, unroll, 0);                                    \
    }

#define DRAIN(name, lanes, unroll)                                                                 \
    static void name(const wpx_ring_pass *pass, size_t samples) {                                  \
        drain_rest(name##_step, pass, run_drain(name##_step, pass, samples, lanes, unroll, 0),     \
                   samples);                                                                       \
    }

/* A step's part of the ring must stay in the first-level cache from one column of the kernel to the
 * next, so the widest vectors take a tall kernel fewer at a time. Past 80 rows, no step fits.
 * The limits suit a cache of 32 KB; one of 48 KB loses much less than that gains. */
#define DRAIN_BY_HEIGHT(name, lanes, unroll)                                                       \
    static void name(const wpx_ring_pass *pass, size_t samples) {                                  \
        bool tall = VEC_BYTES == 64 && pass->height > 24 && pass->height <= 80;                    \
        size_t done = tall ? run_drain(name##_step, pass, samples, lanes, (unroll) / 2, 0)         \
                           : run_drain(name##_step, pass, samples, lanes, unroll, 0);              \
        drain_rest(name##_step, pass, done, samples);                                              \
    }

#define DRAIN_BY_TERMS(name, lanes, unroll)                                                        \
    static void name(const wpx_ring_pass *pass, size_t samples) {                                  \
        size_t done = WITH_TERMS(run_drain, name##_step, pass->down_count, unroll);                \
        drain_rest(name##_step, pass, done, samples);                                              \
    }

#define TYPED_STEP(name, step, ...)                                                                \
    VEC_INLINE void name##_step(const void *job, size_t at, int vectors, size_t count) {           \
        step(job, __VA_ARGS__, at, vectors, count);                                                \
    }

#define TYPED(kind, unroll, name, ...) TYPED_STEP(name, __VA_ARGS__) kind(name, VEC_FLOATS, unroll)
#define BYTE_DRAIN(kind, name, ...) TYPED_STEP(name, __VA_ARGS__) kind(name, VEC_BYTES, PAIR_STEPS)

PASS(down_u8, VEC_BYTES, WIDE_SUMS)
PASS(down_u16, VEC_BYTES / 2, WIDE_SUMS)
PASS(along_u8, VEC_BYTES, WIDE_SUMS / 2)
PASS(along_u16, VEC_BYTES / 2, WIDE_SUMS / 2)
TYPED(PASS, SUMS, filter_from_u8, float_step, WPX_TYPE_U8, WPX_TYPE_F32)
TYPED(PASS, SUMS, filter_from_u16, float_step, WPX_TYPE_U16, WPX_TYPE_F32)
TYPED(PASS, SUMS, filter_floats, float_step, WPX_TYPE_F32, WPX_TYPE_F32)
TYPED(PASS, SUMS, filter_to_u8, float_step, WPX_TYPE_F32, WPX_TYPE_U8)
TYPED(PASS, SUMS, filter_to_u16, float_step, WPX_TYPE_F32, WPX_TYPE_U16)

FILL(fill_fine_sums, VEC_BYTES, PAIR_STEPS)
FILL(fill_pairs, VEC_BYTES / 2, 2)
TYPED(FILL, 4, fill_from_u8, fill_floats_step, WPX_TYPE_U8)
TYPED(FILL, 4, fill_from_u16, fill_floats_step, WPX_TYPE_U16)
TYPED(FILL, 4, fill_from_f32, fill_floats_step, WPX_TYPE_F32)
BYTE_DRAIN(DRAIN_BY_TERMS, sums_to_u8, drain_sums_step, WPX_TYPE_U8)
BYTE_DRAIN(DRAIN, sums_to_f32, drain_sums_step, WPX_TYPE_F32)
BYTE_DRAIN(DRAIN, sharpening_to_u8, drain_sharpening_step, WPX_TYPE_U8)
BYTE_DRAIN(DRAIN, sharpening_to_f32, drain_sharpening_step, WPX_TYPE_F32)
BYTE_DRAIN(DRAIN_BY_TERMS, signed_to_u8, drain_signed_step, WPX_TYPE_U8)
BYTE_DRAIN(DRAIN, signed_to_f32, drain_signed_step, WPX_TYPE_F32)
TYPED(DRAIN, ROW_SUMS, drain_to_u8, drain_floats_step, WPX_TYPE_U8)
TYPED(DRAIN, ROW_SUMS, drain_to_u16, drain_floats_step, WPX_TYPE_U16)
TYPED(DRAIN_BY_HEIGHT, ROW_SUMS, drain_to_f32, drain_floats_step, WPX_TYPE_F32)

static void fill_sums(const wpx_ring_pass *pass, size_t samples) {
    WITH_TERMS(run_fill, fill_sums_step, pass->along_count, ROW_WIDE_SUMS);
}

#ifndef PASSES_TABLE
#define PASSES_TABLE wpx_passes_simd
#endif

const wpx_passes PASSES_TABLE = {
    .down_u8 = down_u8,
    .along_u8 = along_u8,
    .down_u16 = down_u16,
    .along_u16 = along_u16,
    .filter_from = {[WPX_TYPE_U8] = filter_from_u8,
                    [WPX_TYPE_U16] = filter_from_u16,
                    [WPX_TYPE_F32] = filter_floats},
    .filter_to = {[WPX_TYPE_U8] = filter_to_u8,
                  [WPX_TYPE_U16] = filter_to_u16,
                  [WPX_TYPE_F32] = filter_floats},
    .fill_sums = fill_sums,
    .fill_fine_sums = fill_fine_sums,
    .drain_sums = {[WPX_TYPE_U8] = sums_to_u8, [WPX_TYPE_F32] = sums_to_f32},
    .drain_sharpening = {[WPX_TYPE_U8] = sharpening_to_u8, [WPX_TYPE_F32] = sharpening_to_f32},
    .fill_pairs = fill_pairs,
    .drain_signed = {[WPX_TYPE_U8] = signed_to_u8, [WPX_TYPE_F32] = signed_to_f32},
    .fill_floats = {[WPX_TYPE_U8] = fill_from_u8,
                    [WPX_TYPE_U16] = fill_from_u16,
                    [WPX_TYPE_F32] = fill_from_f32},
    .drain_floats =
        {[WPX_TYPE_U8] = drain_to_u8, [WPX_TYPE_U16] = drain_to_u16, [WPX_TYPE_F32] = drain_to_f32},
};
