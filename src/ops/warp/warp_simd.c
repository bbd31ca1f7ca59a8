/* A pixel to each lane. A row is made in runs, and a run in three short loops, whose iterations
 * overlap better than one long loop's would: find the positions, find their taps, blend them.
 * Taps beyond the interior are first copied into a patch, so the blend knows nothing of borders. */
#include "cpu/vector_lanes.h"

#include "ops/warp/warp.h"

enum {
    RUN_VECTORS = 16,
    RUN_PIXELS = RUN_VECTORS * VEC_FLOATS,
    MAX_TAP_WORDS = WPX_CUBIC_TAPS * WPX_MAX_PIXEL_BYTES / 4,
    ROWS_AHEAD = 3 /* slanted reads defeat the processor's own prefetching */
};

/* What the kernels below are compiled for. */
typedef struct shape {
    wpx_type type;
    int channels;
    int taps;
} shape;

typedef struct run {
    vec_f32 x[RUN_VECTORS]; /* positions, and then their fractions */
    vec_f32 y[RUN_VECTORS];
    vec_s32 columns[RUN_VECTORS]; /* of the first tap, in bytes */
    vec_s32 rows[RUN_VECTORS];
    bool inside[RUN_VECTORS];
    uint8_t patches[VEC_FLOATS][WPX_CUBIC_TAPS][4 * MAX_TAP_WORDS];
} run;

VEC_INLINE int pixel_bytes(shape of) {
    return of.channels * wpx_sample_bytes(of.type);
}

/* wpx_swirl_source with a loop for each stage: whole, it is too long a chain to overlap the next.
 */
VEC_INLINE void swirl_positions(wpx_swirl_field field, wpx_swirl_style style, int32_t x, int32_t y,
                                int vectors, run *pixels) {
    vec_f32 ys = wpx_all((float)y);
    vec_f32 distances[RUN_VECTORS];
    vec_f32 angles[RUN_VECTORS];
    vec_s32 columns = VEC_LANE_NUMBERS + x;
    for (int v = 0; v < vectors; v++, columns += VEC_FLOATS) {
        pixels->x[v] = __builtin_convertvector(columns, vec_f32);
        distances[v] = wpx_swirl_distance(&field, pixels->x[v], ys);
    }
    for (int v = 0; v < vectors; v++)
        angles[v] = wpx_swirl_angle(&field, style, distances[v]);
    for (int v = 0; v < vectors; v++) {
        wpx_position source = wpx_swirl_turn(&field, style, pixels->x[v], ys, angles[v]);
        pixels->x[v] = source.x;
        pixels->y[v] = source.y;
    }
}

static void map_positions(const wpx_warp_job *job, int32_t x, int32_t y, int count, run *pixels) {
    pixels->x[(count - 1) / VEC_FLOATS] = pixels->y[(count - 1) / VEC_FLOATS] = wpx_all(0);
    if (job->map_x.channels == 1) {
        memcpy(pixels->x, wpx_row(&job->map_x, y) + x * sizeof(float), count * sizeof(float));
        memcpy(pixels->y, wpx_row(&job->map_y, y) + x * sizeof(float), count * sizeof(float));
        return;
    }
    const uint8_t *pairs = wpx_row(&job->map_x, y) + 2 * sizeof(float) * x;
    for (int i = 0; i < count; i++, pairs += 2 * sizeof(float)) {
        memcpy((uint8_t *)pixels->x + i * sizeof(float), pairs, sizeof(float));
        memcpy((uint8_t *)pixels->y + i * sizeof(float), pairs + sizeof(float), sizeof(float));
    }
}

/* Fills whole vectors. */
static void find_positions(const wpx_warp_job *job, int32_t x, int32_t y, int count, run *pixels) {
    int vectors = (int)wpx_divide_up(count, VEC_FLOATS);
    switch (job->warp.swirl.style) {
    case WPX_SWIRL_EXPONENTIAL:
        swirl_positions(job->warp.swirl, WPX_SWIRL_EXPONENTIAL, x, y, vectors, pixels);
        break;
    case WPX_SWIRL_QUADRATIC:
        swirl_positions(job->warp.swirl, WPX_SWIRL_QUADRATIC, x, y, vectors, pixels);
        break;
    case WPX_SWIRL_HYPERBOLIC:
        swirl_positions(job->warp.swirl, WPX_SWIRL_HYPERBOLIC, x, y, vectors, pixels);
        break;
    default:
        map_positions(job, x, y, count, pixels);
    }
}

