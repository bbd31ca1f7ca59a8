#include "kernels/yuv/from_rgb.h"

#include "base/error.h"
#include "core/yuv.h"
#include "cpu/parallel.h"
#include "cpu/pool.h"
#include "kernels/stage.h"

static void set_taps(uint8_t *taps, uint8_t before, uint8_t own, uint8_t after) {
    memcpy(taps, (uint8_t[]){before, own, after}, 3);
}

/* Green takes up the rounding, so that a grey has exactly the neutral chroma. */
static wpx_yuv_weights weights_of(double red, double blue, double sum, double scale, double zero,
                                  int shift) {
    double one = ldexp(1, shift);
    long k[] = {lround(red * scale * one), lround(sum * scale * one), lround(blue * scale * one)};
    return (wpx_yuv_weights){{(int32_t)k[0], (int32_t)(k[1] - k[0] - k[2]), (int32_t)k[2]},
                             (int64_t)((zero + 0.5) * one)};
}

/* Where rows share their chroma, it is the top left pixel's alone. */
static void weigh_as_opencv(wpx_from_rgb *job) {
    static const int32_t of_420[][3] = {
        {269484, 528482, 102760}, {-155188, -305135, 460324}, {460324, -385875, -74448}};
    static const int32_t of_422[][3] = {
        {4211, 8258, 1606}, {-1212, -2384, 3596}, {3596, -3015, -582}};
    const int32_t from_14_bits = 1 << (WPX_YUV_SHIFT - 14);
    wpx_yuv_weights *weights[] = {&job->y, &job->u, &job->v};
    for (int i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
            weights[i]->of[c] = job->dst.row_shift ? of_420[i][c] : of_422[i][c] * from_14_bits;
    set_taps(job->across, 0, 1, !job->dst.row_shift);
    set_taps(job->down, 0, 1, 0);
}

void wpx_weigh_from_rgb(const wpx_yuv *yuv, bool is_like_opencv, wpx_from_rgb *job) {
    bool is_on_row = job->dst.chroma == WPX_CHROMA_TOP_LEFT && job->dst.row_shift;
    bool is_on_column =
        job->dst.chroma == WPX_CHROMA_TOP_LEFT || job->dst.chroma == WPX_CHROMA_LEFT;
    set_taps(job->across, is_on_column, 1 + is_on_column, 1);
    set_taps(job->down, is_on_row, 1 + is_on_row, job->dst.row_shift);
    int taps = 2 << is_on_column << is_on_row << job->dst.row_shift;

    wpx_yuv_levels levels = wpx_levels_of(yuv);
    int shift = job->type == WPX_TYPE_U8 ? WPX_YUV_SHIFT : WPX_WIDE_YUV_SHIFT;
    double white = job->type == WPX_TYPE_U8 ? UINT8_MAX : UINT16_MAX;
    double half_span = levels.chroma_span / (2 * white * taps);
    job->y = weights_of(levels.red, levels.blue, 1, levels.luma_span / white, levels.black, shift);
    job->u = weights_of(-levels.red / (1 - levels.blue), 1, 0, half_span, levels.neutral, shift);
    job->v = weights_of(1, -levels.blue / (1 - levels.red), 0, half_span, levels.neutral, shift);
    if (is_like_opencv)
        weigh_as_opencv(job);
}

void wpx_yuv_cells_reference(const wpx_from_rgb *job, int64_t image, int32_t row, int32_t begin,
                             int32_t end) {
    for (int32_t column = begin; column < end; column++)
        wpx_make_yuv_cell(job, image, column, row, job->type);
}

typedef struct shared_rows {
    const wpx_from_rgb *job;
    void (*make)(const wpx_from_rgb *, int64_t, int32_t, int32_t, int32_t);
    int32_t rows; /* of an image's chroma */
    int32_t bands;
} shared_rows;

static void make_band(const void *argument, int64_t piece, int32_t worker) {
    (void)worker;
    const shared_rows *work = argument;
    int64_t band = piece % work->bands;
    for (int64_t row = work->rows * band / work->bands; row < work->rows * (band + 1) / work->bands;
         row++)
        work->make(work->job, piece / work->bands, (int32_t)row, 0, work->job->dst.width / 2);
}

wpx_status wpx_run_from_rgb(const char *operation, wpx_context *context, const wpx_from_rgb *job,
                            int64_t images) {
    const wpx_yuv_frame *dst = &job->dst;
    wpx_stage named = {.operation = operation};
    wpx_path path = WPX_PATH_CUDA;
    if (wpx_on_gpu(context)) {
#ifdef WPX_HAS_CUDA
        WPX_TRY(wpx_await_caller(operation, context));
        WPX_TRY(wpx_from_rgb_cuda(operation, context, job, images));
#endif
    } else {
        bool is_bytes = wpx_takes_bytes_to_bytes(job);
        path = wpx_without_avx512(context->path);
        shared_rows work = {
            job,
            WPX_CPU_KERNEL(context, wpx_yuv_cells_reference,
                           is_bytes ? wpx_yuv_cells_simd : wpx_yuv_cells_of_any_simd),
            dst->height >> dst->row_shift, 1};
        int64_t cost = images * dst->width * dst->height * (is_bytes ? 6 : 24);
        int32_t threads = wpx_usable_threads(wpx_threads_worth(context->threads, cost));
        work.bands = wpx_count_bands(WPX_MIN(threads, work.rows), work.rows, 0);
        wpx_run_pieces(threads, images * work.bands, make_band, &work);
    }
    wpx_stage_name(&named, wpx_type_name(job->type), path);
    memcpy(context->last_kernel, named.kernel_name, sizeof context->last_kernel);
    return WPX_OK;
}
