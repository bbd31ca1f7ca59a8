/* An operation turns pictures into others, on any device. It knows nothing of the command's inputs
 * and outputs. */
#ifndef WPX_OPERATIONS_OPERATION_H
#define WPX_OPERATIONS_OPERATION_H

#include <warpix/io.h>

#include "args/options.h"
#include "meaning/meaning.h"
#include "pictures/pictures.h"

/* `settings` is the operation's own struct, which starts zeroed and is filled by its options.
 * Functions that return false have reported why. Only `apply` may not be NULL. */
typedef struct operation {
    const option *options;
    size_t settings_size;
    bool takes_planes; /* an input for each channel */
    bool gives_planes; /* a numbered output for each channel */
    uint32_t changes;  /* the wpx_change flags that it always causes */
    /* Adds the changes that depend on its options. */
    void (*add_changes)(const void *settings, wpx_save_params *params);
    /* What in it takes or shows samples as numbers, not as shades, such as "--bias"; or NULL.
     * Options that give a pixel's values are known to. */
    const char *(*uses_numbers)(const void *settings);
    /* Checks the options against each other, and reads the files that they name. */
    bool (*prepare)(void *settings);
    /* Frees what `prepare` left in the settings, even if it failed or never ran. */
    void (*release)(void *settings);
    /* Pictures of its own, which must follow the source to the device. */
    const picture_set *(*maps)(const void *settings);
    /* Checks the options against the source, and changes *shape to that of the result. */
    bool (*fit)(const void *settings, picture_shape *shape);
    /* Roughly what one CPU thread needs for this source. NULL: less than sending it to a GPU. */
    double (*cpu_seconds)(const void *settings, picture_shape source);
    /* `maps` are its own pictures, on the call's device. */
    wpx_status (*apply)(meaning_call *call, const void *settings, const wpx_image *maps);
} operation;

extern const operation blur_operation;
extern const operation convert_operation;
extern const operation convolve_operation;
extern const operation copy_operation;
extern const operation fill_operation;
extern const operation merge_operation;
extern const operation remap_operation;
extern const operation reorder_operation;
extern const operation sharpen_operation;
extern const operation split_operation;
extern const operation swirl_operation;

#endif
