/* Interleaved u8 to YUV of 8 bits over the vector layer. A lane has a cell: two pixels of each row,
 * as words. A step makes a vector of each of U, V, and the even and odd luma of each row. */
#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/yuv/from_rgb.h"

enum {
    STEP_CELLS = VEC_BYTES,
    LOW_BITS = 7,
    GROUPS = 4 /* of lanes, which pack into a vector of bytes */
};

/* Red and blue share the halves of a word, and green is in both. */
typedef struct colours {
    vec red_blue;
    vec green;
} colours;

typedef struct row_job {
    wpx_from_rgb of;
    const uint8_t *rows[3]; /* before the cells', and their own */
    vec indices;            /* from four pixels to words of red, green and blue */
    /* Luma's weights, in two parts of 15 bits at most, as halves that suit the colours. */
    vec red_blue_low;
    vec red_blue_high;
    vec green;
} row_job;

VEC_INLINE colours colours_of(vec words) {
    return (colours){words & 0x00ff00ff, vec_lookup(words, vec_stepping_indices(0x80018001, 4))};
}

VEC_INLINE void add(colours *sum, colours term, uint16_t weight) {
    sum->red_blue += (vec)((vec_u16)term.red_blue * weight);
    sum->green += (vec)((vec_u16)term.green * weight);
}

VEC_INLINE vec_s32 weigh(const wpx_yuv_weights *k, colours of) {
    return ((vec_s32)(of.red_blue & 0xffff) * k->of[0] + (vec_s32)(of.green >> 16) * k->of[1] +
            (vec_s32)(of.red_blue >> 16) * k->of[2] + (int32_t)k->bias) >>
           WPX_YUV_SHIFT;
}

/* The same for one pixel, whose products of 16 bits are quicker. */
VEC_INLINE vec_s32 luma_of(const row_job *job, colours of) {
    vec green = (vec)((vec_u16)of.green * (vec_u16)vec_splat(1 | 1 << LOW_BITS << 16));
    return (vec_s32)((vec_dot_pairs(of.red_blue, job->red_blue_low) +
                      vec_dot_pairs(of.red_blue << LOW_BITS, job->red_blue_high) +
                      vec_dot_pairs(green, job->green) + (uint32_t)job->of.y.bias) >>
                     WPX_YUV_SHIFT);
}

/* Eight pixels for each block, as the even ones and the odd. It reads up to 4 bytes further. */
VEC_INLINE vec_wide load_pixels(const row_job *job, const uint8_t *from) {
    size_t step = (size_t)job->of.step;
    size_t stride = 2 * step * VEC_BLOCK_BYTES;
    return vec_unzip_u32(
        (vec_wide){vec_lookup(vec_load_blocks(from, stride), job->indices),
                   vec_lookup(vec_load_blocks(from + 4 * step, stride), job->indices)});
}

/* Adds a row's pixels to the sums, and gives their luma. `is_mean` is a constant, and says that
 * chroma takes its own pixels alone, and all alike. */
VEC_INLINE void take_row(const row_job *job, int row, ptrdiff_t cell, bool is_mean, colours *sums,
                         vec *luma) {
    const wpx_from_rgb *of = &job->of;
    const uint8_t *from = job->rows[row] + 2 * cell * of->step;
    uint16_t down = of->down[row];
    vec_s32 even_luma[GROUPS];
    vec_s32 odd_luma[GROUPS];
    vec_prefetch_ahead(from, 2 * STEP_CELLS * 3);
    VEC_UNROLL
    for (ptrdiff_t i = 0; i < GROUPS; i++) {
        vec_wide pixels = load_pixels(job, from + 8 * i * of->step);
        colours even = colours_of(pixels.first);
        colours odd = colours_of(pixels.second);
        if (!is_mean && of->across[0])
            add(&sums[i], colours_of(load_pixels(job, from + (8 * i - 1) * of->step).first), down);
        add(&sums[i], even, is_mean ? 1 : down * of->across[1]);
        add(&sums[i], odd, is_mean ? 1 : down * of->across[2]);
        even_luma[i] = luma_of(job, even);
        odd_luma[i] = luma_of(job, odd);
    }
    luma[0] = vec_saturate_blocks(even_luma);
    luma[1] = vec_saturate_blocks(odd_luma);
}

