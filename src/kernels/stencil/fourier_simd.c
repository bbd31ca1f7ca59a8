/* A large fixed-point filter on the CPU, by Fourier transforms of overlapping tiles.
 *
 * The weights are real, so one complex transform filters two tiles, one above the other. It errs by
 * less than 2^-45 times the product of the samples' and the weights' Euclidean norms (Percival,
 * Math. Comp. 72, 2003, theorem 5.1). For centred bytes that is below a half, so rounding recovers
 * the exact sums. For u16 it may not be. Where that leaves any result in doubt, each tile is done
 * again as its low and its high bytes. */
#include <stdlib.h>

#include "base/error.h"
#include "cpu/memory.h"
#include "kernels/filter/padding.h"
#include "kernels/stencil/fft.h"
#include "kernels/stencil/stencil.h"

enum {
    MOST_TILE_PIXELS = 1 << 19,
    MOST_TILE_SAMPLES = 1 << 20,
    ACCURATE_BITS = 45,
    BYTE_NORM_BITS = 17 /* of two tiles of centred bytes */
};
_Static_assert(2LL * MOST_TILE_PIXELS * 128 * 128 <= 1LL << 2 * BYTE_NORM_BITS &&
                   WPX_STENCIL_MOST_NORM <= 1 << (ACCURATE_BITS - BYTE_NORM_BITS - 1),
               "sums of bytes are exact");

typedef struct tiling {
    int32_t width; /* of a transform */
    int32_t height;
    int32_t made_width; /* of the results that it gives */
    int32_t made_height;
    int64_t across;
    int64_t count; /* of pairs of tiles */
} tiling;

/* A plane is one channel's spectrum: a line along x for each VEC_DOUBLES frequencies of y. */
typedef struct fourier_job {
    const wpx_task *task; /* NULL in the stage's own copy */
    int32_t bottom;       /* the row after the last to make */
    const wpx_stencil *stencil;
    tiling tiles;
    fft along;
    fft down;
    ptrdiff_t line_points;
    ptrdiff_t plane_points;
    ptrdiff_t pitch;    /* of a thread's copy of its tile */
    fft_point *weights; /* their plane, divided by a tile's area */
    double total;       /* of the weights */
    double doubt;       /* how far a rounded sum of whole samples can be off */
} fourier_job;

/* What a transform holds. */
typedef enum content {
    TWO_TILES_OF_U8,
    TWO_TILES_OF_U16,
    BYTES_OF_U16
} content;

typedef struct workspace {
    fft_point *column;
    fft_point *planes;
    uint8_t *rows; /* the tile's samples, and then its results */
} workspace;

static tiling tile_by(const wpx_frame *src, const wpx_stencil_shape *shape, int32_t width,
                      int32_t height) {
    tiling tiles = {width, height, width - shape->width + 1, height - shape->height + 1, 0, 0};
    tiles.across = wpx_divide_up(src->width, tiles.made_width);
    tiles.count = tiles.across * wpx_divide_up(src->height, 2LL * tiles.made_height);
    return tiles;
}

static tiling cheapest_tiling(const wpx_request *request, const wpx_stencil_shape *shape) {
    static const int32_t sides[] = {32,  48,  64,  96,  128, 144, 192,
                                    256, 288, 384, 512, 576, 768, 1024};
    const int count = sizeof sides / sizeof *sides;
    int32_t channels = request->src.channels;
    tiling best = {0};
    double least = INFINITY;
    for (int i = 0; i < count * count; i++) {
        int32_t width = sides[i % count];
        int32_t height = sides[i / count];
        int32_t pixels = width * height;
        if (width < shape->width || height < shape->height || pixels > MOST_TILE_PIXELS ||
            pixels * channels > MOST_TILE_SAMPLES)
            continue;
        tiling tiles = tile_by(&request->src, shape, width, height);
        /* Fitted to timings: the caches matter more than the passes. The weights' transform goes
         * only forwards. */
        double each = 1 + sqrt(pixels * channels) / 800;
        double turns = (double)wpx_divide_up(tiles.count, request->context->threads);
        double cost = pixels * each * (turns * channels + 0.5);
        if (cost < least) {
            least = cost;
            best = tiles;
        }
    }
    return best;
}

/* Moves the spectra of VEC_DOUBLES columns of samples, from `first` on, between the lanes of
 * `column` and their planes. */
