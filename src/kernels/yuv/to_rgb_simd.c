/* YUV to RGB over the vector layer. A lane has four pixels, and so two pairs of chroma. A pair is a
 * word with U in its low half and V in its high one, so both are interpolated at once. */
#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/yuv/to_rgb.h"

enum {
    LANE_PIXELS = 4,
    STEP_PIXELS = VEC_BYTES
};

typedef struct row_job {
    wpx_yuv_coefficients k;
    wpx_rgb_form form;
    const uint8_t *luma;
    const uint8_t *u[2]; /* of the row's own chroma, and of the other that it takes a part of */
    const uint8_t *v[2]; /* I420 only: otherwise `u` is the start of a row of both */
    vec indices;         /* of a lane's first pair */
    uint32_t luma_shift;
    uint32_t luma_mask;
    uint32_t chroma_shift;
    uint16_t quarters_down;
    uint16_t quarters_across[2]; /* for even pixels and odd ones */
} row_job;

/* The even words of two vectors, and the odd ones. */
VEC_INLINE vec_wide load_unzipped(const uint8_t *from) {
    size_t stride = 2 * (size_t)VEC_BLOCK_BYTES;
    return vec_unzip_u32(
        (vec_wide){vec_load_blocks(from, stride), vec_load_blocks(from + VEC_BLOCK_BYTES, stride)});
}

/* `step` is the frame's chroma_step, as a constant. */
VEC_INLINE void load_luma(const row_job *job, ptrdiff_t x, int step, vec *luma) {
    vec_wide words = {vec_load(job->luma + x, VEC_BYTES), vec_splat(0)};
    if (step == 4)
        words = load_unzipped(job->luma + 2 * x);
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++)
        luma[i] = step == 4
                      ? (i < 2 ? words.first : words.second) >> (job->luma_shift + 16 * (i % 2)) &
                            job->luma_mask
                      : words.first >> 8 * i & 0xff;
}

VEC_INLINE vec_wide load_pairs(const row_job *job, int row, ptrdiff_t pair, int step) {
    const uint8_t *from = job->u[row] + pair * step;
    if (step == 4) {
        vec_wide words = load_unzipped(from);
        return (vec_wide){vec_lookup(words.first, job->indices) >> job->chroma_shift & 0x03ff03ff,
                          vec_lookup(words.second, job->indices) >> job->chroma_shift & 0x03ff03ff};
    }
    vec words = step == 2 ? vec_load(from, VEC_BYTES)
                          : vec_widen_u16(vec_load(from, VEC_BYTES / 2)) |
                                vec_widen_u16(vec_load(job->v[row] + pair, VEC_BYTES / 2)) << 16;
    return (vec_wide){vec_lookup(words, job->indices),
                      vec_lookup(words, job->indices + step * 0x01010101)};
}

/* Four times as large. */
VEC_INLINE vec blend(vec own, vec other, uint16_t quarters) {
    return (vec)((vec_u16)own * (uint16_t)(4 - quarters) + (vec_u16)other * quarters);
}

VEC_INLINE vec_wide load_blended(const row_job *job, ptrdiff_t pair, int step) {
    vec_wide own = load_pairs(job, 0, pair, step);
    vec_wide other = load_pairs(job, 1, pair, step);
    return (vec_wide){blend(own.first, other.first, job->quarters_down),
                      blend(own.second, other.second, job->quarters_down)};
}

VEC_INLINE void load_chroma(const row_job *job, ptrdiff_t x, int step, bool interpolates,
                            vec *chroma) {
    if (!interpolates) {
        vec_wide pairs = load_pairs(job, 0, x / 2, step);
        chroma[0] = chroma[1] = pairs.first;
        chroma[2] = chroma[3] = pairs.second;
        return;
    }
    vec_wide before = load_blended(job, x / 2 - 1, step);
    vec_wide after = load_blended(job, x / 2 + 1, step);
    chroma[0] = blend(before.second, before.first, job->quarters_across[0]);
    chroma[1] = blend(before.second, after.first, job->quarters_across[1]);
    chroma[2] = blend(after.first, before.second, job->quarters_across[0]);
    chroma[3] = blend(after.first, after.second, job->quarters_across[1]);
}

VEC_INLINE void store_bytes(const row_job *job, const vec *luma, const vec *chroma, uint8_t *to) {
    const wpx_yuv_coefficients *k = &job->k;
    vec_s32 sums[3][LANE_PIXELS];
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++) {
        vec_s32 y = (vec_s32)vec_max_u32(luma[i], vec_splat((uint32_t)k->least_luma)) * k->luma;
        vec_s32 u = (vec_s32)(chroma[i] & 0xffff);
        vec_s32 v = (vec_s32)(chroma[i] >> 16);
        sums[0][i] = (y + (v * k->red_v + k->bias[0])) >> WPX_YUV_SHIFT;
        sums[1][i] = (y + (u * k->green_u + v * k->green_v + k->bias[1])) >> WPX_YUV_SHIFT;
        sums[2][i] = (y + (u * k->blue_u + k->bias[2])) >> WPX_YUV_SHIFT;
    }
    vec planes[] = {vec_saturate_blocks(sums[0]), vec_saturate_blocks(sums[1]),
                    vec_saturate_blocks(sums[2]), vec_splat(UINT32_MAX)};
    vec_prefetch_ahead(to, 3 * STEP_PIXELS);
    if (job->form.channels == 3)
        vec_store_pixels(to, planes, 3, 1, true);
    else
        vec_store_pixels(to, planes, 4, 1, true);
}