VEC_INLINE void store_chroma(const wpx_yuv_frame *dst, int64_t image, int32_t row, ptrdiff_t cell,
                             const vec *luma, vec u, vec v) {
    uint8_t *y_at = wpx_yuv_row(&dst->y, image, row) + 4 * cell;
    uint8_t *u_at = wpx_yuv_row(&dst->u, image, row) + cell * dst->chroma_step;
    uint8_t *v_at = wpx_yuv_row(&dst->v, image, row) + cell * dst->chroma_step;
    if (dst->chroma_step == 1) {
        vec_store(u_at, u, VEC_BYTES);
        vec_store(v_at, v, VEC_BYTES);
    } else if (dst->chroma_step == 2) {
        vec planes[] = {u_at < v_at ? u : v, u_at < v_at ? v : u};
        vec_store_pixels(WPX_MIN(u_at, v_at), planes, 2, 1, false);
    } else if (y_at < u_at) {
        vec_store_pixels(y_at, (vec[]){luma[0], u, luma[1], v}, 4, 1, false);
    } else {
        vec_store_pixels(u_at, (vec[]){u, luma[0], v, luma[1]}, 4, 1, false);
    }
}

VEC_INLINE void make_step(const row_job *job, int64_t image, int32_t row, ptrdiff_t cell,
                          bool is_mean) {
    const wpx_yuv_frame *dst = &job->of.dst;
    colours sums[GROUPS] = {0};
    vec luma[2] = {0};
    for (int i = !job->of.down[0]; i < 2 + dst->row_shift; i++) {
        take_row(job, i, cell, is_mean, sums, luma);
        if (i > 0 && dst->row_shift)
            vec_store_pixels(wpx_yuv_row(&dst->y, image, 2 * row + i - 1) + 2 * cell, luma, 2, 1,
                             false);
    }
    vec_s32 u[GROUPS];
    vec_s32 v[GROUPS];
    VEC_UNROLL
    for (int i = 0; i < GROUPS; i++) {
        u[i] = weigh(&job->of.u, sums[i]);
        v[i] = weigh(&job->of.v, sums[i]);
    }
    store_chroma(dst, image, row, cell, luma, vec_saturate_blocks(u), vec_saturate_blocks(v));
}

void wpx_yuv_cells_simd(const wpx_from_rgb *of, int64_t image, int32_t row, int32_t begin,
                        int32_t end) {
    /* The steps read a little beyond their cells. */
    int32_t first = begin + (of->across[0] != 0);
    int32_t last = end - 1;
    if (last - first < STEP_CELLS) {
        wpx_yuv_cells_reference(of, image, row, begin, end);
        return;
    }
    bool is_bgr = of->rgb[2].data < of->rgb[0].data;
    row_job job = {
        *of, .indices = vec_stepping_indices(is_bgr ? 0x80000102 : 0x80020100, (uint32_t)of->step)};
    uint32_t low[3];
    uint32_t high[3];
    for (int c = 0; c < 3; c++) {
        low[c] = (uint32_t)of->y.of[c] % (1 << LOW_BITS);
        high[c] = (uint32_t)of->y.of[c] >> LOW_BITS;
    }
    job.red_blue_low = vec_splat(low[0] | low[2] << 16);
    job.red_blue_high = vec_splat(high[0] | high[2] << 16);
    job.green = vec_splat(low[1] | high[1] << 16);
    int32_t top = row << of->dst.row_shift;
    for (int32_t i = 0; i < 2 + of->dst.row_shift; i++)
        job.rows[i] = wpx_yuv_row(&of->rgb[is_bgr ? 2 : 0], image, WPX_MAX(top + i - 1, 0));
    wpx_yuv_cells_reference(of, image, row, begin, first);
    for (int32_t next = first; next < last; next += STEP_CELLS) {
        int32_t cell = WPX_MIN(next, last - STEP_CELLS);
        if (!of->across[0] && of->across[2])
            make_step(&job, image, row, cell, true);
        else
            make_step(&job, image, row, cell, false);
    }
    wpx_yuv_cells_reference(of, image, row, last, end);
}
