// The launch arguments of the 2-D filters that take a kernel of any size.
#pragma once

#include "kernels/filter/filter_run.cuh"
#include "kernels/stencil/stencil.h"

namespace wpx {

struct StencilJob : Images {
    wpx_stencil_shape shape;
    int tiles_across;
    const wpx_tap *table; // in device memory, where the weights are too many for `weights`
    wpx_tap weights[WPX_STENCIL_LAUNCH_WEIGHTS] = {};

    StencilJob(const wpx_task *task, int tiles_across)
        : Images(task, stencil_of(task).edge), shape(stencil_of(task).shape),
          tiles_across(tiles_across), table(static_cast<const wpx_tap *>(task->gpu_table)) {
        if (!table)
            memcpy(weights, stencil_of(task).weights, sizeof(wpx_tap) * shape.width * shape.height);
    }

    static const wpx_stencil &stencil_of(const wpx_task *task) {
        return *reinterpret_cast<const wpx_stencil *>(task->stage);
    }

    __device__ const wpx_tap *taps() const {
        return table ? table : weights;
    }
};
static_assert(sizeof(StencilJob) <= 4096 - 16, "the limit on launch arguments before CUDA 12.1");

} // namespace wpx
