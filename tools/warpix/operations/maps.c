#include "operations/maps.h"

#include "console/report.h"
#include "operations/parameters.h"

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

bool load_maps(pipeline_step *step) {
    const operation *chosen = step->operation;
    const char *names[WPX_MAX_OPERANDS];
    int count = 0;
    for (; count < WPX_MAX_OPERANDS && chosen->library->operands[count]; count++) {
        names[count] = option_for(chosen, chosen->library->operands[count])->name;
        if (!step->map_paths[count])
            return REFUSE("%s needs %s FILE", chosen->own.name, names[count]);
    }
    step->maps.count = count;
    const wpx_image *first = step->maps.images;
    for (int i = 0; i < count; i++) {
        wpx_image *map = &step->maps.images[i];
        if (!load_map(names[i], step->map_paths[i], map))
            return false;
        if (map->width != first->width || map->height != first->height)
            return REFUSE("%s is '%s', which is %dx%d: give a map of %s's size, %dx%d", names[i],
                          step->map_paths[i], map->width, map->height, names[0], first->width,
                          first->height);
    }
    return true;
}
