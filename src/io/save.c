/* Picks the encoder, fits the picture to it and writes the file. */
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

static wpx_status save(const char *path, const wpx_image *image, const wpx_save_params *params,
                       wpx_image *fitted, wpx_save_notice *notice) {
    if (image->memory == WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_LOCATION, "the image is in device memory: copy it with wpx_copy");
    if (image->order == WPX_ORDER_BGR || image->batch_count > 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the image is BGR or a batch: give one RGB image");
    const wpx_writer *writer = NULL;
    wpx_output_file output;
    WPX_TRY(choose_writer(path, params, &writer));
    WPX_TRY(wpx_fit_to_writer(image, writer, fitted, notice));
    WPX_TRY(wpx_output_open(&output, path));
    return wpx_output_close(&output, writer->encode(output.stream, fitted, params));
}

wpx_status wpx_save(const char *path, const wpx_image *image, const wpx_save_params *params,
                    wpx_save_notice *notice) {
    wpx_image fitted = {0};
    notice->text[0] = '\0';
    wpx_status status = save(path, image, params, &fitted, notice);
    wpx_image_free(&fitted);
    return wpx_name_failure(status, path);
}
