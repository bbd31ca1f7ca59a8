/* An operation turns one picture into another, on any device. It knows nothing of files. */
#ifndef WPX_CLI_OPERATION_H
#define WPX_CLI_OPERATION_H

#include <warpix/warpix.h>

#include "cli/options.h"

typedef struct picture_shape {
    int32_t width;
    int32_t height;
    wpx_format format;
} picture_shape;

/* `settings` is the operation's own struct, which starts zeroed and is filled by its options.
 * Functions that return false have reported why. */
typedef struct operation {
    const option *options;
    size_t settings_size;
    /* Checks the options against each other, before any file is read. May be NULL. */
    bool (*check)(const void *settings);
    /* Checks them against the source, and changes *shape to that of the result. */
    bool (*fit)(const void *settings, picture_shape *shape);
    /* Roughly what one CPU thread needs for this source. NULL: less than sending it to a GPU. */
    double (*cpu_seconds)(const void *settings, picture_shape source);
    wpx_status (*apply)(wpx_context *context, const void *settings, const wpx_image *src,
                        const wpx_image *dst);
} operation;

extern const operation blur_operation;
extern const operation copy_operation;

#endif
