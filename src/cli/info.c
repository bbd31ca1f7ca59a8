/* warpix info. */
#include <stdlib.h>

#include "cli/files.h"
#include "cli/help.h"
#include "cli/report.h"

static wpx_status print_device(wpx_device device, int32_t gpu) {
    wpx_context *context = NULL;
    wpx_status status = wpx_context_create(
        &context, &(wpx_context_params){WPX_PARAMS_INIT(context), .device = device, .gpu = gpu});
    if (status == WPX_OK)
        puts(wpx_context_description(context));
    wpx_context_destroy(context);
    return status;
}

/* A missing or unusable GPU is a fact to print, not a failure. */
static bool describe_machine(void) {
    print_version();
    if (!succeeded(print_device(WPX_DEVICE_CPU, 0)))
        return false;
    int32_t gpus = 0;
    if (wpx_gpu_count(&gpus) != WPX_OK)
        printf("No GPU: %s\n", wpx_last_error());
    for (int32_t gpu = 0; gpu < gpus; gpu++)
        if (print_device(WPX_DEVICE_CUDA, gpu) != WPX_OK)
            printf("Cannot use GPU %d: %s\n", gpu, wpx_last_error());
    return true;
}

/* Decodes the whole file, so that a line of output also means that it is sound. */
static bool describe_file(const char *path, const load_settings *settings) {
    wpx_image image;
    wpx_file_info *info = NULL;
    wpx_status status = wpx_load(path, &image, &settings->params, &info);
    if (status != WPX_OK)
        return report_load(status, path, settings, info);
    printf("%s: %s, %dx%d, %s", path, info->format, image.width, image.height,
           wpx_format_name(image.format));
    if (info->page_count > 1)
        printf(", %d pages", info->page_count);
    puts(info->profile ? ", ICC profile" : "");
    wpx_file_free(info);
    wpx_image_free(&image);
    return true;
}

int run_info(const command *self, argument_list arguments) {
    load_settings settings = DEFAULT_LOAD_SETTINGS;
    parse_outcome outcome = parse_command(self, (void *[]){&settings}, &arguments);
    if (outcome != PARSE_OK)
        return exit_status_of(outcome);
    bool ok = arguments.count > 0 || describe_machine();
    for (int i = 0; i < arguments.count; i++)
        ok &= describe_file(arguments.items[i], &settings);
    return ok ? EXIT_SUCCESS : EXIT_ERROR;
}
