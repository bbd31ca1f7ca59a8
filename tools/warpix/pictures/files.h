/* Picture files, for every command. Functions that return false have reported why. */
#ifndef WPX_PICTURES_FILES_H
#define WPX_PICTURES_FILES_H

#include <warpix/io.h>

#include "args/options.h"
#include "common/paths.h"
#include "pictures/raw_frames.h"

typedef struct load_settings {
    wpx_load_params params;
    bool has_page;
    bool raw_numbers;
    raw_settings yuv; /* which only an operation's options set */
} load_settings;

#define DEFAULT_LOAD_SETTINGS                                                                      \
    {                                                                                              \
        .params = { WPX_PARAMS_INIT(load) }                                                        \
    }

/* --page, --raw-numbers and --max-pixels. They fill a load_settings. */
extern const option load_options[];

bool is_folder(const char *path);

/* What joins a folder's name to a name in it: "/", or "" if it ends in one. */
const char *separator_after(const char *folder);

/* By identity, so that links and other spellings count. */
bool is_same_file(const char *input_path, const char *output_path);

/* Reports why a load with `load_options` failed, and returns false. */
bool report_load_failure(wpx_status status);

/* What the loads or saves of one file had to change, a line for each. The pages of a stack tend to
 * get the same notice, which is kept once. */
typedef struct notice_list {
    char text[4096];
    size_t reported; /* bytes of the text */
} notice_list;

/* Adds the notice of the latest load or save. */
void keep_notice(notice_list *notices);

/* Reports those that are new since the last call. */
void report_notices(const char *path, notice_list *notices);

/* Refuses a name that cannot be saved to, before any work is spent on it. */
bool check_picture_output(const char *path, const wpx_save_params *params);

/* Saves a picture that is no operation's result. */
bool save_picture(const char *path, const wpx_image *picture);

#endif
