#include "kernels/filter/filter.h"

#include <stdio.h>

void wpx_choose_fused(wpx_stage *stage, const wpx_request *request, wpx_gpu_kernel kernel,
                      const char *variant, wpx_edge *edge) {
    char name[WPX_KERNEL_NAME_BYTES];
    stage->takes_halves = wpx_is_half(request->half_type);
    if (stage->takes_halves) {
        wpx_edge wide = *edge;
        for (int32_t c = 0; c < WPX_MAX_CHANNELS; c++)
            wpx_store_sample(edge->pixel, c, request->half_type,
                             wpx_load_sample(wide.pixel, c, WPX_TYPE_F32));
        snprintf(name, sizeof name, "%s_on_%s", variant, wpx_type_name(request->half_type));
        variant = name;
    }
    wpx_stage_choose(stage, kernel, variant, WPX_PATH_CUDA_FUSED);
}
