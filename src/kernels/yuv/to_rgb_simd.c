/* YUV to RGB over the vector layer. A lane has four pixels, and so two samples of U and of V. */
#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/yuv/to_rgb.h"

enum {
    LANE_PIXELS = 4,
    STEP_PIXELS = VEC_BYTES
};

typedef struct row_job {
    vec luma_indices; /* these three pick a lane's first sample from its words */
    vec chroma_indices[2];
    const uint8_t *luma[2]; /* of the row, and of the one below */
    const uint8_t
        *chroma[2][2]; /* U and V, in the row's own chroma and in the other that it takes */
    wpx_yuv_coefficients k;
    uint32_t quarters_down;
    uint32_t quarters_across[2]; /* for even pixels and odd ones */
} row_job;

/* A lane's samples, for each of its pixels. */
typedef struct lane_samples {
    vec y[LANE_PIXELS];
    vec u[LANE_PIXELS];
    vec v[LANE_PIXELS];
} lane_samples;

/* Here `planes` and `interpolates` are always constants. */

/* Whether a lane's pixels take two words of each plane. */
VEC_INLINE bool has_two_words(wpx_yuv_planes planes) {
    return planes == WPX_TWO_WIDE_PLANES || planes == WPX_ONE_PLANE;
}

VEC_INLINE vec_wide load_words(const uint8_t *row, ptrdiff_t x, wpx_yuv_planes planes) {
    size_t stride = 2 * (size_t)VEC_BLOCK_BYTES;
    if (!has_two_words(planes))
        return (vec_wide){vec_load(row + x, VEC_BYTES), vec_load(row + x, VEC_BYTES)};
    return vec_unzip_u32((vec_wide){vec_load_blocks(row + 2 * x, stride),
                                    vec_load_blocks(row + 2 * x + VEC_BLOCK_BYTES, stride)});
}

/* The sample that lies `offset` bytes after the one that `indices` picks. */
VEC_INLINE vec pick(vec words, vec indices, uint32_t offset, wpx_yuv_planes planes) {
    return vec_lookup(words, indices + offset * 0x0101) >>
           (planes == WPX_TWO_WIDE_PLANES ? WPX_P010_SHIFT : 0);
}

/* Only 8 bits have a least luma. */
VEC_INLINE void load_luma(const row_job *job, int row, ptrdiff_t x, wpx_yuv_planes planes,
                          int32_t least, vec *luma) {
    vec_wide words = load_words(job->luma[row], x, planes);
    vec floor = vec_splat((uint32_t)least * 0x01010101);
    vec_prefetch_ahead(job->luma[row] + (x << has_two_words(planes)), 1);
    VEC_UNROLL
    for (uint32_t i = 0; i < LANE_PIXELS; i++)
        luma[i] = pick(vec_max_u8(i < 2 ? words.first : words.second, floor), job->luma_indices,
                       has_two_words(planes) ? i % 2 * 2 : i, planes);
}

/* A lane's two samples of U, which is component 0, or of V. */
VEC_INLINE vec_wide load_two(const row_job *job, int row, int component, ptrdiff_t x,
                             wpx_yuv_planes planes) {
    if (planes == WPX_THREE_PLANES) {
        vec both = vec_widen_u16(vec_load(job->chroma[row][component] + (x >> 1), VEC_BYTES / 2));
        return (vec_wide){both & 0xff, both >> 8};
    }
    vec_wide words =
        load_words(planes == WPX_ONE_PLANE ? job->luma[0] : job->chroma[row][0], x, planes);
    vec indices = job->chroma_indices[component];
    return (vec_wide){pick(words.first, indices, 0, planes),
                      pick(words.second, indices, has_two_words(planes) ? 0 : 2, planes)};
}

/* Four times as large. Each half of a word is blended alone. */
VEC_INLINE vec blend(vec own, vec other, uint32_t quarters) {
    return (vec)((vec_u16)own * (uint16_t)(4 - quarters) + (vec_u16)other * (uint16_t)quarters);
}

/* Between the two rows, with U in the low halves and V in the high ones. */
VEC_INLINE vec_wide load_blended(const row_job *job, ptrdiff_t x, wpx_yuv_planes planes) {
    vec_wide rows[2];
    VEC_UNROLL
    for (int row = 0; row < 2; row++) {
        vec_wide u = load_two(job, row, 0, x, planes);
        vec_wide v = load_two(job, row, 1, x, planes);
        rows[row] = (vec_wide){u.first | v.first << 16, u.second | v.second << 16};
    }
    return (vec_wide){blend(rows[0].first, rows[1].first, job->quarters_down),
                      blend(rows[0].second, rows[1].second, job->quarters_down)};
}

