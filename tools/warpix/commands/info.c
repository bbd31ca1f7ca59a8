/* warpix info. */
#include <stdlib.h>
#include <string.h>

#include "batch/numbers.h"
#include "commands/help.h"
#include "console/report.h"
#include "pictures/pages.h"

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

typedef struct page_summary {
    char shape[64];
    char meaning[192];
} page_summary;

static page_summary summarize(const wpx_image *image, const wpx_file_info *info) {
    page_summary summary = {0};
    char nodata[48] = "";
    if (info->has_nodata)
        (void)snprintf(nodata, sizeof nodata, ", nodata %.9g", info->nodata);
    char storage[32] = "";
    uint32_t maxval = (uint32_t)info->maxval;
    if (info->has_palette)
        (void)snprintf(storage, sizeof storage, ", palette");
    else if (has_short_range(image, info) && (maxval & (maxval + 1)) == 0)
        (void)snprintf(storage, sizeof storage, ", %d-bit", __builtin_popcount(maxval));
    else if (has_short_range(image, info))
        (void)snprintf(storage, sizeof storage, ", maxval %d", info->maxval);
    bool has_band = wpx_format_channels(image->format) % 2 == 0 && !info->has_alpha;
    (void)snprintf(summary.shape, sizeof summary.shape, "%s, %dx%d, %s", info->format, image->width,
                   image->height, wpx_format_name(image->format));
    (void)snprintf(summary.meaning, sizeof summary.meaning, "%s%s%s%s%s", storage,
                   has_band ? ", last channel not alpha" : "", nodata,
                   info->profile ? ", ICC profile" : "",
                   info->has_unread_pictures ? ", further pictures that cannot be read" : "");
    return summary;
}

/* A later page gets a line only if it is unlike the one before it. */
static bool describe_page(page_reader *pages, page_summary *previous) {
    wpx_image image;
    wpx_file_info *info = NULL;
    wpx_status status = read_page(pages, &image, &info);
    if (status != WPX_OK)
        return report_load_failure(status);
    page_summary summary = summarize(&image, info);
    if (memcmp(&summary, previous, sizeof summary) != 0) {
        print_safely(stdout, pages->path);
        if (pages->read > 1)
            printf(": from page %d", pages->read - 1);
        printf(": %s", summary.shape);
        if (pages->read == 1 && info->page_count > 1)
            printf(", %d pages", info->page_count);
        puts(summary.meaning);
    }
    *previous = summary;
    wpx_file_free(info);
    wpx_image_free(&image);
    return true;
}

/* Decodes every page, so that a status of 0 also means that the file is sound. */
static bool describe_file(const char *path, const load_settings *settings) {
    page_reader pages;
    page_summary previous = {0};
    bool ok = succeeded(open_pages(path, settings, &pages));
    while (ok && pages.read < pages.count)
        ok = describe_page(&pages, &previous);
    close_pages(&pages);
    return ok;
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
