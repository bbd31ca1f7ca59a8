/* Image files. Like the core, this library never prints: failures go to wpx_last_error(), and each
 * message starts with the file's name. */
#ifndef WPX_IO_IO_H
#define WPX_IO_IO_H

#include <stdbool.h>
#include <warpix/image.h>

#define WPX_MAX_FILE_PIXELS (INT64_C(1) << 30)

typedef struct wpx_file_info {
    const char *format_name; /* "PNG", "JPEG", "Netpbm" or "PFM" */
} wpx_file_info;

typedef struct wpx_save_params {
    uint32_t struct_size;
    /* JPEG only: from 1 to 100. 0: 95. */
    int32_t quality;
} wpx_save_params;

/* What had to change for the picture to fit the file's format, as a sentence; "" if nothing. */
typedef struct wpx_save_notice {
    char text[256];
} wpx_save_notice;

/* Reads a file, whose format is known by its content, into packed host memory in RGB order. Release
 * it with wpx_image_free. `info` may be NULL. On failure *image is zeroed. */
wpx_status wpx_load(const char *path, wpx_image *image, wpx_file_info *info);

/* What a picture for viewing gets, and a sensor's frame may need to be spared. */
enum {
    WPX_KEEP_NUMBERS = 1 << 0,    /* Netpbm's samples are not scaled from the maxval */
    WPX_KEEP_ORIENTATION = 1 << 1 /* the EXIF orientation is not applied */
};

/* wpx_load, with any of those in `keep`. */
wpx_status wpx_load_keeping(const char *path, unsigned keep, wpx_image *image, wpx_file_info *info);

/* Writes one RGB-ordered image that the CPU can read, in the format that the extension names; a
 * device or pipe with no such extension gets PNG. A file appears whole or not at all. `params` and
 * `notice` may be NULL. */
wpx_status wpx_save(const char *path, const wpx_image *image, const wpx_save_params *params,
                    wpx_save_notice *notice);

typedef struct wpx_save_item {
    const char *path;
    const wpx_image *image;
    wpx_save_notice notice; /* filled by the call */
} wpx_save_item;

/* As wpx_save for each item, but no file is replaced until all have been written. */
wpx_status wpx_save_together(wpx_save_item *items, int32_t count, const wpx_save_params *params);

/* Refuses the names and parameters that wpx_save would, so that no work is spent on them. */
wpx_status wpx_save_check(const char *path, const wpx_save_params *params);

#endif
