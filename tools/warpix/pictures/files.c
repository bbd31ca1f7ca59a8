#include "pictures/files.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "console/report.h"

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
    {"--page", "N", &page_value, 0, .help = "only this page of a stack, from 0 (default: all)"},
    {"--raw-numbers", .offset = offsetof(load_settings, raw_numbers),
     .help = "take stored numbers and palette indices as they are"},
    {"--max-pixels", "N", &pixels_value, offsetof(load_settings, params.max_pixels),
     .help = "refuse larger pictures (default: 2^30)"},
    {0},
};

bool is_folder(const char *path) {
    struct stat file;
    return stat_input(path, &file) && S_ISDIR(file.st_mode);
}

const char *separator_after(const char *folder) {
    return basename(folder)[0] ? "/" : "";
}

bool is_same_file(const char *input_path, const char *output_path) {
    struct stat input;
    struct stat output;
    return stat_input(input_path, &input) && stat_output(output_path, &output) &&
           S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

bool report_load_failure(wpx_status status) {
    return REFUSE("%s%s", wpx_last_error(),
                  status == WPX_ERROR_LIMIT ? ": if that is right, raise --max-pixels" : "");
}

void keep_notice(notice_list *notices) {
    const char *notice = wpx_file_notice();
    size_t used = strlen(notices->text);
    if (!strstr(notices->text, notice))
        (void)snprintf(notices->text + used, sizeof notices->text - used, "%s\n", notice);
}

void report_notices(const char *path, notice_list *notices) {
    /* The library's words, and the command's. The first that occurs is replaced. */
    static const char *const cures[][2] = {
        {"raw_numbers with the nearest filter", "--raw-numbers with --filter nearest"},
        {"raw_numbers", "--raw-numbers"}};
    while (notices->text[notices->reported]) {
        const char *line = notices->text + notices->reported;
        int length = (int)strcspn(line, "\n");
        const char *const *words = NULL;
        const char *cure = NULL;
        for (size_t i = 0; i < sizeof cures / sizeof *cures && !cure; i++) {
            words = cures[i];
            cure = memmem(line, (size_t)length, words[0], strlen(words[0]));
        }
        const char *rest = cure ? cure + strlen(words[0]) : line + length;
        report("%s: %.*s%s%.*s", path, cure ? (int)(cure - line) : length, line,
               cure ? words[1] : "", (int)(line + length - rest), rest);
        notices->reported += (size_t)length + (line[length] == '\n');
    }
}

bool check_picture_output(const char *path, const wpx_save_params *params) {
    if (is_standard_path(path) && isatty(STDOUT_FILENO))
        return REFUSE("-: standard output is a terminal: redirect it, or name a file");
    return succeeded(wpx_save_check(path, params));
}

bool save_picture(const char *path, const wpx_image *picture) {
    if (!succeeded(wpx_save(picture, path, NULL)))
        return false;
    notice_list notices = {0};
    keep_notice(&notices);
    report_notices(path, &notices);
    return true;
}
