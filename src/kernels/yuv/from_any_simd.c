/* RGB of any type and layout to YUV of either depth, a run of cells at a time. The samples and
 * their sums are whole numbers that floats hold, and doubles hold the weighed sums, so all is
 * exact. */
#include "cpu/vector_doubles.h"
#include "kernels/pointwise/runs_simd.h"
#include "kernels/pointwise/steps_simd.h"
#include "kernels/yuv/from_rgb.h"

enum {
    RUN_CELLS = 4 * STEP_SAMPLES,
    RUN_PIXELS = 2 * RUN_CELLS,
    FIRST = VEC_FLOATS /* the place of a run's first pixel; the one before it is kept too */
};

typedef struct rgb_run {
    _Alignas(VEC_BYTES) float of[3][FIRST + RUN_PIXELS];
} rgb_run;

/* Floats count as u16. */
static void load_samples(const uint8_t *from, wpx_type type, float *to, size_t count) {
    wpx_widen_run(from, type, to, count);
    if (wpx_is_integer(type))
        return;
    for (size_t i = 0; i < count; i++)
        to[i] *= UINT16_MAX;
    wpx_round_run(to, WPX_TYPE_U16, count);
}

VEC_INLINE void separate(const float *pixels, int channels, int32_t count, float *restrict first,
                         float *restrict second, float *restrict third) {
    for (int32_t i = 0; i < count; i++, pixels += channels) {
        first[i] = pixels[0];
        second[i] = pixels[1];
        third[i] = pixels[2];
    }
}

static void load_pixels(const wpx_from_rgb *job, int64_t image, int32_t y, int32_t x, int32_t count,
                        rgb_run *run) {
    int32_t channels = job->step / wpx_sample_bytes(job->type);
    int32_t red = job->rgb[2].data < job->rgb[0].data && channels > 1 ? 2 : 0;
    const uint8_t *from[3];
    for (int c = 0; c < 3; c++)
        from[c] = wpx_yuv_row(&job->rgb[c], image, y) + (int64_t)x * job->step;
    float pixels[RUN_PIXELS * WPX_MAX_CHANNELS];
    if (channels > 1)
        load_samples(from[red], job->type, pixels, (size_t)count * channels);
    if (channels == 3)
        separate(pixels, 3, count, run->of[red] + FIRST, run->of[1] + FIRST,
                 run->of[2 - red] + FIRST);
    else if (channels == 4)
        separate(pixels, 4, count, run->of[red] + FIRST, run->of[1] + FIRST,
                 run->of[2 - red] + FIRST);
    for (int c = 0; c < 3; c++) {
        if (channels == 1)
            load_samples(from[c], job->type, run->of[c] + FIRST, (size_t)count);
        run->of[c][FIRST - 1] = (float)wpx_rgb_sample(from[c] - (x ? job->step : 0), job->type);
    }
}

/* As wpx_store_weighed, for samples that lie `step` bytes apart. */
static void store_weighed(const wpx_from_rgb *job, const wpx_yuv_weights *weights,
                          const rgb_run *run, int32_t count, uint8_t *to, int64_t step) {
    typedef int32_t half_s32 __attribute__((vector_size(VEC_BYTES / 2)));
    bool is_deep = job->dst.sample_bytes == 2;
    double unit = job->type == WPX_TYPE_U8 ? 1.0 / (1 << WPX_YUV_SHIFT)
                                           : 1.0 / ((int64_t)1 << WPX_WIDE_YUV_SHIFT);
    vec_f64 bias = (vec_f64){0} + (double)weights->bias * unit;
    vec_f64 factors[3];
    for (int c = 0; c < 3; c++)
        factors[c] = (vec_f64){0} + weights->of[c] * unit;
    int32_t values[RUN_PIXELS];
    for (int32_t i = 0; i < RUN_PIXELS; i += VEC_DOUBLES) {
        vec_f64 sum = bias;
        VEC_UNROLL for (int c = 0; c < 3; c++) sum =
            vec_fma_f64(vec_widen_f32((vec_f32)vec_load(&run->of[c][FIRST + i], VEC_BYTES / 2)),
                        factors[c], sum);
        half_s32 whole = __builtin_convertvector(sum, half_s32);
        memcpy(&values[i], &whole, sizeof whole);
        if (i + VEC_DOUBLES >= count)
            break;
    }
    union {
        uint8_t bytes[RUN_PIXELS];
        uint16_t words[RUN_PIXELS];
    } made;
    for (int32_t i = 0; is_deep && i < count; i++)
        made.words[i] = (uint16_t)(WPX_MIN(values[i], WPX_P010_MOST) << WPX_P010_SHIFT);
    for (int32_t i = 0; !is_deep && i < count; i++)
        made.bytes[i] = (uint8_t)WPX_MIN(values[i], UINT8_MAX);
    wpx_move_run(made.bytes, job->dst.sample_bytes, to, step, is_deep ? WPX_TYPE_U16 : WPX_TYPE_U8,
                 (size_t)count);
}

static void add_to_cells(const wpx_from_rgb *job, float down, const rgb_run *restrict pixels,
                         rgb_run *restrict cells) {
    const float across[] = {down * (float)job->across[0], down * (float)job->across[1],
                            down * (float)job->across[2]};
    for (int c = 0; c < 3; c++) {
        const float *own = pixels->of[c] + FIRST;
        for (ptrdiff_t i = 0; i < RUN_CELLS; i++)
            cells->of[c][FIRST + i] +=
                across[0] * own[2 * i - 1] + across[1] * own[2 * i] + across[2] * own[2 * i + 1];
    }
}

void wpx_yuv_cells_of_any_simd(const wpx_from_rgb *job, int64_t image, int32_t row, int32_t begin,
                               int32_t end) {
    const wpx_yuv_frame *dst = &job->dst;
    int32_t top = row << dst->row_shift;
    rgb_run pixels = {0};
    for (int32_t cell = begin; cell < end; cell += RUN_CELLS) {
        int32_t count = WPX_MIN(end - cell, RUN_CELLS);
        rgb_run cells;
        for (int c = 0; c < 3; c++)
            memset(cells.of[c] + FIRST, 0, RUN_CELLS * sizeof(float));
        for (int32_t i = !job->down[0]; i < 2 + dst->row_shift; i++) {
            load_pixels(job, image, WPX_MAX(top + i - 1, 0), 2 * cell, 2 * count, &pixels);
            add_to_cells(job, job->down[i], &pixels, &cells);
            if (i > 0)
                store_weighed(job, &job->y, &pixels, 2 * count,
                              wpx_yuv_row(&dst->y, image, top + i - 1) +
                                  2 * (int64_t)cell * dst->luma_step,
                              dst->luma_step);
        }
        int64_t at = (int64_t)cell * dst->chroma_step;
        store_weighed(job, &job->u, &cells, count, wpx_yuv_row(&dst->u, image, row) + at,
                      dst->chroma_step);
        store_weighed(job, &job->v, &cells, count, wpx_yuv_row(&dst->v, image, row) + at,
                      dst->chroma_step);
    }
}
