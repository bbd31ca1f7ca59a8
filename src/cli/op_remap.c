/* warpix remap. */
#include "cli/border.h"
#include "cli/device.h"
#include "cli/operation.h"
#include "cli/report.h"
#include <warpix/io.h>

typedef struct remap_settings {
    const char *path_x;
    const char *path_y;
    wpx_interpolation interpolation;
    border_settings border;
    picture_set maps; /* x, then y */
} remap_settings;

#define FIELD(name) .offset = offsetof(remap_settings, name)

static const option options[] = {
    {"--map-x", "FILE", &path_value, FIELD(path_x),
     .help = "grey floats: the input's column for each output pixel"},
    {"--map-y", "FILE", &path_value, FIELD(path_y), .help = "likewise, the input's row"},
    {"--interpolation", "MODE", &interpolation_value, FIELD(interpolation),
     .choices = INTERPOLATION_CHOICES, .help = "nearest, linear (default) or cubic"},
    BORDER_MODE_OPTION(remap_settings),
    {"--border-value", "V[,V...]", &channels_or_nan_value, FIELD(border.value),
     .help = "one, or one per channel; nan for floats (default: 0)"},
    {0},
};

static bool load_map(const char *option_name, const char *path, wpx_image *map) {
    if (wpx_load(path, map, NULL, NULL) != WPX_OK)
        return REFUSE("%s: %s", option_name, wpx_last_error());
    return map->format == WPX_F32C1 ||
           REFUSE("%s is '%s', which is %s: give a grey PFM or float TIFF file (f32x1)",
                  option_name, path, wpx_format_name(map->format));
}

/* The border's value is not checked against its mode: under any, NaN in a map gives that value. */
static bool prepare(void *settings) {
    remap_settings *remap = settings;
    if (!remap->path_x || !remap->path_y)
        return REFUSE("remap needs both --map-x FILE and --map-y FILE");
    wpx_image *x = &remap->maps.images[0];
    wpx_image *y = &remap->maps.images[1];
    remap->maps.count = 2;
    if (!load_map("--map-x", remap->path_x, x) || !load_map("--map-y", remap->path_y, y))
        return false;
    return (x->width == y->width && x->height == y->height) ||
           REFUSE("--map-y is '%s', which is %dx%d: give a map of --map-x's size, %dx%d",
                  remap->path_y, y->width, y->height, x->width, x->height);
}

static void release(void *settings) {
    free_pictures(&((remap_settings *)settings)->maps);
}

static const picture_set *maps(const void *settings) {
    return &((const remap_settings *)settings)->maps;
}

static picture_shape result_of(const remap_settings *remap, picture_shape source) {
    source.width = remap->maps.images[0].width;
    source.height = remap->maps.images[0].height;
    return source;
}

static bool fit(const void *settings, picture_shape *shape) {
    const remap_settings *remap = settings;
    *shape = result_of(remap, *shape);
    return border_fits(&remap->border, shape->format);
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const remap_settings *remap = settings;
    return warp_seconds(result_of(remap, source), remap->interpolation);
}

static wpx_status apply(wpx_context *context, const void *settings, const operands *images) {
    const remap_settings *remap = settings;
    wpx_remap_params params = {WPX_PARAMS_INIT(remap), .interpolation = remap->interpolation,
                               .border = remap->border.mode};
    spread_border_value(&remap->border, images, params.border_value);
    return wpx_remap(context, images->src, images->dst, &images->maps[0], &images->maps[1],
                     &params);
}

const operation remap_operation = {
    .options = options,
    .settings_size = sizeof(remap_settings),
    .mixes_pixels = true,
    .prepare = prepare,
    .release = release,
    .maps = maps,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