VEC_INLINE void exchange(const fourier_job *job, fft_point *column, fft_point *planes,
                         int32_t channels, int32_t first, bool to_planes) {
    ptrdiff_t ahead = 2 * job->line_points;
    ptrdiff_t places[VEC_DOUBLES];
    for (int i = 0; i < VEC_DOUBLES; i++)
        places[i] = (first + i) % channels * job->plane_points + (first + i) / channels;
    for (int32_t y = 0; y < job->tiles.height; y += VEC_DOUBLES, planes += job->line_points) {
        VEC_UNROLL for (int i = 0; i < VEC_DOUBLES; i++) {
            __builtin_prefetch(&planes[places[i] + ahead].re);
            __builtin_prefetch(&planes[places[i] + ahead].im);
        }
        vec_f64 re[VEC_DOUBLES];
        vec_f64 im[VEC_DOUBLES];
        VEC_UNROLL for (int i = 0; i < VEC_DOUBLES; i++) {
            const fft_point *from = to_planes ? &column[y + i] : &planes[places[i]];
            re[i] = from->re;
            im[i] = from->im;
        }
        vec_transpose_f64(re);
        vec_transpose_f64(im);
        VEC_UNROLL for (int i = 0; i < VEC_DOUBLES; i++) {
            *(to_planes ? &planes[places[i]] : &column[y + i]) = (fft_point){re[i], im[i]};
        }
    }
}

static void transform_weights(const fourier_job *job, fft_point *column) {
    const wpx_stencil_shape *shape = &job->stencil->shape;
    double area = (double)job->tiles.width * job->tiles.height;
    memset(job->weights, 0, job->plane_points * sizeof *job->weights);
    for (int32_t first = 0; first < shape->width; first += VEC_DOUBLES) {
        memset(column, 0, job->tiles.height * sizeof *column);
        for (int32_t i = first; i < WPX_MIN(first + VEC_DOUBLES, shape->width); i++)
            for (int32_t j = 0; j < shape->height; j++)
                column[j].re[i - first] =
                    (int32_t)job->stencil->weights[i * shape->height + j].fixed / area;
        fft_forward(&job->down, column);
        exchange(job, column, job->weights, 1, first, true);
    }
    for (ptrdiff_t at = 0; at < job->plane_points; at += job->line_points)
        fft_forward(&job->along, job->weights + at);
}

/* What no result needs is left as zeros. */
static void copy_in(const fourier_job *job, uint8_t *rows, int32_t x, int32_t y, int32_t width,
                    int32_t height) {
    const wpx_frame *src = job->task->src;
    const wpx_reach *reach = &job->task->stage->reach;
    const wpx_edge *edge = &job->stencil->edge;
    for (int32_t j = 0; j < job->tiles.made_height + job->tiles.height; j++, rows += job->pitch) {
        int64_t copied = 0;
        if (j < reach->up + height + reach->down) {
            wpx_copy_padded(src, edge, wpx_border_row(src, y + j - reach->up, edge->border),
                            x - reach->left, x + width + reach->right, rows);
            copied = (int64_t)(reach->left + width + reach->right) * wpx_pixel_bytes(src);
        }
        memset(rows + copied, 0, job->tiles.width * wpx_pixel_bytes(src) + VEC_BYTES - copied);
    }
}

VEC_INLINE vec_f64 load_centred(const uint8_t *row, size_t first, wpx_type type) {
    float centre = (wpx_white(type) + 1) / 2;
    return vec_widen_f32(vec_load_samples(row, first, VEC_FLOATS, type) - centre);
}

VEC_INLINE fft_point load_point(const uint8_t *row, ptrdiff_t lower, size_t first, content holds) {
    if (holds == TWO_TILES_OF_U8)
        return (fft_point){load_centred(row, first, WPX_TYPE_U8),
                           load_centred(row + lower, first, WPX_TYPE_U8)};
    if (holds == TWO_TILES_OF_U16)
        return (fft_point){load_centred(row, first, WPX_TYPE_U16),
                           load_centred(row + lower, first, WPX_TYPE_U16)};
    vec_s32 samples = (vec_s32)vec_widen_u16(vec_load(row + 2 * first, VEC_BYTES / 2));
    return (fft_point){vec_widen_f32(__builtin_convertvector((samples & 255) - 128, vec_f32)),
                       vec_widen_f32(__builtin_convertvector((samples >> 8) - 128, vec_f32))};
}

static void load_column(const fourier_job *job, const workspace *work, size_t first,
                        content holds) {
    const uint8_t *row = work->rows;
    ptrdiff_t pitch = job->pitch;
    ptrdiff_t lower = job->tiles.made_height * pitch;
    for (fft_point *point = work->column, *end = point + job->tiles.height; point < end;
         point++, row += pitch)
        *point = load_point(row, lower, first, holds);
}

/* Has a bit set if any sum within `doubt` would give another u16. */
VEC_INLINE vec is_in_doubt(vec_f64 sum, double doubt, float scale) {
    return vec_round(vec_narrow_f64(sum - doubt) * scale, UINT16_MAX) ^
           vec_round(vec_narrow_f64(sum + doubt) * scale, UINT16_MAX);
}

