/* Makes a vector's worth of pixels from their taps, which may be anywhere. */
#ifndef WPX_KERNELS_GATHER_BLEND_SIMD_H
#define WPX_KERNELS_GATHER_BLEND_SIMD_H

#include "cpu/vector_lanes.h"

#include "cpu/vector_lookup.h"
#include "pixel/interpolate.h"

enum {
    MAX_TAP_WORDS = WPX_CUBIC_TAPS * WPX_MAX_PIXEL_BYTES / 4
};

/* What the kernels below are compiled for. */
typedef struct shape {
    wpx_type type;
    int channels;
    int taps;
} shape;

/* Where a vector's pixels come from. */
typedef struct taps {
    int32_t offsets[VEC_FLOATS]; /* of each first tap, in bytes */
    vec_f32 fraction_x;
    vec_f32 fraction_y;
} taps;

VEC_INLINE int pixel_bytes(shape of) {
    return of.channels * wpx_sample_bytes(of.type);
}

/* One row of each lane's taps, as words. Reads up to 3 bytes more. */
VEC_INLINE void gather_taps(const uint8_t *base, const int32_t *offsets, shape of, vec *words) {
    int count = (of.taps * pixel_bytes(of) + 3) / 4;
    VEC_UNROLL
    for (int i = 0; i + 1 < count; i += 2) {
        vec_wide two = vec_unzip_u32(vec_gather_two(base + 4 * i, offsets));
        words[i] = two.first;
        words[i + 1] = two.second;
    }
    if (count % 2)
        words[count - 1] = vec_gather(base + 4 * (count - 1), offsets);
}

/* Rearranges every unit of 4 or 8 bytes alike. `order` holds the indices for the first. */
VEC_INLINE vec rearranged(vec units, int unit_bytes, uint64_t order) {
    vec low = vec_splat((uint32_t)order);
    vec lanes = (vec)VEC_LANE_NUMBERS % 4;
    if (unit_bytes == 4)
        return vec_lookup(units, low + lanes * 0x04040404);
    vec high = vec_splat((uint32_t)(order >> 32));
    return vec_lookup(units, low + lanes % 2 * (high - low) + lanes / 2 * 0x08080808);
}

VEC_INLINE vec_f32 sample_of(const vec *words, int index, wpx_type type) {
    if (type == WPX_TYPE_F32)
        return (vec_f32)words[index];
    int bits = 8 * wpx_sample_bytes(type);
    int shift = index * bits % 32;
    vec word = words[index * bits / 32];
    vec whole = shift + bits == 32 ? word >> shift
                : shift            ? rearranged(word, 4, 0x80808000 + shift / 8)
                                   : word & ((1u << bits) - 1);
    return __builtin_convertvector((vec_s32)whole, vec_f32);
}

VEC_INLINE void blend_floats(const uint8_t *base, int64_t pitch, shape of, const taps *at,
                             vec *pixel) {
    vec_f32 down[WPX_MAX_CHANNELS][WPX_CUBIC_TAPS];
    for (int j = 0; j < of.taps; j++) {
        vec words[MAX_TAP_WORDS];
        gather_taps(base + j * pitch, at->offsets, of, words);
        VEC_UNROLL
        for (int c = 0; c < of.channels; c++) {
            vec_f32 across[WPX_CUBIC_TAPS];
            VEC_UNROLL
            for (int i = 0; i < of.taps; i++)
                across[i] = sample_of(words, i * of.channels + c, of.type);
            down[c][j] = wpx_interpolate(across, of.taps, at->fraction_x, of.type);
        }
    }
    int bits = 8 * wpx_sample_bytes(of.type);
    VEC_UNROLL
    for (int c = 0; c < of.channels; c++) {
        vec_f32 value = wpx_interpolate(down[c], of.taps, at->fraction_y, of.type);
        vec raw = of.type == WPX_TYPE_F32 ? (vec)value : vec_round(value, wpx_white(of.type));
        pixel[c * bits / 32] |= raw << c * bits % 32;
    }
}

/* Tap `index` of a row, with a block of four lanes for each pixel. Reads up to 4 bytes more. */
VEC_INLINE vec_f32 block_tap(const uint8_t *row, const int32_t *offsets, shape of, int index) {
    if (of.type == WPX_TYPE_F32)
        return (vec_f32)vec_gather_blocks(row + index * pixel_bytes(of), offsets);
    vec two = vec_gather_blocks(row + index / 2 * 2 * pixel_bytes(of), offsets);
    vec samples = (vec)VEC_LANE_NUMBERS % 4 + (uint32_t)(index % 2 * of.channels);
    return __builtin_convertvector((vec_s32)vec_lookup(two, samples * 0x0202 + 0x80800100),
                                   vec_f32);
}

