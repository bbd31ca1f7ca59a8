/* Picks the encoder, fits the picture to it and writes the file. */
#include <stdlib.h>

#include "core/error.h"
#include "core/params.h"
#include "io/convert.h"
#include "io/files.h"

/* A picture that is ready for its encoder. */
typedef struct encoding {
    const wpx_writer *writer;
    wpx_save_params params;
    wpx_image fitted;
} encoding;

static wpx_status choose_writer(const char *path, const wpx_save_params *params, wpx_type type,
                                encoding *job) {
    wpx_save_params *known = &job->params;
    if (params)
        WPX_TRY(WPX_READ_PARAMS("save", save, profile_bytes, params, known));
    struct stat file;
    if (path && wpx_stat_output(path, &file) && S_ISDIR(file.st_mode))
        return WPX_FAIL(WPX_ERROR_FILE, "this is a folder: name a file in it");
    WPX_TRY(wpx_find_writer(path, known->format, type, &job->writer));
    if (known->quality < 0 || known->quality > 100)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "quality is %d: give 1 to 100", known->quality);
    if (known->quality != 0 && !job->writer->has_quality)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "quality is %d, but %s is lossless: leave the quality out, or write a .jpg",
                        known->quality, job->writer->name);
    if (!known->profile != !known->profile_bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "give both profile and profile_bytes, or neither");
    return WPX_OK;
}

/* The caller frees job->fitted, after a failure too. */
static wpx_status prepare(const wpx_image *image, const char *path, const wpx_save_params *params,
                          encoding *job) {
    wpx_clear_notice();
    if (!image)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "image is NULL");
    /* Cropping checks the whole view. */
    wpx_image view;
    WPX_TRY(wpx_image_crop(image, &view, 0, 0, image->width, image->height));
    if (view.memory == WPX_MEMORY_DEVICE)
        return WPX_FAIL(WPX_ERROR_LOCATION, "the image is in device memory: copy it with wpx_copy");
    if (view.batch_count > 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the image is a batch: save one at a time");
    WPX_TRY(choose_writer(path, params, wpx_format_type(view.format), job));
    return wpx_fit_to_writer(&view, job->writer, &job->fitted, &job->params);
}

static wpx_status write_file(const encoding *job, const char *path, wpx_output_file *output) {
    WPX_TRY(wpx_output_open(output, path));
    wpx_status status = job->writer->encode(output->stream, &job->fitted, &job->params);
    status = wpx_output_close(output, status);
    return status == WPX_OK ? WPX_OK : wpx_output_publish(output, status);
}

wpx_status wpx_save_check(const char *path, const wpx_save_params *params) {
    encoding job = {0};
    wpx_status status = choose_writer(path, params, WPX_TYPE_U8, &job);
    return wpx_name_failure(status == WPX_OK ? wpx_output_check(path) : status, path);
}

wpx_status wpx_save_unpublished(const wpx_image *image, const char *path,
                                const wpx_save_params *params, wpx_output_file *output) {
    encoding job = {0};
    wpx_status status = prepare(image, path, params, &job);
    if (status == WPX_OK)
        status = write_file(&job, path, output);
    wpx_image_free(&job.fitted);
    return wpx_name_failure(status, path);
}

wpx_status wpx_save(const wpx_image *image, const char *path, const wpx_save_params *params) {
    if (!path)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: path is NULL");
    wpx_output_file output;
    WPX_TRY(wpx_save_unpublished(image, path, params, &output));
    return wpx_name_failure(wpx_output_publish(&output, WPX_OK), path);
}

static wpx_status write_memory(const encoding *job, char **data, size_t *size) {
    FILE *stream = open_memstream(data, size);
    if (!stream)
        return wpx_fail_errno("cannot write");
    wpx_status status = job->writer->encode(stream, &job->fitted, &job->params);
    /* Closing moves the data once more, and loses it if that fails. */
    if ((fclose(stream) != 0 || !*data) && status == WPX_OK)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for the file");
    return status;
}

wpx_status wpx_save_to_memory(const wpx_image *image, void **data, uint64_t *bytes,
                              const wpx_save_params *params) {
    if (data)
        *data = NULL;
    if (bytes)
        *bytes = 0;
    if (!data || !bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "save: %s is NULL", data ? "bytes" : "data");
    encoding job = {0};
    char *file = NULL;
    size_t size = 0;
    wpx_status status = prepare(image, NULL, params, &job);
    if (status == WPX_OK)
        status = write_memory(&job, &file, &size);
    wpx_image_free(&job.fitted);
    if (status == WPX_OK) {
        *data = file;
        *bytes = size;
    } else {
        free(file);
    }
    return wpx_name_failure(status, "save");
}
