/* The filter in doubles on the CPU. It takes the image in strips that are narrow enough for a line
 * of doubles, and the sums that it adds to, to stay in the first-level cache. */
#include "cpu/vector_doubles.h"
#include "kernels/doubles/doubles.h"
#include "kernels/filter/padding.h"

enum {
    SUMS = 8, /* vectors at a time: enough to hide the latency of a multiply-add */
    STEP = SUMS * VEC_DOUBLES,
    STRIP_SAMPLES = 1536
};

typedef struct strip {
    const wpx_doubles *filter;
    const wpx_frame *src;
    int32_t x;
    int32_t width;
    size_t samples;
    size_t line_samples; /* with the halo */
    /* Each has room for a whole step past its end. */
    double *sums;
    double *line;
    uint8_t *padded; /* a source row with its borders */
} strip;

VEC_INLINE vec_f64 splat(double value) {
    return value - (vec_f64){0};
}

VEC_INLINE vec_f64 load(const double *from) {
    return (vec_f64)vec_load(from, VEC_BYTES);
}

VEC_INLINE void store(double *to, vec_f64 value) {
    vec_store(to, (vec)value, VEC_BYTES);
}

static void pad_row(const strip *part, int32_t y) {
    const wpx_edge *edge = &part->filter->edge;
    const wpx_reach *reach = &part->filter->stage.reach;
    wpx_copy_padded(part->src, edge, wpx_border_row(part->src, y, edge->border),
                    part->x - reach->left, part->x + part->width + reach->right, part->padded);
}

/* line = weight * the padded row, plus the line so far unless this row is its first. */
VEC_INLINE void add_row(strip part, wpx_type type, double weight, bool is_first) {
    for (size_t at = 0; at < part.line_samples; at += VEC_DOUBLES) {
        vec_f64 values = vec_widen_f32(vec_load_samples(part.padded, at, VEC_FLOATS, type));
        store(part.line + at,
              vec_fma_f64(splat(weight), values, is_first ? splat(0) : load(part.line + at)));
    }
}

static void add_line(strip part, const double *weights) {
    int32_t count = part.filter->shape.width;
    ptrdiff_t channels = part.src->channels;
    for (size_t at = 0; at < part.samples; at += STEP) {
        vec_f64 sum[SUMS];
        VEC_UNROLL for (ptrdiff_t v = 0; v < SUMS; v++) sum[v] =
            load(part.sums + at + v * VEC_DOUBLES);
        for (int32_t k = 0; k < count; k++) {
            const double *values = part.line + at + k * channels;
            VEC_UNROLL for (ptrdiff_t v = 0; v < SUMS; v++) sum[v] =
                vec_fma_f64(splat(weights[k]), load(values + v * VEC_DOUBLES), sum[v]);
        }
        VEC_UNROLL for (ptrdiff_t v = 0; v < SUMS; v++)
            store(part.sums + at + v * VEC_DOUBLES, sum[v]);
    }
}

/* wpx_doubles_result. The results take the place of the source's samples, at `samples`. */
VEC_INLINE void finish(strip part, wpx_type type, uint8_t *samples) {
    const wpx_doubles_shape shape = part.filter->shape;
    for (size_t at = 0; at < part.samples; at += VEC_DOUBLES) {
        vec_f64 result = load(part.sums + at);
        if (shape.sharpens) {
            vec_f64 centre = vec_widen_f32(vec_load_samples(samples, at, VEC_DOUBLES, type));
            result = vec_fma_f64(splat(shape.amount), centre - result, centre);
        }
        vec_store_samples(samples, at, VEC_DOUBLES, type, vec_narrow_f64(vec_round_f64(result)));
    }
}

VEC_INLINE void filter_row(strip part, wpx_type type, int32_t y, uint8_t *out) {
    const wpx_doubles_shape *shape = &part.filter->shape;
    const double *weights = part.filter->weights;
    for (size_t at = 0; at < part.samples; at += VEC_DOUBLES)
        store(part.sums + at, splat(shape->bias));
    for (int32_t j = 0; j < shape->height; j++) {
        pad_row(&part, y + j - shape->anchor_y);
        if (shape->separable) {
            add_row(part, type, weights[shape->width + j], j == 0);
        } else {
            add_row(part, type, 1, true);
            add_line(part, weights + (ptrdiff_t)j * shape->width);
        }
    }
    if (shape->separable)
        add_line(part, weights);
    int64_t pixel_bytes = wpx_pixel_bytes(part.src);
    memcpy(part.padded, wpx_row(part.src, y) + part.x * pixel_bytes, part.width * pixel_bytes);
    finish(part, type, part.padded);
    memcpy(out + part.x * pixel_bytes, part.padded, part.width * pixel_bytes);
}

/* A wide kernel gets wider strips, since neighbouring strips both prepare the halo. */
static int32_t strip_pixels(const wpx_stage *stage, const wpx_frame *src) {
    int32_t kernel_width = ((const wpx_doubles *)stage)->shape.width;
    return WPX_MAX(STRIP_SAMPLES / src->channels, 2 * kernel_width);
}

/* The samples that each of a strip's three buffers has room for. */
static size_t room_of(const wpx_stage *stage, const wpx_frame *src) {
    const wpx_reach *reach = &stage->reach;
    int64_t pixels = reach->left + WPX_MIN(strip_pixels(stage, src), src->width) + reach->right;
    return (size_t)wpx_round_up(pixels * src->channels + STEP, STEP);
}

static void filter_rows(const wpx_task *task) {
    const wpx_frame *src = task->src;
    strip part = {(const wpx_doubles *)task->stage, src, .sums = task->scratch};
    part.line = part.sums + room_of(task->stage, src);
    part.padded = (uint8_t *)(part.line + room_of(task->stage, src));
    /* Steps run on past the last sample, and would be slow on subnormal garbage. */
    if (!task->continues)
        memset(task->scratch, 0, task->stage->scratch_bytes);
    for (; part.x < src->width; part.x += part.width) {
        part.width = WPX_MIN(strip_pixels(task->stage, src), src->width - part.x);
        part.samples = (size_t)part.width * src->channels;
        part.line_samples = (size_t)(part.width + part.filter->shape.width - 1) * src->channels;
        for (int32_t y = task->begin; y < task->end; y++) {
            if (src->type == WPX_TYPE_U8)
                filter_row(part, WPX_TYPE_U8, y, wpx_row(task->dst, y));
            else if (src->type == WPX_TYPE_U16)
                filter_row(part, WPX_TYPE_U16, y, wpx_row(task->dst, y));
        }
    }
}

void wpx_doubles_use_simd(wpx_doubles *filter, const wpx_frame *src) {
    filter->stage.cpu = filter_rows;
    filter->stage.scratch_bytes =
        room_of(&filter->stage, src) * (2 * sizeof(double) + sizeof(uint16_t));
}
