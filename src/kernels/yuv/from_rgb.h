/* The machine that makes YUV from RGB. It writes planes of different sizes, so it is no stage. */
#ifndef WPX_KERNELS_YUV_FROM_RGB_H
#define WPX_KERNELS_YUV_FROM_RGB_H

#include "core/context.h"
#include "pixel/yuv.h"

enum {
    WPX_P010_MOST = 1023,
    WPX_WIDE_YUV_SHIFT = 32 /* takes the place of WPX_YUV_SHIFT where the source is not u8 */
};

/* A sample is the sum of these times red, green and blue, and the bias, shifted down. */
typedef struct wpx_yuv_weights {
    int32_t of[3];
    int64_t bias;
} wpx_yuv_weights;

typedef struct wpx_from_rgb {
    wpx_yuv_component rgb[3]; /* the source's channels, which share a pitch and a stride */
    int32_t step;             /* bytes from one of their samples to the next */
    wpx_type type;
    wpx_yuv_frame dst;
    /* What chroma takes of the pixel before its first, of that one and of the next. */
    uint8_t across[3];
    uint8_t down[3];
    wpx_yuv_weights y, u, v; /* the last two take the sums of those pixels */
} wpx_from_rgb;

/* From interleaved u8 to 8 bits, which the fast kernels take. */
WPX_INLINE bool wpx_takes_bytes_to_bytes(const wpx_from_rgb *job) {
    return job->type == WPX_TYPE_U8 && job->step > 1 && job->dst.sample_bytes == 1;
}

/* Floats count as u16. */
WPX_INLINE int32_t wpx_rgb_sample(const uint8_t *at, wpx_type type) {
    if (type == WPX_TYPE_U8)
        return *at;
    if (type == WPX_TYPE_U16)
        return wpx_load_u16(at, 0);
    return (int32_t)wpx_round_sample(wpx_load_sample(at, 0, type) * UINT16_MAX, WPX_TYPE_U16);
}

WPX_INLINE void wpx_store_weighed(const wpx_yuv_frame *dst, uint8_t *to,
                                  const wpx_yuv_weights *weights, const int32_t *rgb,
                                  wpx_type type) {
    const int32_t *k = weights->of;
    int32_t value;
    if (type == WPX_TYPE_U8)
        value = ((int32_t)weights->bias + k[0] * rgb[0] + k[1] * rgb[1] + k[2] * rgb[2]) >>
                WPX_YUV_SHIFT;
    else
        value = (int32_t)((weights->bias + (int64_t)k[0] * rgb[0] + (int64_t)k[1] * rgb[1] +
                           (int64_t)k[2] * rgb[2]) >>
                          WPX_WIDE_YUV_SHIFT);
    if (dst->sample_bytes == 2)
        wpx_store_u16(to, 0, (uint32_t)WPX_MIN(value, WPX_P010_MOST) << WPX_P010_SHIFT);
    else
        *to = (uint8_t)WPX_MIN(value, UINT8_MAX);
}

/* Writes the chroma at that column and row of its own, and the luma of the pixels that share it.
 * `type` is the job's, and may be a constant. */
WPX_INLINE void wpx_make_yuv_cell(const wpx_from_rgb *job, int64_t image, int32_t column,
                                  int32_t row, wpx_type type) {
    const wpx_yuv_frame *dst = &job->dst;
    int32_t left = 2 * column;
    int32_t top = row << dst->row_shift;
    /* Every load comes before the first store, so that a GPU has them in flight together. */
    int32_t pixels[9][3] = {{0}};
    WPX_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        bool is_needed =
            (i / 3 == 0 ? job->down[0] : i / 3 == 1 || dst->row_shift) && (i % 3 || job->across[0]);
        int64_t at = (int64_t)WPX_MAX(left + i % 3 - 1, 0) * job->step +
                     WPX_MAX(top + i / 3 - 1, 0) * job->rgb->pitch + image * job->rgb->stride;
        WPX_UNROLL
        for (int32_t c = 0; c < 3; c++)
            pixels[i][c] = is_needed ? wpx_rgb_sample(job->rgb[c].data + at, type) : 0;
    }
    int32_t sums[3] = {0};
    WPX_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        WPX_UNROLL
        for (int32_t c = 0; c < 3; c++)
            sums[c] += job->down[i / 3] * job->across[i % 3] * pixels[i][c];
        if (i % 3 && i / 3 && i / 3 <= 1 + dst->row_shift)
            wpx_store_weighed(dst,
                              wpx_yuv_row(&dst->y, image, top + i / 3 - 1) +
                                  (int64_t)(left + i % 3 - 1) * dst->luma_step,
                              &job->y, pixels[i], type);
    }
    int64_t at = (int64_t)column * dst->chroma_step;
    wpx_store_weighed(dst, wpx_yuv_row(&dst->u, image, row) + at, &job->u, sums, type);
    wpx_store_weighed(dst, wpx_yuv_row(&dst->v, image, row) + at, &job->v, sums, type);
}

/* Fills in the taps and the weights of a job that has its source and its frame. */
void wpx_weigh_from_rgb(const wpx_yuv *yuv, bool is_like_opencv, wpx_from_rgb *job);

/* Runs or queues the job, in a context that has been entered. */
wpx_status wpx_run_from_rgb(const char *operation, wpx_context *context, const wpx_from_rgb *job,
                            int64_t images);

/* Each makes the cells of one row of chroma: from `begin` up to `end`. */
void wpx_yuv_cells_reference(const wpx_from_rgb *job, int64_t image, int32_t row, int32_t begin,
                             int32_t end);
void wpx_yuv_cells_simd(const wpx_from_rgb *of, int64_t image, int32_t row, int32_t begin,
                        int32_t end);
void wpx_yuv_cells_of_any_simd(const wpx_from_rgb *job, int64_t image, int32_t row, int32_t begin,
                               int32_t end);

WPX_EXTERN wpx_status wpx_from_rgb_cuda(const char *operation, const wpx_context *context,
                                        const wpx_from_rgb *of, int64_t images);

#endif
