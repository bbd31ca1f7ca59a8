/* Picture files, for every command. Functions that return false have reported why. */
#ifndef WPX_CLI_FILES_H
#define WPX_CLI_FILES_H

#include "cli/options.h"
#include "io/files.h"

typedef struct load_settings {
    wpx_load_params params;
    bool has_page;
} load_settings;

#define DEFAULT_LOAD_SETTINGS                                                                      \
    {                                                                                              \
        .params = { WPX_PARAMS_INIT(load) }                                                        \
    }

/* --page and --max-pixels. They fill a load_settings. */
extern const option load_options[];

bool is_folder(const char *path);

/* What joins a folder's name to a name in it: "/", or "" if it ends in one. */
const char *separator_after(const char *folder);

/* By identity, so that links and other spellings count. */
bool is_same_file(const char *input_path, const char *output_path);

/* Reports what a load with `load_options` refused, or left out. */
bool report_load(wpx_status status, const char *path, const load_settings *settings,
                 const wpx_file_info *info);

/* wpx_load and report_load. */
bool load_picture(const char *path, wpx_image *picture, const load_settings *settings);

/* Reports what the latest save had to change. */
void report_file_notice(const char *path);

/* Refuses a name that cannot be saved to, before any work is spent on it. */
bool check_picture_output(const char *path, const wpx_save_params *params);

/* Saves a picture that is no operation's result. */
bool save_picture(const char *path, const wpx_image *picture);

#endif
