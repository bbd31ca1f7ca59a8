/* The stages that --premultiply puts around a filter or a warp. */
#include "cli/operation.h"

static const option no_options[] = {{0}};

static wpx_status premultiply(wpx_context *context, const void *settings, const operands *images) {
    (void)settings;
    return wpx_premultiply(context, images->src, images->dst);
}

static wpx_status unpremultiply(wpx_context *context, const void *settings,
                                const operands *images) {
    (void)settings;
    return wpx_unpremultiply(context, images->src, images->dst);
}

const operation premultiply_operation = {.options = no_options, .apply = premultiply};
const operation unpremultiply_operation = {.options = no_options, .apply = unpremultiply};
