#include "kernels/pointwise/runs_simd.h"

#include "kernels/pointwise/steps_simd.h"

VEC_INLINE void convert_step(const uint8_t *from, wpx_type from_type, wpx_type through, uint8_t *to,
                             wpx_type to_type) {
    vec_f32 values[STEP_VECTORS];
    load_step(from, from_type, values);
    if (through != WPX_TYPE_F32) {
        uint8_t rounded[STEP_SAMPLES * sizeof(float)];
        store_step(rounded, through, values, false);
        load_step(rounded, through, values);
    }
    store_step(to, to_type, values, false);
}

/* A ragged end goes through a buffer, so that neither run is overrun. */
VEC_INLINE void convert(const void *from, wpx_type from_type, wpx_type through, void *to,
                        wpx_type to_type, size_t count) {
    size_t from_size = (size_t)wpx_sample_bytes(from_type);
    size_t to_size = (size_t)wpx_sample_bytes(to_type);
    const uint8_t *next = from;
    uint8_t *made = to;
    for (; count >= STEP_SAMPLES; count -= STEP_SAMPLES) {
        prefetch_step(next, from_type);
        convert_step(next, from_type, through, made, to_type);
        next += STEP_SAMPLES * from_size;
        made += STEP_SAMPLES * to_size;
    }
    if (!count)
        return;
    uint8_t rest[STEP_SAMPLES * sizeof(float)] = {0};
    convert_step(memcpy(rest, next, count * from_size), from_type, through, rest, to_type);
    memcpy(made, rest, count * to_size);
}

void wpx_widen_run(const uint8_t *from, wpx_type type, float *to, size_t count) {
#define WIDEN(type) convert(from, type, WPX_TYPE_F32, to, WPX_TYPE_F32, count);
    WPX_WITH_TYPE(type, WIDEN)
#undef WIDEN
}

void wpx_narrow_run(const float *from, uint8_t *to, wpx_type type, size_t count) {
#define NARROW(type) convert(from, WPX_TYPE_F32, WPX_TYPE_F32, to, type, count);
    WPX_WITH_TYPE(type, NARROW)
#undef NARROW
}

void wpx_round_run(float *values, wpx_type type, size_t count) {
#define ROUND(type)                                                                                \
    if ((type) != WPX_TYPE_F32)                                                                    \
        convert(values, WPX_TYPE_F32, type, values, WPX_TYPE_F32, count);
    WPX_WITH_TYPE(type, ROUND)
#undef ROUND
}

VEC_INLINE void move(const uint8_t *from, int64_t from_step, uint8_t *to, int64_t to_step,
                     size_t size, size_t count) {
#pragma GCC unroll 8
    for (; count > 0; count--, from += from_step, to += to_step)
        memcpy(to, from, size);
}

void wpx_move_run(const uint8_t *from, int64_t from_step, uint8_t *to, int64_t to_step,
                  wpx_type type, size_t count) {
    int64_t size = wpx_sample_bytes(type);
    if (from_step == size && to_step == size) {
        memcpy(to, from, count * (size_t)size);
        return;
    }
#define MOVE(type) move(from, from_step, to, to_step, WPX_SAMPLE_BYTES(type), count);
    WPX_WITH_TYPE(type, MOVE)
#undef MOVE
}
