/* A run is made in two short loops, whose iterations overlap better than one long loop's would:
 * find the taps, then blend them. Taps beyond the interior are first copied into a patch, so the
 * blend knows nothing of borders. */
#include "ops/warp/sample_simd.h"

#include <stdlib.h>

#include "cpu/vector_lookup.h"

enum {
    MAX_TAP_WORDS = WPX_CUBIC_TAPS * WPX_MAX_PIXEL_BYTES / 4,
    PATCH_PITCH = 4 * MAX_TAP_WORDS,
    PATCH_BYTES = WPX_CUBIC_TAPS * PATCH_PITCH,
    ROWS_AHEAD = 3 /* slanted reads defeat the processor's own prefetching */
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

/* The part of the interior that 32-bit offsets from one row can reach: all of it, below 1 GiB. */
typedef struct window {
    wpx_interior bounds;
    int32_t row;
} window;

VEC_INLINE int pixel_bytes(shape of) {
    return of.channels * wpx_sample_bytes(of.type);
}

VEC_INLINE vec_f32 positions_at(const uint8_t *floats, int v) {
    return (vec_f32)vec_load(floats + v * VEC_BYTES, VEC_BYTES);
}

static window window_around(const wpx_warp_job *job, float y) {
    const int64_t most_bytes = 1 << 30;
    window near = {job->interior, 0};
    int64_t pitch = llabs(job->src.pitch);
    if (pitch * (job->src.height - 1) < most_bytes)
        return near;
    int32_t reach = (int32_t)(most_bytes / pitch) - WPX_CUBIC_TAPS;
    if (y >= near.bounds.top && y < near.bounds.bottom)
        near.row = (int32_t)y;
    near.bounds.top = WPX_MAX(near.bounds.top, (float)(near.row - reach));
    near.bounds.bottom = WPX_MIN(near.bounds.bottom, (float)(near.row + reach));
    return near;
}

VEC_INLINE bool all_inside(const wpx_interior *in, vec_f32 x, vec_f32 y) {
    return vec_all_set((x >= in->left) & (x < in->right) & (y >= in->top) & (y < in->bottom));
}

/* Finds the taps as if every position were in the window, and returns whether that is sure. */
VEC_INLINE bool find_taps(const window *near, uint32_t pitch, shape of, wpx_run run, int vectors,
                              taps *found) {
    const bool nearest = of.taps == WPX_NEAREST_TAPS;
    const uint32_t bytes = pixel_bytes(of);
    const uint32_t skipped = nearest ? WPX_ROUNDER_BITS : (of.taps - 1) / 2;
    const uint32_t origin = (near->row + skipped) * pitch + skipped * bytes;
    /* As unsigned words, floats keep their order, with NaN and the negative ones above the rest. */
    vec least[] = {vec_splat(UINT32_MAX), vec_splat(UINT32_MAX)};
    vec most[2] = {0};
    for (int v = 0; v < vectors; v++) {
        vec_f32 at[] = {positions_at(run.xs, v), positions_at(run.ys, v)};
        vec whole[2];
        VEC_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            least[axis] = vec_min_u32(least[axis], (vec)at[axis]);
            most[axis] = vec_max_u32(most[axis], (vec)at[axis]);
            whole[axis] = nearest ? (vec)(at[axis] + WPX_ROUNDER) : (vec)vec_truncate(at[axis]);
        }
        if (!nearest) {
            found[v].fraction_x = at[0] - __builtin_convertvector((vec_s32)whole[0], vec_f32);
            found[v].fraction_y = at[1] - __builtin_convertvector((vec_s32)whole[1], vec_f32);
        }
        vec_store(found[v].offsets, whole[1] * pitch + whole[0] * bytes - origin, VEC_BYTES);
    }
    return vec_all_set((vec_s32)(most[0] | most[1]) >= 0) &&
           all_inside(&near->bounds, (vec_f32)least[0], (vec_f32)least[1]) &&
           all_inside(&near->bounds, (vec_f32)most[0], (vec_f32)most[1]);
}

/* Copies each lane's taps into a patch of its own. */
VEC_INLINE void fill_patches(const wpx_warp_job *job, shape of, vec_f32 xs, vec_f32 ys,
                             uint8_t *patches, taps *found) {
    const wpx_edge *edge = &job->warp.edge;
    wpx_frame src = job->src;
    src.type = of.type;
    src.channels = of.channels;
    for (int lane = 0; lane < VEC_FLOATS; lane++) {
        int32_t columns[WPX_CUBIC_TAPS] = {WPX_OUTSIDE, WPX_OUTSIDE, WPX_OUTSIDE, WPX_OUTSIDE};
        int32_t rows[WPX_CUBIC_TAPS] = {0};
        bool is_position = wpx_is_position(xs[lane], ys[lane]);
        found->offsets[lane] = lane * PATCH_BYTES;
        found->fraction_x[lane] =
            is_position ? wpx_find_taps(xs[lane], of.taps, src.width, edge->border, columns) : 0;
        found->fraction_y[lane] =
            is_position ? wpx_find_taps(ys[lane], of.taps, src.height, edge->border, rows) : 0;
        for (int j = 0; j < of.taps; j++)
            for (int i = 0; i < of.taps; i++)
                memcpy(patches + lane * PATCH_BYTES + j * PATCH_PITCH + i * pixel_bytes(of),
                       wpx_tap_pixel(&src, edge, columns[i], rows[j]), pixel_bytes(of));
    }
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
        vec raw = of.type == WPX_TYPE_F32 ? (vec)value : vec_round(value, wpx_sample_max(of.type));
        pixel[c * bits / 32] |= raw << c * bits % 32;
    }
}

