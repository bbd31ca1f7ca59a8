/* dst = fmaf(src, scale, offset), stored as wpx_store_sample does. */
#ifndef WPX_KERNELS_POINTWISE_CONVERT_H
#define WPX_KERNELS_POINTWISE_CONVERT_H

#include "kernels/rows.h"

typedef struct wpx_conversion {
    wpx_plan plan;
    float scale;
    float offset;
} wpx_conversion;

/* Takes the kernel for the context's device, and names it by the call's two types. */
WPX_EXTERN void wpx_choose_by_types(wpx_plan *plan, const wpx_context *context,
                                    const wpx_call *call, wpx_kernel cpu, wpx_kernel gpu);

WPX_EXTERN wpx_status wpx_convert_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_convert_cuda(const wpx_task *task);

#endif