/* Leaves alone the vectors that have a lane outside the interior. */
VEC_INLINE void find_taps(const wpx_warp_job *job, shape of, int vectors, run *pixels) {
    const wpx_interior in = job->interior;
    const int before = (of.taps - 1) / 2;
    for (int v = 0; v < vectors; v++) {
        vec_f32 x = pixels->x[v];
        vec_f32 y = pixels->y[v];
        pixels->inside[v] =
            vec_all_set((x >= in.left) & (x < in.right) & (y >= in.top) & (y < in.bottom));
        if (!pixels->inside[v])
            continue;
        vec_f32 whole_x = of.taps == WPX_NEAREST_TAPS ? vec_nearest(x) : vec_floor(x);
        vec_f32 whole_y = of.taps == WPX_NEAREST_TAPS ? vec_nearest(y) : vec_floor(y);
        vec_s32 columns = (__builtin_convertvector(whole_x, vec_s32) - before) * pixel_bytes(of);
        vec_s32 rows = __builtin_convertvector(whole_y, vec_s32) - before;
        pixels->x[v] = x - whole_x;
        pixels->y[v] = y - whole_y;
        pixels->columns[v] = columns;
        pixels->rows[v] = rows;
        int32_t later_row = WPX_MIN(rows[0] + of.taps + ROWS_AHEAD, job->src.height - 1);
        __builtin_prefetch(wpx_row(&job->src, later_row) + columns[0], 0, 2);
    }
}

/* Copies the taps of vector `v` into the patches, and turns its positions into fractions. */
VEC_INLINE void fill_patches(const wpx_warp_job *job, shape of, int v, run *pixels) {
    const wpx_edge *edge = &job->warp.edge;
    wpx_frame src = job->src;
    src.type = of.type;
    src.channels = of.channels;
    for (int lane = 0; lane < VEC_FLOATS; lane++) {
        float x = pixels->x[v][lane];
        float y = pixels->y[v][lane];
        int32_t columns[WPX_CUBIC_TAPS] = {WPX_OUTSIDE, WPX_OUTSIDE, WPX_OUTSIDE, WPX_OUTSIDE};
        int32_t rows[WPX_CUBIC_TAPS] = {0};
        bool is_position = wpx_is_position(x, y);
        pixels->x[v][lane] =
            is_position ? wpx_find_taps(x, of.taps, src.width, edge->border, columns) : 0;
        pixels->y[v][lane] =
            is_position ? wpx_find_taps(y, of.taps, src.height, edge->border, rows) : 0;
        for (int j = 0; j < of.taps; j++)
            for (int i = 0; i < of.taps; i++)
                memcpy(&pixels->patches[lane][j][i * pixel_bytes(of)],
                       wpx_tap_pixel(&src, edge, columns[i], rows[j]), pixel_bytes(of));
    }
}

/* One row of each lane's taps, as words. Reads up to 3 bytes more. */
VEC_INLINE void gather_taps(const uint8_t *const *at, int64_t offset, shape of, vec *words) {
    int count = (of.taps * pixel_bytes(of) + 3) / 4;
    VEC_UNROLL
    for (int i = 0; i + 1 < count; i += 2) {
        vec_wide two = vec_gather_two(at, offset + 4 * i);
        words[i] = two.first;
        words[i + 1] = two.second;
    }
    if (count % 2)
        words[count - 1] = vec_gather(at, offset + 4 * (count - 1));
}

VEC_INLINE vec_f32 sample_of(const vec *words, int index, wpx_type type) {
    if (type == WPX_TYPE_F32)
        return (vec_f32)words[index];
    int bits = 8 * wpx_sample_bytes(type);
    vec whole = words[index * bits / 32] >> index * bits % 32 & ((1u << bits) - 1);
    return __builtin_convertvector((vec_s32)whole, vec_f32);
}

