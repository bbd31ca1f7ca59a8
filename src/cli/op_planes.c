/* warpix split and warpix merge. */
#include "cli/operation.h"

static const option no_options[] = {{0}};

static bool fit_split(const void *settings, picture_shape *shape) {
    (void)settings;
    shape->count = wpx_format_channels(shape->format);
    *shape = with_channels(*shape, 1);
    return true;
}

static wpx_status split(wpx_context *context, const void *settings, const operands *images) {
    (void)settings;
    return wpx_split(context, images->src, images->dst, images->dst_count);
}

static bool fit_merge(const void *settings, picture_shape *shape) {
    (void)settings;
    *shape = with_channels(*shape, shape->count);
    shape->count = 1;
    return true;
}

static wpx_status merge(wpx_context *context, const void *settings, const operands *images) {
    (void)settings;
    return wpx_merge(context, images->src, images->src_count, images->dst);
}

const operation split_operation = {
    .options = no_options,
    .gives_planes = true,
    .fit = fit_split,
    .apply = split,
};

const operation merge_operation = {
    .options = no_options,
    .takes_planes = true,
    .fit = fit_merge,
    .apply = merge,
};
