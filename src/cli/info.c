/* warpix info. */
#include <stdlib.h>

#include "cli/help.h"
#include "cli/report.h"
#include <warpix/io.h>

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
static bool describe_file(const char *path) {
    wpx_image image;
    wpx_file_info *info = NULL;
    if (!succeeded(wpx_load(path, &image, NULL, &info)))
        return false;
    printf("%s: %s, %dx%d, %s\n", path, info->format, image.width, image.height,
           wpx_format_name(image.format));
    wpx_file_free(info);
    wpx_image_free(&image);
    return true;
}

int run_info(const command *self, argument_list arguments) {
    parse_outcome outcome = parse_options(self->name, NULL, 0, &arguments);
    bool ok = outcome != PARSE_REFUSED;
    if (outcome == PARSE_HELP)
        print_command_help(self, NULL, 0);
    else if (ok && arguments.count == 0)
        ok = describe_machine();
    else if (ok)
        for (int i = 0; i < arguments.count; i++)
            ok &= describe_file(arguments.items[i]);
    return ok ? EXIT_SUCCESS : EXIT_ERROR;
}