VEC_INLINE void blend_floats(const uint8_t *const *at, int64_t pitch, shape of, vec_f32 fraction_x,
                             vec_f32 fraction_y, vec *pixel) {
    vec_f32 down[WPX_MAX_CHANNELS][WPX_CUBIC_TAPS];
    for (int j = 0; j < of.taps; j++) {
        vec words[MAX_TAP_WORDS];
        gather_taps(at, j * pitch, of, words);
        VEC_UNROLL
        for (int c = 0; c < of.channels; c++) {
            vec_f32 across[WPX_CUBIC_TAPS];
            VEC_UNROLL
            for (int i = 0; i < of.taps; i++)
                across[i] = sample_of(words, i * of.channels + c, of.type);
            down[c][j] = wpx_interpolate(across, of.taps, fraction_x, of.type);
        }
    }
    int bits = 8 * wpx_sample_bytes(of.type);
    VEC_UNROLL
    for (int c = 0; c < of.channels; c++) {
        vec_f32 value = wpx_interpolate(down[c], of.taps, fraction_y, of.type);
        vec raw = of.type == WPX_TYPE_F32 ? (vec)value : vec_round(value, wpx_sample_max(of.type));
        pixel[c * bits / 32] |= raw << c * bits % 32;
    }
}

/* Adds one row's two u8 pixels to each channel's sum. */
VEC_INLINE void add_pairs(const uint8_t *const *at, int64_t offset, shape of, vec weights,
                          vec *sums) {
    vec words[2] = {0};
    gather_taps(at, offset, of, words);
    vec left = words[0];
    vec right = of.channels == 4 ? words[1] : left >> 8 * of.channels % 32;
    if (of.channels == 3)
        right |= words[1] << 8;
    vec two_channels[] = {vec_join_halves(left, right << 16), vec_join_halves(left >> 16, right)};
    VEC_UNROLL
    for (int c = 0; c < of.channels; c++)
        sums[c] += vec_dot_pairs(two_channels[c / 2] >> 8 * (c % 2) & 0x00ff00ff, weights);
}

VEC_INLINE vec blend_bytes(const uint8_t *const *at, int64_t pitch, shape of, vec_f32 fraction_x,
                           vec_f32 fraction_y) {
    wpx_pair_weights weights = wpx_weigh_pairs(fraction_x, fraction_y);
    vec half = vec_splat(WPX_WEIGHT_HALF);
    vec sums[WPX_MAX_CHANNELS] = {half, half, half, half};
    add_pairs(at, 0, of, weights.top, sums);
    add_pairs(at, pitch, of, weights.bottom, sums);
    vec pixel = {0};
    VEC_UNROLL
    for (int c = 0; c < of.channels; c++)
        pixel |= sums[c] >> (int)WPX_WEIGHT_BITS << 8 * c;
    return pixel;
}

VEC_INLINE void store_pixels(uint8_t *to, const vec *pixel, int bytes) {
    if (bytes <= 2) {
        vec packed = pixel[0] & ((1u << 8 * bytes) - 1);
        packed = vec_pack_u32(packed, packed);
        vec_store(to, bytes == 1 ? vec_pack_u16(packed, packed) : packed, bytes * VEC_FLOATS);
    } else if (bytes == 3) {
        vec_store_triples(to, pixel[0]);
    } else if (bytes == 4) {
        vec_store(to, pixel[0], VEC_BYTES);
    } else {
        for (int lane = 0; lane < VEC_FLOATS; lane++) {
            VEC_UNROLL
            for (int at = 0; at < bytes; at += 4) {
                uint32_t word = pixel[at / 4][lane];
                memcpy(to + lane * bytes + at, &word, WPX_MIN(4, bytes - at));
            }
        }
    }
}

