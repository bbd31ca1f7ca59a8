/* A plan is an operation or a chain, prepared for one device and for certain sizes and formats. It
 * owns its tables and scratch, so running it allocates nothing and can always be captured in a CUDA
 * graph. One thread at a time may use a plan. */
#ifndef WARPIX_PLAN_H
#define WARPIX_PLAN_H

#include <warpix/image.h>

typedef struct wpx_plan wpx_plan;

/* Does what the one-shot call does. `context` is any context of the plan's device, and the views
 * have the sizes, formats and alpha that it was made for, with any pitch, memory and batch.
 * Runs on different streams take turns at the scratch. Graphs do not: give each its own plan. */
WPX_API wpx_status wpx_plan_run(wpx_context *context, const wpx_plan *plan, const wpx_image *src,
                                const wpx_image *dst);

/* The same with other operands than the plan was made with, such as new maps for a remap. They are
 * those of every step in order, and have the same sizes and formats. */
WPX_API wpx_status wpx_plan_run_with(wpx_context *context, const wpx_plan *plan,
                                     const wpx_image *src, const wpx_image *dst,
                                     const wpx_image *operands, int32_t operand_count);

/* Runs a plan that was made for a list of `count` images. */
WPX_API wpx_status wpx_plan_run_list(wpx_context *context, const wpx_plan *plan,
                                     const wpx_image *src, const wpx_image *dst, int32_t count);

/* For people: which steps were fused, and by which kernels. Each pass over memory is a line, as in
 * "blur + convert: blur_u8_avx2, convert_u8_f32_avx2". For a list, that of its first image. Lives
 * as long as the plan. The wording may change. */
WPX_API const char *wpx_plan_describe(const wpx_plan *plan);

/* How many pixels beyond a destination pixel's own place its filters read. A tile needs that much
 * of its neighbours to give the whole image's bytes. */
typedef struct wpx_reach {
    int32_t left, right, up, down;
} wpx_reach;

/* All 0 for NULL. */
WPX_API wpx_reach wpx_plan_reach(const wpx_plan *plan);

/* Waits for queued runs. A graph that captured the plan must not be launched afterwards.
 * NULL is ignored. */
WPX_API void wpx_plan_destroy(wpx_plan *plan);

#endif