VEC_INLINE bool store_column_as(const fourier_job *job, const workspace *work, size_t first,
                                content holds, wpx_type type) {
    const wpx_stencil_shape *shape = &job->stencil->shape;
    double centre = holds == TWO_TILES_OF_U8 ? 128 : holds == TWO_TILES_OF_U16 ? 32768 : 128 * 257;
    double start = (double)shape->start + job->total * centre;
    double doubt = holds == TWO_TILES_OF_U16 ? job->doubt : 0;
    float scale = shape->scale;
    float bias = type == WPX_TYPE_F32 ? shape->finish.bias : -0.0f; /* which folds away */
    ptrdiff_t pitch = job->pitch;
    ptrdiff_t lower = job->tiles.made_height * pitch;
    const fft_point *point = work->column;
    vec doubts = {0};
    for (uint8_t *row = work->rows, *end = row + lower; row < end; row += pitch, point++) {
        vec_f64 upper_sum = vec_round_f64(point->re) + start;
        vec_f64 lower_sum = vec_round_f64(point->im) + start;
        if (holds == BYTES_OF_U16)
            upper_sum += vec_round_f64(point->im) * 256;
        if (type == WPX_TYPE_U16)
            doubts |= is_in_doubt(upper_sum, doubt, scale) | is_in_doubt(lower_sum, doubt, scale);
        vec_store_samples(row, first, VEC_DOUBLES, type, vec_narrow_f64(upper_sum) * scale + bias);
        if (holds != BYTES_OF_U16)
            vec_store_samples(row + lower, first, VEC_DOUBLES, type,
                              vec_narrow_f64(lower_sum) * scale + bias);
    }
    uint32_t any = 0;
    VEC_UNROLL for (int i = 0; i < VEC_FLOATS; i++) any |= doubts[i];
    return !any;
}

/* False if a result is in doubt. */
static bool store_column(const fourier_job *job, const workspace *work, size_t first,
                         content holds) {
#define STORE(type)                                                                                \
    return store_column_as(job, work, first, (type) == WPX_TYPE_U8 ? TWO_TILES_OF_U8 : holds, type);
    WPX_WITH_WORKING_TYPE(job->task->dst->type, STORE)
#undef STORE
    return true;
}

/* A product with the conjugate correlates. */
static void filter_line(const fourier_job *job, fft_point *line, const fft_point *weights) {
    fft_forward(&job->along, line);
    for (int32_t x = 0; x < job->tiles.width; x++)
        line[x] = times_conjugate(line[x], weights[x]);
    fft_inverse(&job->along, line);
}

/* False, with nothing written, if a result is in doubt. */
static bool filter_at(const fourier_job *job, const workspace *work, int32_t x, int32_t y,
                      content holds) {
    const wpx_frame *dst = job->task->dst;
    int32_t channels = dst->channels;
    int32_t width = WPX_MIN(job->tiles.made_width, dst->width - x);
    int32_t height =
        WPX_MIN((holds == BYTES_OF_U16 ? 1 : 2) * job->tiles.made_height, job->bottom - y);
    copy_in(job, work->rows, x, y, width, height);
    for (int32_t first = 0; first < job->tiles.width * channels; first += VEC_DOUBLES) {
        load_column(job, work, (size_t)first, holds);
        fft_forward(&job->down, work->column);
        exchange(job, work->column, work->planes, channels, first, true);
    }
    for (ptrdiff_t at = 0; at < job->plane_points; at += job->line_points)
        for (int32_t c = 0; c < channels; c++)
            filter_line(job, work->planes + c * job->plane_points + at, job->weights + at);
    for (int32_t first = 0; first < width * channels; first += VEC_DOUBLES) {
        exchange(job, work->column, work->planes, channels, first, false);
        fft_inverse(&job->down, work->column);
        if (!store_column(job, work, (size_t)first, holds))
            return false;
    }
    int64_t size = wpx_pixel_bytes(dst);
    for (int32_t j = 0; j < height; j++)
        memcpy(wpx_row(dst, y + j) + x * size, work->rows + j * job->pitch, width * size);
    return true;
}

