/* Picks the encoder, fits the picture to it and writes the file. */
#include <stdlib.h>
#include <sys/stat.h>

#include "core/error.h"
#include "io/codec.h"
#include "io/convert.h"
#include "io/output_file.h"

static wpx_status choose_writer(const char *path, const wpx_save_params *params,
                                const wpx_writer **writer) {
    struct stat file;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        return WPX_FAIL(WPX_ERROR_FILE, "this is a folder: name a file in it");
    WPX_TRY(wpx_find_writer(path, wpx_output_is_stream(path), writer));
    if (params->quality < 0 || params->quality > 100)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "quality is %d: give 1 to 100", params->quality);
    if (params->quality != 0 && !(*writer)->has_quality)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "quality is %d, but %s is lossless: leave the quality out, or write a .jpg",
                        params->quality, (*writer)->name);
    return WPX_OK;
}

wpx_status wpx_save_check(const char *path, const wpx_save_params *params) {
    const wpx_writer *writer = NULL;
    wpx_status status = choose_writer(path, params, &writer);
    return wpx_name_failure(status == WPX_OK ? wpx_output_check(path) : status, path);
}

/* On success the output is closed, and waits to be published. */
static wpx_status write_item(wpx_save_item *item, const wpx_save_params *params, wpx_image *fitted,
                             wpx_output_file *output) {
    const wpx_image *image = item->image;
    item->notice.text[0] = '\0';
    if (image->memory == WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_LOCATION, "the image is in device memory: copy it with wpx_copy");
    if (image->order == WPX_ORDER_BGR || image->batch_count > 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the image is BGR or a batch: give one RGB image");
    const wpx_writer *writer = NULL;
    WPX_TRY(choose_writer(item->path, params, &writer));
    WPX_TRY(wpx_fit_to_writer(image, writer, fitted, &item->notice));
    WPX_TRY(wpx_output_open(output, item->path));
    wpx_status status = wpx_output_close(output, writer->encode(output->stream, fitted, params));
    return status == WPX_OK ? WPX_OK : wpx_output_publish(output, status);
}

wpx_status wpx_save_together(wpx_save_item *items, int32_t count, const wpx_save_params *params) {
    wpx_output_file *outputs = calloc((size_t)count, sizeof *outputs);
    if (!outputs)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of memory", items[0].path);
    wpx_status status = WPX_OK;
    int32_t written = 0;
    while (written < count && status == WPX_OK) {
        wpx_image fitted = {0};
        status = write_item(&items[written], params, &fitted, &outputs[written]);
        wpx_image_free(&fitted);
        status = wpx_name_failure(status, items[written].path);
        written += status == WPX_OK;
    }
    for (int32_t i = 0; i < written; i++) {
        wpx_status published = wpx_output_publish(&outputs[i], status);
        if (status == WPX_OK)
            status = wpx_name_failure(published, items[i].path);
    }
    free(outputs);
    return status;
}

wpx_status wpx_save(const char *path, const wpx_image *image, const wpx_save_params *params,
                    wpx_save_notice *notice) {
    const wpx_save_params defaults = {WPX_PARAMS_INIT(save)};
    wpx_save_item item = {.path = path, .image = image};
    wpx_status status = wpx_save_together(&item, 1, params ? params : &defaults);
    if (notice)
        *notice = item.notice;
    return status;
}