VEC_INLINE void load_chroma(const row_job *job, ptrdiff_t x, wpx_yuv_planes planes,
                            bool interpolates, lane_samples *samples) {
    if (!interpolates) {
        vec_wide u = load_two(job, 0, 0, x, planes);
        vec_wide v = load_two(job, 0, 1, x, planes);
        VEC_UNROLL
        for (int i = 0; i < LANE_PIXELS; i++) {
            samples->u[i] = i < 2 ? u.first : u.second;
            samples->v[i] = i < 2 ? v.first : v.second;
        }
        return;
    }
    vec_wide before = load_blended(job, x - 2, planes);
    vec_wide after = load_blended(job, x + 2, planes);
    vec around[] = {before.first, before.second, after.first, after.second};
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++) {
        int own = 1 + i / 2;
        vec both =
            blend(around[own], around[i % 2 ? own + 1 : own - 1], job->quarters_across[i % 2]);
        samples->u[i] = both & 0xffff;
        samples->v[i] = both >> 16;
    }
}

VEC_INLINE void store_bytes(const wpx_yuv_coefficients *k, const lane_samples *samples,
                            int32_t channels, uint8_t *to) {
    vec_s32 sums[3][LANE_PIXELS];
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++) {
        vec_s32 y = (vec_s32)samples->y[i] * k->luma;
        vec_s32 u = (vec_s32)samples->u[i];
        vec_s32 v = (vec_s32)samples->v[i];
        sums[0][i] = (y + (v * k->red_v + k->bias[0])) >> WPX_YUV_SHIFT;
        sums[1][i] = (y + (u * k->green_u + v * k->green_v + k->bias[1])) >> WPX_YUV_SHIFT;
        sums[2][i] = (y + (u * k->blue_u + k->bias[2])) >> WPX_YUV_SHIFT;
    }
    vec planes[] = {vec_saturate_blocks(sums[0]), vec_saturate_blocks(sums[1]),
                    vec_saturate_blocks(sums[2]), vec_splat(UINT32_MAX)};
    vec_prefetch_ahead(to, 3 * STEP_PIXELS);
    if (channels == 3)
        vec_store_pixels(to, planes, 3, 1, true);
    else
        vec_store_pixels(to, planes, 4, 1, true);
}

/* A lane's samples lie side by side in the result, so a transposition of each four words orders
 * them. The last two arguments are constants. */
VEC_INLINE void store_reals_as(const wpx_rgb_form *form, const lane_samples *samples, uint8_t *to,
                               wpx_type type, int channels) {
    vec words[LANE_PIXELS * WPX_MAX_CHANNELS] = {0};
    int per_word = 4 / wpx_sample_bytes(type);
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++) {
        vec_f32 pixel[] = {{0}, {0}, {0}, wpx_all(wpx_white(type))};
        wpx_yuv_to_reals(form, type, (vec_s32)samples->y[i], (vec_s32)samples->u[i],
                         (vec_s32)samples->v[i], pixel);
        VEC_UNROLL
        for (int c = 0; c < channels; c++) {
            int sample = i * channels + c;
            vec bits = type == WPX_TYPE_F32 ? (vec)pixel[c] : (vec)wpx_nearest_ints(pixel[c]);
            words[sample / per_word] |= bits << 16 * (sample % per_word);
        }
    }
    size_t count = (size_t)(LANE_PIXELS * channels / per_word);
    VEC_UNROLL
    for (size_t first = 0; first < count; first += 4) {
        vec_transpose(words + first);
        VEC_UNROLL
        for (size_t lane = 0; lane < VEC_FLOATS; lane++)
            memcpy(to + 4 * (lane * count + first),
                   (const uint8_t *)&words[first + lane % 4] + lane / 4 * VEC_BLOCK_BYTES,
                   4 * WPX_MIN(count - first, 4));
    }
}

/* Not inline, since every way of loading would otherwise have its own four copies. */
static __attribute__((noinline)) void store_reals(const wpx_rgb_form *form,
                                                  const lane_samples *samples, uint8_t *to) {
    if (form->type == WPX_TYPE_U16 && form->channels == 3)
        store_reals_as(form, samples, to, WPX_TYPE_U16, 3);
    else if (form->type == WPX_TYPE_U16)
        store_reals_as(form, samples, to, WPX_TYPE_U16, 4);
    else if (form->channels == 3)
        store_reals_as(form, samples, to, WPX_TYPE_F32, 3);
    else
        store_reals_as(form, samples, to, WPX_TYPE_F32, 4);
}