/* A lane's samples lie side by side in the result, so a transposition of each four words orders
 * them. The last two arguments are constants. */
VEC_INLINE void store_reals_as(const wpx_rgb_form *form, const vec *luma, const vec *chroma,
                               uint8_t *to, wpx_type type, int channels) {
    vec words[LANE_PIXELS * WPX_MAX_CHANNELS] = {0};
    int per_word = 4 / wpx_sample_bytes(type);
    VEC_UNROLL
    for (int i = 0; i < LANE_PIXELS; i++) {
        vec_f32 pixel[] = {{0}, {0}, {0}, wpx_all(wpx_white(type))};
        wpx_yuv_to_reals(form, type, (vec_s32)luma[i], (vec_s32)(chroma[i] & 0xffff),
                         (vec_s32)(chroma[i] >> 16), pixel);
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
static __attribute__((noinline)) void store_reals(const wpx_rgb_form *form, const vec *luma,
                                                  const vec *chroma, uint8_t *to) {
    if (form->type == WPX_TYPE_U16 && form->channels == 3)
        store_reals_as(form, luma, chroma, to, WPX_TYPE_U16, 3);
    else if (form->type == WPX_TYPE_U16)
        store_reals_as(form, luma, chroma, to, WPX_TYPE_U16, 4);
    else if (form->channels == 3)
        store_reals_as(form, luma, chroma, to, WPX_TYPE_F32, 3);
    else
        store_reals_as(form, luma, chroma, to, WPX_TYPE_F32, 4);
}

static row_job job_of(const wpx_rgb_row *row) {
    const wpx_yuv_frame *frame = row->frame;
    wpx_chroma_taps down = wpx_chroma_rows(frame, row->y);
    bool is_wide = frame->sample_bytes == 2;
    bool is_planar = frame->chroma_step == 1;
    bool is_between = frame->chroma == WPX_CHROMA_CENTER;
    uint32_t u = is_planar ? 0 : (uint32_t)wpx_chroma_offset(frame, &frame->u);
    uint32_t v = is_planar ? 2 : (uint32_t)wpx_chroma_offset(frame, &frame->v);
    uint32_t low_bytes = u | v << 16;
    uint32_t high_bytes = is_wide ? low_bytes + 0x10001 : VEC_NO_BYTE * 0x10001;
    return (row_job){frame->to_rgb,
                     *row->form,
                     wpx_yuv_row(&frame->y, row->image, row->y) - wpx_luma_offset(frame),
                     {wpx_yuv_row(&frame->u, row->image, down.own) - u,
                      wpx_yuv_row(&frame->u, row->image, down.other) - u},
                     {wpx_yuv_row(&frame->v, row->image, down.own),
                      wpx_yuv_row(&frame->v, row->image, down.other)},
                     vec_stepping_indices(low_bytes | high_bytes << 8, 4),
                     is_wide ? WPX_P010_SHIFT : 8 * (uint32_t)wpx_luma_offset(frame),
                     is_wide ? 0x3ff : 0xff,
                     is_wide ? WPX_P010_SHIFT : 0,
                     (uint16_t)down.quarters,
                     {is_between, is_between ? 1 : 2}};
}

static wpx_rgb_row part_of(const wpx_rgb_row *row, int32_t begin, int32_t end) {
    wpx_rgb_row part = *row;
    part.begin = begin;
    part.end = end;
    part.rgb +=
        (int64_t)(begin - row->begin) * row->form->channels * wpx_sample_bytes(row->form->type);
    return part;
}

/* Both ends are even. The last three arguments are constants. */
VEC_INLINE void make_steps(const wpx_rgb_row *row, int step, bool interpolates, bool makes_bytes) {
    const wpx_rgb_row own = *row;
    const row_job job = job_of(row);
    ptrdiff_t pixel_bytes = (ptrdiff_t)job.form.channels * wpx_sample_bytes(job.form.type);
    for (ptrdiff_t next = own.begin; next < own.end; next += STEP_PIXELS) {
        ptrdiff_t x = WPX_MIN(next, own.end - STEP_PIXELS);
        uint8_t *to = own.rgb + (x - own.begin) * pixel_bytes;
        vec luma[LANE_PIXELS];
        vec chroma[LANE_PIXELS];
        vec_prefetch_ahead(job.luma + (step == 4 ? 2 * x : x), 1);
        vec_prefetch_ahead(job.u[0] + x / 2 * step, 1);
        if (step == 1)
            vec_prefetch_ahead(job.v[0] + x / 2, 1);
        load_luma(&job, x, step, luma);
        load_chroma(&job, x, step, interpolates, chroma);
        if (makes_bytes)
            store_bytes(&job, luma, chroma, to);
        else
            store_reals(own.form, luma, chroma, to);
    }
}

VEC_INLINE void make_steps_of(const wpx_rgb_row *row, int step) {
    bool interpolates = row->frame->chroma != WPX_CHROMA_REPEATED;
    if (row->form->type != WPX_TYPE_U8)
        make_steps(row, step, interpolates, false);
    else if (interpolates)
        make_steps(row, step, true, true);
    else
        make_steps(row, step, false, true);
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
    if (row->frame->chroma_step == 1)
        make_steps_of(&parts[1], 1);
    else if (row->frame->chroma_step == 2)
        make_steps_of(&parts[1], 2);
    else
        make_steps_of(&parts[1], 4);
    wpx_rgb_row_reference(&parts[2]);
}
