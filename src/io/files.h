/* What the command needs of picture files beyond <warpix/io.h>. */
#ifndef WPX_IO_FILES_H
#define WPX_IO_FILES_H

#include <warpix/io.h>

#include "io/output_file.h"

/* Whether the path's extension, or else the file's first bytes, are those of a picture. */
bool wpx_seems_picture(const char *path);

/* The dot and what follows it, if that names a format; otherwise the end of `path`. */
const char *wpx_picture_extension(const char *path);

/* Whether wpx_save_params.format may be this. */
bool wpx_is_picture_format(const char *format);

/* Refuses the names and parameters that wpx_save would, so that no work is spent on them. */
wpx_status wpx_save_check(const char *path, const wpx_save_params *params);

/* wpx_save but for its last step, so that several files can appear together. After a success the
 * caller gives `output` to wpx_output_publish. A failure leaves nothing. */
wpx_status wpx_save_unpublished(const wpx_image *image, const char *path,
                                const wpx_save_params *params, wpx_output_file *output);

#endif
