/* warpix split and warpix merge. */
#include "operations/operation.h"

static const option no_options[] = {{0}};

static bool fit_split(const void *settings, picture_shape *shape) {
    (void)settings;
    shape->count = wpx_format_channels(shape->format);
    *shape = with_channels(*shape, 1);
    return true;
}

static wpx_status split(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    (void)settings;
    return meaning_split(call);
}

typedef struct merge_settings {
    bool no_alpha;
} merge_settings;

static const option merge_options[] = {
    {"--no-alpha", .offset = offsetof(merge_settings, no_alpha),
     .help = "the last of two or four planes is data, not alpha"},
    {0},
};

static bool fit_merge(const void *settings, picture_shape *shape) {
    (void)settings;
    *shape = with_channels(*shape, shape->count);
    shape->count = 1;
    return true;
}

static wpx_status merge(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    return meaning_merge(call, !((const merge_settings *)settings)->no_alpha);
}

const operation split_operation = {
    .options = no_options,
    .gives_planes = true,
    .changes = WPX_CHANGE_REORDERED,
    .fit = fit_split,
    .apply = split,
};

const operation merge_operation = {
    .options = merge_options,
    .settings_size = sizeof(merge_settings),
    .takes_planes = true,
    .changes = WPX_CHANGE_REORDERED,
    .fit = fit_merge,
    .apply = merge,
};
