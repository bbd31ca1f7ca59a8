/* A 2-D filter on the CPU: each source row is widened once into the ring, and every weight reads it
 * at its own offset. */
#include "kernels/filter/ring.h"
#include "kernels/stencil/stencil.h"

static wpx_ring_filter describe_ring(const wpx_stencil *stencil, const wpx_context *context,
                                     wpx_type from, wpx_type to) {
    const wpx_stencil_shape *shape = &stencil->shape;
    const wpx_passes *passes = wpx_passes_for(context);
    return (wpx_ring_filter){
        .edge = &stencil->edge,
        .fill = shape->fixed ? passes->fill_pairs : passes->fill_floats[from],
        .drain = (shape->fixed ? passes->drain_signed : passes->drain_floats)[to],
        .pass = {.weights = stencil->weights,
                 .width = shape->width,
                 .height = shape->height,
                 .start = (int32_t)shape->start,
                 .scale = shape->scale,
                 .group_columns = shape->group_columns,
                 .finish = shape->finish},
        .floats = !shape->fixed,
    };
}

static void filter_rows(const wpx_task *task) {
    wpx_ring_filter filter = describe_ring((const wpx_stencil *)task->stage, task->context,
                                           task->src->type, task->dst->type);
    wpx_run_ring(task, &filter);
}

wpx_status wpx_stencil_use_simd(wpx_stencil *stencil, const wpx_request *request) {
    wpx_ring_filter filter =
        describe_ring(stencil, request->context, request->src.type, request->dst.type);
    wpx_fit_ring(&stencil->stage, &request->src, &filter);
    stencil->stage.cpu = filter_rows;
    return WPX_OK;
}
