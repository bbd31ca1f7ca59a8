/* The common conversions at the two ends of the passes. */
#include "cpu/vector_lanes.h"
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/steps_simd.h"
#include "kernels/resample/resampler.h"

VEC_INLINE void premultiply(const uint8_t *from, uint8_t *to, size_t bytes, int channels) {
    size_t at = 0;
    for (; at + VEC_BYTES <= bytes; at += VEC_BYTES)
        vec_store(to + at, wpx_premultiply_word(vec_load(from + at, VEC_BYTES), channels),
                  VEC_BYTES);
    vec_store(to + at, wpx_premultiply_word(vec_load(from + at, bytes - at), channels), VEC_BYTES);
}

/* A ragged end goes through a buffer, so that neither row is overrun. */
VEC_INLINE void convert(const uint8_t *from, wpx_type from_type, uint8_t *to, wpx_type to_type,
                        size_t samples) {
    size_t from_size = (size_t)wpx_sample_bytes(from_type);
    size_t to_size = (size_t)wpx_sample_bytes(to_type);
    vec_f32 values[STEP_VECTORS];
    size_t at = 0;
    for (; at + STEP_SAMPLES <= samples; at += STEP_SAMPLES) {
        load_step(from + at * from_size, from_type, values);
        store_step(to + at * to_size, to_type, values, false);
    }
    uint8_t rest[STEP_SAMPLES * sizeof(float)] = {0};
    memcpy(rest, from + at * from_size, (samples - at) * from_size);
    load_step(rest, from_type, values);
    store_step(rest, to_type, values, false);
    memcpy(to + at * to_size, rest, (samples - at) * to_size);
}

bool wpx_read_source_row_simd(const wpx_resample_band *band, const uint8_t *from, uint8_t *room) {
    const wpx_resampler *resampler = band->resampler;
    size_t samples =
        (size_t)(resampler->columns.end - resampler->columns.begin) * resampler->channels;
    if (!resampler->geometry.weighs_by_alpha) {
#define WIDEN(type) convert(from, type, room, WPX_TYPE_F32, samples);
        WPX_WITH_TYPE(resampler->how->type, WIDEN)
#undef WIDEN
        return true;
    }
    if (resampler->row_type != WPX_TYPE_U8)
        return false;
    if (resampler->channels == 4)
        premultiply(from, room, samples, 4);
    else
        premultiply(from, room, samples, 2);
    return true;
}

bool wpx_narrow_row_simd(const wpx_resample_band *band, const uint8_t *row, uint8_t *to) {
    size_t samples = (size_t)band->resampler->width * band->resampler->channels;
#define NARROW(type) convert(row, WPX_TYPE_F32, to, type, samples);
    WPX_WITH_TYPE(band->dst.first.type, NARROW)
#undef NARROW
    return true;
}