/* Wide pixels cost less to gather with a channel in each lane. Makes pixel `i` of every four. */
VEC_INLINE vec blend_blocks(const uint8_t *base, int64_t pitch, shape of, const taps *at, int i) {
    vec spread = vec_splat(0x03020100 + 0x04040404 * i);
    vec_f32 fraction_x = (vec_f32)vec_lookup((vec)at->fraction_x, spread);
    vec_f32 fraction_y = (vec_f32)vec_lookup((vec)at->fraction_y, spread);
    vec_f32 down[WPX_CUBIC_TAPS];
    VEC_UNROLL
    for (int j = 0; j < of.taps; j++) {
        vec_f32 across[WPX_CUBIC_TAPS];
        VEC_UNROLL
        for (int index = 0; index < of.taps; index++)
            across[index] = block_tap(base + j * pitch, at->offsets + i, of, index);
        down[j] = wpx_interpolate(across, of.taps, fraction_x, of.type);
    }
    vec_f32 value = wpx_interpolate(down, of.taps, fraction_y, of.type);
    if (of.type == WPX_TYPE_F32)
        return (vec)value;
    return vec_lookup(vec_round(value, wpx_white(of.type)),
                      (vec)VEC_LANE_NUMBERS % 2 * 0x08080808 + 0x05040100);
}

/* One row's two u8 pixels, as a vector for each channel with the left one in its words' low halves.
 */
VEC_INLINE void gather_pairs(const uint8_t *base, const int32_t *offsets, int channels,
                             vec *pairs) {
    if (channels <= 2) {
        vec both = vec_gather(base, offsets);
        pairs[0] = rearranged(both, 4, channels == 1 ? 0x80018000 : 0x80028000);
        pairs[1] = rearranged(both, 4, 0x80038001);
        return;
    }
    uint64_t order = channels == 3 ? 0x8005800204030100 : 0x0706030205040100;
    vec_wide both = vec_gather_two(base, offsets);
    both = vec_unzip_u32(
        (vec_wide){rearranged(both.first, 8, order), rearranged(both.second, 8, order)});
    pairs[0] = both.first & 0x00ff00ff;
    pairs[1] = rearranged(both.first, 4, 0x80038001);
    pairs[2] = channels == 3 ? both.second : both.second & 0x00ff00ff;
    pairs[3] = rearranged(both.second, 4, 0x80038001);
}

VEC_INLINE vec blend_bytes(const uint8_t *base, int64_t pitch, shape of, const taps *at) {
    wpx_pair_weights weights = wpx_weigh_pairs(at->fraction_x, at->fraction_y);
    vec top[WPX_MAX_CHANNELS];
    vec bottom[WPX_MAX_CHANNELS];
    gather_pairs(base, at->offsets, of.channels, top);
    gather_pairs(base + pitch, at->offsets, of.channels, bottom);
    vec pixel = {0};
    VEC_UNROLL
    for (int c = 0; c < of.channels; c++) {
        vec sum = vec_dot_pairs(top[c], weights.top) + vec_dot_pairs(bottom[c], weights.bottom);
        pixel |= (sum + WPX_WEIGHT_HALF) >> (int)WPX_WEIGHT_BITS << 8 * c;
    }
    return pixel;
}

/* Pixels are written in order, so all but the last can spill into the next, and take one store. */
VEC_INLINE void put_pixel(uint8_t *out, int lane, const void *from, int bytes, int spill) {
    memcpy(out + lane * bytes, from, lane == VEC_FLOATS - 1 ? bytes : bytes + spill);
}

/* Pixels of up to 4 bytes are the lanes of one vector, and wider ones the blocks of four. */
VEC_INLINE void store_pixels(uint8_t *to, const vec *pixel, int bytes) {
    if (bytes <= 2) {
        vec packed = vec_pack_u32(pixel[0], pixel[0]);
        vec_store(to, bytes == 1 ? vec_pack_u16(packed, packed) : packed, bytes * VEC_FLOATS);
    } else if (bytes == 3) {
        vec_store_triples(to, pixel[0]);
    } else if (bytes == 4) {
        vec_store(to, pixel[0], VEC_BYTES);
    } else {
        VEC_UNROLL
        for (int lane = 0; lane < VEC_FLOATS; lane++)
            put_pixel(to, lane, (const uint8_t *)&pixel[lane % 4] + lane / 4 * VEC_BLOCK_BYTES,
                      bytes, (bytes <= 8 ? 8 : 16) - bytes);
    }
}

VEC_INLINE void blend(const uint8_t *base, int64_t pitch, shape of, const taps *at, uint8_t *out) {
    if (of.taps == WPX_NEAREST_TAPS) {
        VEC_UNROLL
        for (int lane = 0; lane < VEC_FLOATS; lane++)
            put_pixel(out, lane, base + at->offsets[lane], pixel_bytes(of),
                      of.channels == 3 ? wpx_sample_bytes(of.type) : 0);
        return;
    }
    vec pixel[WPX_MAX_PIXEL_BYTES / 4] = {0};
    if (of.taps == WPX_LINEAR_TAPS && of.type == WPX_TYPE_U8) {
        pixel[0] = blend_bytes(base, pitch, of, at);
    } else if (of.type != WPX_TYPE_U8 && of.channels >= 3) {
        VEC_UNROLL
        for (int i = 0; i < 4; i++)
            pixel[i] = blend_blocks(base, pitch, of, at, i);
    } else {
        blend_floats(base, pitch, of, at, pixel);
        if (pixel_bytes(of) > 4)
            vec_transpose(pixel);
    }
    store_pixels(out, pixel, pixel_bytes(of));
}

#endif
