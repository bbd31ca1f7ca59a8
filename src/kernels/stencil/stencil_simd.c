/* A 2-D filter on the CPU: each source row is widened once into the ring, and every weight reads it
 * at its own offset. */
#include "kernels/filter/ring.h"
#include "kernels/stencil/stencil.h"

wpx_status wpx_stencil_simd(const wpx_task *task) {
    const wpx_stencil *stencil = (const wpx_stencil *)task->plan;
    const wpx_stencil_shape *shape = &stencil->shape;
    const wpx_passes *passes = wpx_passes_for(task->context);
    wpx_ring_filter filter = {
        .edge = &stencil->edge,
        .fill =
            shape->fixed ? passes->fill_pairs : passes->fill_floats[task->src->type - WPX_TYPE_U8],
        .drain = shape->fixed ? passes->drain_signed
                              : passes->drain_floats[task->dst->type - WPX_TYPE_U8],
        .pass = {.weights = stencil->weights,
                 .width = shape->width,
                 .height = shape->height,
                 .start = (int32_t)shape->start,
                 .scale = shape->scale,
                 .group_columns = shape->group_columns,
                 .finish = shape->finish},
        .floats = !shape->fixed,
    };
    return wpx_run_ring(task, &filter);
}