static vec indices_of(const wpx_yuv_frame *frame, int32_t offset) {
    uint32_t high = frame->sample_bytes == 2 ? (uint32_t)offset + 1 : VEC_NO_BYTE;
    return vec_stepping_indices(0x80800000 | high << 8 | (uint32_t)offset, 4);
}

static row_job job_of(const wpx_rgb_row *row) {
    const wpx_yuv_frame *frame = row->frame;
    wpx_chroma_taps down = wpx_chroma_rows(frame, row->y);
    bool is_between = frame->chroma == WPX_CHROMA_CENTER;
    row_job job = {.k = frame->to_rgb,
                   .luma_indices = indices_of(frame, wpx_luma_offset(frame)),
                   .quarters_down = (uint32_t)down.quarters,
                   .quarters_across = {is_between, is_between ? 1 : 2}};
    for (int i = 0; i < 2; i++) {
        const wpx_yuv_component *component = i ? &frame->v : &frame->u;
        int32_t offset = wpx_chroma_offset(frame, component);
        job.luma[i] = wpx_yuv_row(&frame->y, row->image, row->y + (i && row->rgb_below)) -
                      wpx_luma_offset(frame);
        job.chroma[0][i] = wpx_yuv_row(component, row->image, down.own) - offset;
        job.chroma[1][i] = wpx_yuv_row(component, row->image, down.other) - offset;
        job.chroma_indices[i] = indices_of(frame, offset);
    }
    return job;
}

static wpx_rgb_row part_of(const wpx_rgb_row *row, int32_t begin, int32_t end) {
    int64_t skipped =
        (int64_t)(begin - row->begin) * row->form->channels * wpx_sample_bytes(row->form->type);
    wpx_rgb_row part = *row;
    part.begin = begin;
    part.end = end;
    part.rgb += skipped;
    part.rgb_below = row->rgb_below ? row->rgb_below + skipped : NULL;
    return part;
}

/* Both ends are even. `makes_bytes` is a constant too. */
VEC_INLINE void make_steps(const wpx_rgb_row *row, wpx_yuv_planes planes, bool interpolates,
                           bool makes_bytes) {
    const wpx_rgb_row own = *row;
    const row_job job = job_of(row);
    int32_t channels = own.form->channels;
    ptrdiff_t pixel_bytes = (ptrdiff_t)channels * wpx_sample_bytes(own.form->type);
    for (ptrdiff_t next = own.begin; next < own.end; next += STEP_PIXELS) {
        ptrdiff_t x = WPX_MIN(next, own.end - STEP_PIXELS);
        lane_samples samples;
        load_chroma(&job, x, planes, interpolates, &samples);
        VEC_UNROLL
        for (int i = 0; i < 2; i++) {
            if (i && (interpolates || planes == WPX_ONE_PLANE || !own.rgb_below))
                break;
            uint8_t *to = (i ? own.rgb_below : own.rgb) + (x - own.begin) * pixel_bytes;
            load_luma(&job, i, x, planes, makes_bytes ? job.k.least_luma : 0, samples.y);
            if (makes_bytes)
                store_bytes(&job.k, &samples, channels, to);
            else
                store_reals(own.form, &samples, to);
        }
    }
}

VEC_INLINE void make_steps_of(const wpx_rgb_row *row, wpx_yuv_planes planes) {
    bool interpolates = row->frame->chroma != WPX_CHROMA_REPEATED;
    if (row->form->type != WPX_TYPE_U8)
        make_steps(row, planes, interpolates, false);
    else if (interpolates)
        make_steps(row, planes, true, true);
    else
        make_steps(row, planes, false, true);
}

void wpx_rgb_row_simd(const wpx_rgb_row *row) {
    /* The outer pairs have no neighbour to load. */
    int32_t margin = row->frame->chroma == WPX_CHROMA_REPEATED ? 0 : 2;
    int32_t begin = WPX_MAX((row->begin + 1) & ~1, margin);
    int32_t end = WPX_MIN(row->end & ~1, row->frame->width - margin);
    if (end - begin < STEP_PIXELS) {
        wpx_rgb_row_reference(row);
        return;
    }
    wpx_rgb_row parts[] = {part_of(row, row->begin, begin), part_of(row, begin, end),
                           part_of(row, end, row->end)};
    wpx_rgb_row_reference(&parts[0]);
#define MAKE(planes) make_steps_of(&parts[1], planes);
    WPX_WITH_YUV_PLANES(wpx_planes_of(row->frame), MAKE)
#undef MAKE
    wpx_rgb_row_reference(&parts[2]);
}