/* Tap `index` of a row, with a block of four lanes for each pixel. Reads up to 4 bytes more. */
VEC_INLINE vec_f32 block_tap(const uint8_t *row, const int32_t *offsets, shape of, int index) {
    if (of.type == WPX_TYPE_F32)
        return (vec_f32)vec_gather_blocks(row + index * pixel_bytes(of), offsets);
    vec two = vec_gather_blocks(row + index / 2 * 2 * pixel_bytes(of), offsets);
    vec samples = (vec)VEC_LANE_NUMBERS % 4 + (uint32_t)(index % 2 * of.channels);
    return __builtin_convertvector((vec_s32)vec_lookup(two, samples * 0x0202 + 0x80800100), vec_f32);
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
    return vec_lookup(vec_round(value, wpx_sample_max(of.type)), (vec)VEC_LANE_NUMBERS % 2 * 0x08080808 + 0x05040100);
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
            put_pixel(to, lane, (const uint8_t *)&pixel[lane % 4] + lane / 4 * VEC_BLOCK_BYTES, bytes,
                      (bytes <= 8 ? 8 : 16) - bytes);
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

VEC_INLINE void sample_run(const wpx_warp_job *job, shape of, wpx_run run, int vectors, uint8_t *out) {
    const window near = window_around(job, positions_at(run.ys, 0)[0]);
    const uint8_t *origin = wpx_row(&job->src, near.row);
    const int64_t src_pitch = job->src.pitch;
    const int64_t ahead = (of.taps / 2 + run.heading * (ROWS_AHEAD + of.taps / 2)) * src_pitch;
    const int vector_bytes = VEC_FLOATS * pixel_bytes(of);
    taps found[WPX_RUN_VECTORS];
    uint8_t patches[VEC_FLOATS * PATCH_BYTES];
    bool inside = find_taps(&near, (uint32_t)src_pitch, of, run, vectors, found);
    for (int v = 0; v < vectors; v++, out += vector_bytes) {
        const uint8_t *base = origin;
        int64_t pitch = src_pitch;
        if (__builtin_expect(!inside, false) && !all_inside(&near.bounds, positions_at(run.xs, v), positions_at(run.ys, v))) {
            fill_patches(job, of, positions_at(run.xs, v), positions_at(run.ys, v), patches,
                         &found[v]);
            base = patches;
            pitch = PATCH_PITCH;
        }
        VEC_UNROLL
        for (int at = 0; at < vector_bytes; at += WPX_CACHE_LINE) {
            __builtin_prefetch(base + found[v].offsets[at / pixel_bytes(of)] + ahead, 0, 2);
            __builtin_prefetch(out + at + WPX_BYTES_AHEAD);
        }
        __builtin_prefetch(run.xs + v * VEC_BYTES + WPX_BYTES_AHEAD);
        __builtin_prefetch(run.ys + v * VEC_BYTES + WPX_BYTES_AHEAD);
        blend(base, pitch, of, &found[v], out);
    }
}

#define SAMPLER(type, channels, taps)                                                              \
    static void sample_##type##_##channels##_##taps(const wpx_warp_job *job, const wpx_run *run, \
 int vectors, uint8_t *out) { \
        sample_run(job, (shape){WPX_TYPE_##type, channels, taps}, *run, vectors, out);                           \
    }
#define TABLE_ENTRY(type, channels, taps)                                                          \
    [WPX_TYPE_##type - 1][(channels)-1][(taps) / 2] = sample_##type##_##channels##_##taps,
#define EACH_TAPS(X, type, channels) X(type, channels, 1) X(type, channels, 2) X(type, channels, 4)
#define EACH_CHANNELS(X, type)                                                                     \
    EACH_TAPS(X, type, 1) EACH_TAPS(X, type, 2) EACH_TAPS(X, type, 3) EACH_TAPS(X, type, 4)
#define EACH_SHAPE(X) EACH_CHANNELS(X, U8) EACH_CHANNELS(X, U16) EACH_CHANNELS(X, F32)

EACH_SHAPE(SAMPLER)

wpx_run_sampler wpx_run_sampler_for(const wpx_warp_job *job) {
    static const wpx_run_sampler samplers[3][WPX_MAX_CHANNELS][3] = {EACH_SHAPE(TABLE_ENTRY)};
    return samplers[job->src.type - 1][job->src.channels - 1][job->warp.taps / 2];
}
