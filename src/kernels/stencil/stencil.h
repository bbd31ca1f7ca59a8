/* A filter by a 2-D kernel.
 *
 * Fixed-point weights are signed 16-bit, and their sum from `start` fits 32 bits. Wide ones are
 * signed 32-bit, and it fits 53. The result is that sum, as a float, times `scale`. The bias is in
 * `start` for an integer result, and added last for a float one. Float weights go column by column,
 * each from the top, in groups of whole columns. */
#ifndef WPX_KERNELS_STENCIL_STENCIL_H
#define WPX_KERNELS_STENCIL_STENCIL_H

#include "kernels/filter/filter.h"

enum {
    /* A kernel of this size travels with a launch. */
    WPX_STENCIL_LAUNCH_SIZE = 31,
    WPX_STENCIL_LAUNCH_WEIGHTS = WPX_STENCIL_LAUNCH_SIZE * WPX_STENCIL_LAUNCH_SIZE,
    WPX_STENCIL_FUSED_HEIGHT = 17,
    /* The Euclidean norm of fixed-point weights, up to which a Fourier transform is exact. */
    WPX_STENCIL_MOST_NORM = 1 << 27,
    /* The tensor kernel's limit to each side, in bytes, and its shared memory: for the image, and
     * for each window of each kernel row. */
    WPX_STENCIL_TENSOR_REACH = 64,
    WPX_STENCIL_TENSOR_SHARED_BYTES = 44 * 1024,
    WPX_STENCIL_WINDOW_SHARED_BYTES = 512,
    WPX_STENCIL_BLOCK_BYTES = 8
};

typedef struct wpx_stencil_shape {
    int32_t width;
    int32_t height;
    int32_t anchor_x;
    int32_t anchor_y;
    int32_t group_columns;
    bool fixed;
    bool wide;
    int64_t start;
    float scale;
    wpx_finish finish;
} wpx_stencil_shape;

typedef struct wpx_stencil {
    wpx_stage stage;
    wpx_stencil_shape shape;
    wpx_edge edge;
    const wpx_tap *weights; /* by columns */
} wpx_stencil;

WPX_INLINE float wpx_stencil_fixed_result(const wpx_stencil_shape *shape, int64_t sum) {
    return (float)(sum + shape->start) * shape->scale + shape->finish.bias;
}

/* On a smaller kernel, or on a GPU a narrower one, multiplying each weight in turn is as fast. */
WPX_INLINE bool wpx_stencil_is_large(const wpx_stencil_shape *shape) {
    return shape->width * shape->height >= 400 && shape->width >= 8;
}

WPX_INLINE bool wpx_stencil_ends_group(const wpx_stencil_shape *shape, int32_t column) {
    return (column + 1) % shape->group_columns == 0 || column + 1 == shape->width;
}

/* How the tensor kernel lays a row of weights over a block of output bytes. */
typedef struct wpx_stencil_span {
    int32_t left;    /* bytes before them at which it starts to read: whole words */
    int32_t reach;   /* the furthest that a weight lies to either side */
    int32_t windows; /* of 32 bytes */
} wpx_stencil_span;

WPX_INLINE wpx_stencil_span wpx_stencil_span_of(const wpx_stencil_shape *shape, int32_t channels) {
    int32_t left = (int32_t)wpx_round_up(shape->anchor_x * channels, 4);
    int32_t right = (shape->width - 1 - shape->anchor_x) * channels;
    wpx_stencil_span span = {left, WPX_MAX(left, right),
                             (int32_t)wpx_divide_up(left + WPX_STENCIL_BLOCK_BYTES + right, 32)};
    return span;
}

/* Completes a stencil whose shape, edge and weights are set. */
wpx_status wpx_stencil_choose_kernel(wpx_stencil *stencil, const wpx_request *request);

/* Each of these gives it a CPU kernel. */
wpx_status wpx_stencil_use_reference(wpx_stencil *stencil, const wpx_request *request);
wpx_status wpx_stencil_use_simd(wpx_stencil *stencil, const wpx_request *request);
wpx_status wpx_stencil_use_fourier(wpx_stencil *stencil, const wpx_request *request);
wpx_status wpx_stencil_use_fourier_avx512(wpx_stencil *stencil, const wpx_request *request);

WPX_EXTERN wpx_status wpx_stencil_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_stencil_cuda_fused(const wpx_task *task);
WPX_EXTERN wpx_status wpx_stencil_cuda_tensor(const wpx_task *task);
WPX_EXTERN wpx_status wpx_stencil_cuda_planes(const wpx_task *task);

#endif
