/* warpix remap. */
#include "console/report.h"
#include "operations/border.h"
#include "operations/operation.h"
#include "pictures/device.h"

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
     .help = "grey: the input's column for each output pixel"},
    {"--map-y", "FILE", &path_value, FIELD(path_y), .help = "likewise, the input's row"},
    {"--interpolation", "MODE", &interpolation_value, FIELD(interpolation),
     .choices = INTERPOLATION_CHOICES, .help = "nearest, linear (default) or cubic"},
    BORDER_MODE_OPTION(remap_settings, "constant (default)|replicate|reflect|reflect101|wrap"),
    {"--border-value", "V[,V...]", &channels_or_nan_value, FIELD(border.value),
     .help = "one, or one per channel; nan for floats (default: 0)"},
    {0},
};

static wpx_status convert_to_floats(wpx_image *map) {
    wpx_context *cpu = NULL;
    wpx_image floats = {0};
    wpx_status status =
        wpx_context_create(&cpu, &(wpx_context_params){WPX_PARAMS_INIT(context), .threads = 1});
    if (status == WPX_OK)
        status = wpx_image_alloc(cpu, &floats, map->width, map->height, WPX_F32C1, WPX_MEMORY_HOST);
    if (status == WPX_OK)
        status = wpx_convert(cpu, map, &floats, NULL);
    wpx_context_destroy(cpu);
    wpx_image_free(map);
    *map = floats;
    return status;
}

static bool load_map(const char *option_name, const char *path, wpx_image *map) {
    wpx_load_params params = {WPX_PARAMS_INIT(load), .raw_numbers = 1};
    wpx_file_info *info = NULL;
    if (wpx_load(path, map, &params, &info) != WPX_OK)
        return REFUSE("%s: %s", option_name, wpx_last_error());
    bool is_alone = info->page_count == 1 && !info->has_unread_pictures;
    wpx_file_free(info);
    if (!is_alone)
        return REFUSE("%s is '%s', which holds several pictures: copy one out with --page",
                      option_name, path);
    if (wpx_format_channels(map->format) != 1)
        return REFUSE("%s is '%s', which is %s: give a grey picture, of floats or integers",
                      option_name, path, wpx_format_name(map->format));
    return map->format == WPX_F32C1 || succeeded(convert_to_floats(map));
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

static const picture_set *maps_of(const void *settings) {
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

static void add_changes(const void *settings, wpx_save_params *params) {
    if (((const remap_settings *)settings)->interpolation != WPX_INTERPOLATION_NEAREST)
        params->changes |= WPX_CHANGE_FILTERED;
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const remap_settings *remap = settings;
    return warp_seconds(result_of(remap, source), remap->interpolation);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    const remap_settings *remap = settings;
    wpx_remap_params params = {WPX_PARAMS_INIT(remap), .interpolation = remap->interpolation,
                               .border = remap->border.mode};
    wpx_step step = {wpx_operation_named("remap"), &params, {&maps[0], &maps[1]}};
    return meaning_run(call, &step, outside_of(&remap->border));
}

const operation remap_operation = {
    .options = options,
    .settings_size = sizeof(remap_settings),
    .changes = WPX_CHANGE_WARPED,
    .add_changes = add_changes,
    .prepare = prepare,
    .release = release,
    .maps = maps_of,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