/* at[lane] is a pixel's first tap. */
VEC_INLINE void blend(const uint8_t *const *at, int64_t pitch, shape of, vec_f32 fraction_x,
                      vec_f32 fraction_y, uint8_t *out) {
    if (of.taps == WPX_NEAREST_TAPS && pixel_bytes(of) > 4) {
        VEC_UNROLL
        for (int lane = 0; lane < VEC_FLOATS; lane++)
            memcpy(out + lane * pixel_bytes(of), at[lane], pixel_bytes(of));
        return;
    }
    vec pixel[WPX_MAX_PIXEL_BYTES / 4] = {0};
    if (of.taps == WPX_NEAREST_TAPS)
        pixel[0] = vec_gather(at, 0);
    else if (of.taps == WPX_LINEAR_TAPS && of.type == WPX_TYPE_U8)
        pixel[0] = blend_bytes(at, pitch, of, fraction_x, fraction_y);
    else
        blend_floats(at, pitch, of, fraction_x, fraction_y, pixel);
    store_pixels(out, pixel, pixel_bytes(of));
}

VEC_INLINE void sample_run(const wpx_warp_job *job, shape of, int vectors, run *pixels,
                           uint8_t *out) {
    const wpx_frame src = job->src;
    find_taps(job, of, vectors, pixels);
    for (int v = 0; v < vectors; v++, out += VEC_FLOATS * pixel_bytes(of)) {
        const uint8_t *at[VEC_FLOATS];
        int64_t pitch = src.pitch;
        if (__builtin_expect(pixels->inside[v], true)) {
            VEC_UNROLL
            for (int lane = 0; lane < VEC_FLOATS; lane++)
                at[lane] = wpx_row(&src, pixels->rows[v][lane]) + pixels->columns[v][lane];
        } else {
            fill_patches(job, of, v, pixels);
            pitch = sizeof pixels->patches[0][0];
            VEC_UNROLL
            for (int lane = 0; lane < VEC_FLOATS; lane++)
                at[lane] = (const uint8_t *)&pixels->patches[lane];
        }
        blend(at, pitch, of, pixels->x[v], pixels->y[v], out);
    }
}

typedef void (*run_sampler)(const wpx_warp_job *job, int vectors, run *pixels, uint8_t *out);

#define SAMPLER(type, channels, taps)                                                              \
    static void sample_##type##_##channels##_##taps(const wpx_warp_job *job, int vectors,          \
                                                    run *pixels, uint8_t *out) {                   \
        sample_run(job, (shape){WPX_TYPE_##type, channels, taps}, vectors, pixels, out);           \
    }
#define TABLE_ENTRY(type, channels, taps)                                                          \
    [WPX_TYPE_##type - 1][(channels)-1][(taps) / 2] = sample_##type##_##channels##_##taps,
#define EACH_TAPS(X, type, channels) X(type, channels, 1) X(type, channels, 2) X(type, channels, 4)
#define EACH_CHANNELS(X, type)                                                                     \
    EACH_TAPS(X, type, 1) EACH_TAPS(X, type, 2) EACH_TAPS(X, type, 3) EACH_TAPS(X, type, 4)
#define EACH_SHAPE(X) EACH_CHANNELS(X, U8) EACH_CHANNELS(X, U16) EACH_CHANNELS(X, F32)

EACH_SHAPE(SAMPLER)

static const run_sampler samplers[3][WPX_MAX_CHANNELS][3] = {EACH_SHAPE(TABLE_ENTRY)};

static void warp_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    const wpx_warp_job *job = argument;
    run_sampler sample = samplers[job->src.type - 1][job->src.channels - 1][job->warp.taps / 2];
    int bytes = wpx_pixel_bytes(&job->dst);
    run pixels = {0};
    uint8_t ragged[RUN_PIXELS * WPX_MAX_PIXEL_BYTES];
    (void)scratch;
    for (int32_t y = begin; y < end; y++) {
        for (int32_t x = 0; x < job->dst.width; x += RUN_PIXELS) {
            int count = WPX_MIN(RUN_PIXELS, job->dst.width - x);
            uint8_t *out = wpx_row(&job->dst, y) + x * bytes;
            find_positions(job, x, y, count, &pixels);
            sample(job, (int)wpx_divide_up(count, VEC_FLOATS), &pixels,
                   count % VEC_FLOATS ? ragged : out);
            if (count % VEC_FLOATS)
                memcpy(out, ragged, count * bytes);
        }
    }
}

wpx_status wpx_warp_simd(const wpx_task *task) {
    return wpx_warp_rows(task, warp_rows);
}
