#include "cli/files.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/report.h"

static bool parse_page(const char *text, void *field) {
    load_settings *settings = field;
    settings->has_page = true;
    return parse_integers(text, 1, 0, INT32_MAX, &settings->params.page);
}

static bool parse_pixels(const char *text, void *field) {
    double count = 0;
    if (parse_reals(text, 1, &count) != 1 || count < 1 || count != floor(count))
        return false;
    *(int64_t *)field = count < 0x1p63 ? (int64_t)count : INT64_MAX;
    return true;
}

static const value_kind page_value = {parse_page, "a whole number from 0, the first page"};
static const value_kind pixels_value = {parse_pixels, "a whole number above 0, such as 4e9"};

const option load_options[] = {
    {"--page", "N", &page_value, 0, .help = "which page of a TIFF, counted from 0 (default: 0)"},
    {"--max-pixels", "N", &pixels_value, offsetof(load_settings, params.max_pixels),
     .help = "refuse larger pictures (default: 2^30)"},
    {0},
};

bool is_folder(const char *path) {
    struct stat file;
    return wpx_stat_input(path, &file) && S_ISDIR(file.st_mode);
}

const char *separator_after(const char *folder) {
    return basename(folder)[0] ? "/" : "";
}

bool is_same_file(const char *input_path, const char *output_path) {
    struct stat input;
    struct stat output;
    return wpx_stat_input(input_path, &input) && wpx_stat_output(output_path, &output) &&
           S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

bool report_load(wpx_status status, const char *path, const load_settings *settings,
                 const wpx_file_info *info) {
    if (status != WPX_OK)
        return REFUSE("%s%s", wpx_last_error(),
                      status == WPX_ERROR_LIMIT ? ": if that is right, raise --max-pixels" : "");
    report_file_notice(path);
    if (info->page_count > 1 && !settings->has_page)
        report("%s: only page 0 of %d was read: choose another with --page", path,
               info->page_count);
    return true;
}

bool load_picture(const char *path, wpx_image *picture, const load_settings *settings) {
    wpx_file_info *info = NULL;
    wpx_status status = wpx_load(path, picture, &settings->params, &info);
    bool ok = report_load(status, path, settings, info);
    wpx_file_free(info);
    return ok;
}

void report_file_notice(const char *path) {
    if (*wpx_file_notice())
        report("%s: %s", path, wpx_file_notice());
}

bool check_picture_output(const char *path, const wpx_save_params *params) {
    if (wpx_is_standard_path(path) && isatty(STDOUT_FILENO))
        return REFUSE("-: standard output is a terminal: redirect it, or name a file");
    return succeeded(wpx_save_check(path, params));
}

bool save_picture(const char *path, const wpx_image *picture) {
    if (!succeeded(wpx_save(picture, path, NULL)))
        return false;
    report_file_notice(path);
    return true;
}
