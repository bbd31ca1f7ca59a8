/* The spine of every operation:
 * caller -> validation -> an immutable plan -> one kernel.
 * An operation supplies `prepare`; checking views, batches and GPU memory is done here for all. */
#ifndef WPX_OPS_PLAN_H
#define WPX_OPS_PLAN_H

#include <warpix/plan.h>

#include "core/context.h"

enum {
    WPX_MAX_OPERANDS = 4
};

/* An image that the caller passed, and what messages call it. */
typedef struct wpx_operand {
    const char *name;
    const wpx_image *image;
} wpx_operand;

/* The arguments of a call. Each list ends at its first operand without a name. */
typedef struct wpx_call {
    wpx_operand src[WPX_MAX_OPERANDS];
    wpx_operand dst[WPX_MAX_OPERANDS];
    const void *params;
} wpx_call;

#define WPX_ONE_TO_ONE(source, destination, parameters)                                            \
    (&(wpx_call){{{"src", source}}, {{"dst", destination}}, parameters})

/* One image's work or, on a GPU, a batch's. The frames are in the order of the call's operands.
 * Kernels trust all of it. */
typedef struct wpx_task {
    const wpx_plan *plan;
    const wpx_context *context;
    wpx_frame src[WPX_MAX_OPERANDS];
    wpx_frame dst[WPX_MAX_OPERANDS];
    int32_t images;        /* 1 on the CPU, and for a plan with scratch */
    const void *gpu_table; /* the plan's `table`, in device memory */
    void *gpu_scratch;
} wpx_task;

typedef wpx_status (*wpx_kernel)(const wpx_task *task);

/* A build for a processor that has no vector layer holds no SIMD kernels to name. */
#ifdef WPX_HAS_SIMD
#define WPX_CPU_KERNEL(context, reference, simd)                                                   \
    ((context)->path == WPX_PATH_REFERENCE ? (reference) : (simd))
#else
#define WPX_CPU_KERNEL(context, reference, simd) (reference)
#endif

/* For a SIMD kernel that is compiled again as NAME_avx512. */
#ifdef __x86_64__
#define WPX_WIDEST_KERNEL(context, name)                                                           \
    ((context)->path == WPX_PATH_AVX512 ? name##_avx512 : (name))
#else
#define WPX_WIDEST_KERNEL(context, name) (name)
#endif

/* A build without CUDA holds no GPU kernels; no context can choose one there. */
#ifdef WPX_HAS_CUDA
#define WPX_GPU_KERNEL(kernel) (kernel)
#else
#define WPX_GPU_KERNEL(kernel) NULL
#endif

/* The first member of each operation's own plan, which is one block from wpx_plan_alloc. */
struct wpx_plan {
    /* Set by the operation. */
    const char *operation;
    wpx_kernel kernel;
    char kernel_name[WPX_KERNEL_NAME_BYTES];
    const void *table; /* what a GPU kernel needs beyond its launch arguments */
    size_t table_bytes;
    size_t gpu_scratch_bytes;
    wpx_reach reach;

    /* Set for a plan that the caller owns. */
    wpx_device device;
    int32_t gpu;
    int32_t width;
    int32_t height;
    wpx_format src_format;
    wpx_format dst_format;
    void *owner; /* the driver context of the next two */
    void *gpu_memory;
    void *fence;
};

typedef struct wpx_operation {
    const char *name;
    /* Checks the parameters and formats, and chooses a kernel. The sizes have been checked. */
    wpx_status (*prepare)(const wpx_context *context, const wpx_call *call, wpx_plan **plan);
    /* The first source may have any size, and each further one may serve a whole batch. */
    bool resamples;
    /* A destination may be the very view that a source is. */
    bool works_in_place;
} wpx_operation;

/* A zeroed block of `bytes` that starts with a wpx_plan. */
wpx_status wpx_plan_alloc(const char *operation, size_t bytes, wpx_plan **plan);

/* Names the kernel OPERATION_VARIANT_PATH. */
void wpx_plan_choose(wpx_plan *plan, wpx_kernel kernel, const char *variant, wpx_path path);

/* The body of wpx_NAME. */
wpx_status wpx_run_once(const wpx_operation *operation, wpx_context *context, const wpx_call *call);

/* The body of wpx_NAME_plan, for an operation from one image to one. */
wpx_status wpx_plan_create(const wpx_operation *operation, wpx_context *context,
                           const wpx_call *call, wpx_plan **plan);

#endif
