#include "pictures/pages.h"

#include "common/failure.h"
#include "console/report.h"

wpx_status open_pages(const char *path, const load_settings *settings, page_reader *self) {
    *self = (page_reader){.path = path, .settings = settings};
    wpx_status status = settings->yuv.input
                            ? open_raw_frames(path, &settings->yuv, &self->frames, &self->count)
                            : wpx_stack_open(path, &self->stack, &self->count);
    if (settings->has_page)
        self->count = 1;
    return status;
}

void close_pages(page_reader *self) {
    wpx_stack_close(self->stack);
    self->stack = NULL;
    if (self->frames)
        (void)fclose(self->frames);
    self->frames = NULL;
}

static wpx_status load_latest(page_reader *self, bool is_raw, wpx_image *image,
                              wpx_file_info **info) {
    wpx_load_params params = self->settings->params;
    params.page += self->read - 1;
    params.raw_numbers = is_raw;
    wpx_status status = wpx_stack_load(self->stack, image, &params, info);
    bool may_be_read_again = status == WPX_OK && (*info)->has_palette && !is_raw;
    if (self->read == self->count && !may_be_read_again)
        close_pages(self);
    return status;
}

wpx_status read_page(page_reader *self, wpx_image *image, wpx_file_info **info) {
    const load_settings *settings = self->settings;
    self->read++;
    if (!self->frames)
        return load_latest(self, settings->raw_numbers, image, info);
    self->of_frames = (wpx_file_info){"YUV", .page_count = self->count};
    *info = &self->of_frames;
    return read_raw_frame(self->path, &settings->yuv, self->frames,
                          settings->params.page + self->read - 1, image);
}

void free_page_info(const page_reader *self, wpx_file_info **info) {
    if (*info != &self->of_frames)
        wpx_file_free(*info);
    *info = NULL;
}

wpx_status read_indices(page_reader *self, wpx_image *image, wpx_file_info **info) {
    wpx_image_free(image);
    wpx_file_free(*info);
    return load_latest(self, true, image, info);
}

bool check_page(page_reader *self, wpx_status status, const wpx_file_info *info) {
    if (status != WPX_OK)
        return report_load_failure(status);
    if (info->has_unread_pictures && !self->settings->has_page)
        return REFUSE("%s: of its several pictures, only the first can be read: add --page 0 if "
                      "that one is enough",
                      self->path);
    keep_notice(&self->notices);
    return true;
}

wpx_status create_pages(const char *path, const char *format, int32_t count,
                        wpx_stack_writer **writer) {
    wpx_status status = wpx_stack_create(path, format, count, writer);
    /* The format itself has been checked already. */
    if (status == WPX_ERROR_ARGUMENT && count > 1)
        return WPX_FAIL(status, "%s with --page", wpx_last_error());
    return status;
}