/* Makes the pair of tiles in that column whose top row is `y`. */
static void filter_pair(const fourier_job *job, int64_t column, int32_t y) {
    const wpx_frame *src = job->task->src;
    const tiling *tiles = &job->tiles;
    workspace work = {.column = job->task->scratch};
    work.planes = work.column + tiles->height;
    work.rows = (uint8_t *)(work.planes + src->channels * job->plane_points);
    static const content two_tiles_of[WPX_TYPE_SLOTS] = {
        [WPX_TYPE_U8] = TWO_TILES_OF_U8, [WPX_TYPE_U16] = TWO_TILES_OF_U16};
    content whole = two_tiles_of[src->type];
    /* A float shows too many of a sum's digits for the first try to be worth it. */
    bool hopeless = job->doubt > 0 && job->task->dst->type == WPX_TYPE_F32;
    int32_t x = (int32_t)(column * tiles->made_width);
    if (!hopeless && filter_at(job, &work, x, y, whole))
        return;
    filter_at(job, &work, x, y, BYTES_OF_U16);
    if (tiles->made_height < job->bottom - y)
        filter_at(job, &work, x, y + tiles->made_height, BYTES_OF_U16);
}

static fourier_job job_of(const wpx_task *task, int32_t bottom) {
    fourier_job job = *(const fourier_job *)task->stage->owned;
    job.task = task;
    job.bottom = bottom;
    return job;
}

static void filter_rows(const wpx_task *task) {
    fourier_job job = job_of(task, task->end);
    for (int32_t y = task->begin; y < task->end; y += 2 * job.tiles.made_height)
        for (int64_t column = 0; column < job.tiles.across; column++)
            filter_pair(&job, column, y);
}

/* Whole rows of tiles would be too few to share among many threads. */
static void filter_pairs(const wpx_task *task) {
    fourier_job job = job_of(task, task->dst->height);
    for (int32_t i = task->begin; i < task->end; i++)
        filter_pair(&job, i % job.tiles.across,
                    (int32_t)(i / job.tiles.across * 2 * job.tiles.made_height));
}

static void measure_weights(fourier_job *job, wpx_type type) {
    const wpx_stencil *stencil = job->stencil;
    double squares = 0;
    for (int32_t i = 0; i < stencil->shape.width * stencil->shape.height; i++) {
        double weight = (int32_t)stencil->weights[i].fixed;
        job->total += weight;
        squares += weight * weight;
    }
    double norms = 32768 * sqrt(2.0 * job->tiles.width * job->tiles.height * squares);
    if (type == WPX_TYPE_U16)
        job->doubt = round(ldexp(norms, -ACCURATE_BITS));
}

static fourier_job lay_out(const wpx_stencil *stencil, const wpx_request *request) {
    tiling tiles = cheapest_tiling(request, &stencil->shape);
    /* Odd pitches spread a column over the cache's sets. */
    ptrdiff_t line_points = tiles.width + 1;
    int64_t row_bytes = (int64_t)tiles.width * wpx_pixel_bytes(&request->dst) + VEC_BYTES;
    return (fourier_job){.stencil = stencil,
                         .tiles = tiles,
                         .line_points = line_points,
                         .plane_points = line_points * (tiles.height / VEC_DOUBLES),
                         .pitch = wpx_round_up(row_bytes, WPX_CACHE_LINE) | WPX_CACHE_LINE};
}

#ifndef USE_FOURIER
#define USE_FOURIER wpx_stencil_use_fourier
#endif

/* The stage owns a job, followed by the weights' spectrum, a column to make it in, and the roots.
 */
wpx_status USE_FOURIER(wpx_stencil *stencil, const wpx_request *request) {
    wpx_stage *stage = &stencil->stage;
    fourier_job job = lay_out(stencil, request);
    const tiling *tiles = &job.tiles;
    size_t job_bytes = (size_t)wpx_round_up(sizeof job, WPX_CACHE_LINE);
    size_t bytes = job_bytes + (job.plane_points + tiles->height) * sizeof(fft_point) +
                   (tiles->width + tiles->height) * sizeof(fft_root);
    stage->owned = wpx_host_alloc(bytes);
    if (!stage->owned)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY,
                        "%s: no host memory for the kernel's spectrum of %zu bytes",
                        stage->operation, bytes);
    job.weights = (fft_point *)((uint8_t *)stage->owned + job_bytes);
    fft_point *column = job.weights + job.plane_points;
    fft_root *roots = (fft_root *)(column + tiles->height);
    job.along = fft_prepare(tiles->width, roots);
    job.down = fft_prepare(tiles->height, roots + tiles->width);
    measure_weights(&job, request->src.type);
    transform_weights(&job, column);
    memcpy(stage->owned, &job, sizeof job);

    stage->cpu = filter_rows;
    stage->band_rows = stage->warm_up_rows = 2 * tiles->made_height;
    stage->cpu_whole = filter_pairs;
    stage->whole_pieces = (int32_t)tiles->count;
    stage->scratch_bytes =
        (tiles->height + request->src.channels * job.plane_points) * sizeof(fft_point) +
        job.pitch * 2 * tiles->height;
    return WPX_OK;
}
