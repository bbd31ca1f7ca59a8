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

/* Whether GeoTIFF's tags give both the same grid and coordinate system, or neither any. */
bool wpx_same_georeferencing(const wpx_file_info *a, const wpx_file_info *b);

/* Whether the format is known, and has no place for a last channel that is not alpha. */
bool wpx_drops_bands(const char *format);

/* Whether a save of the source's raw indices would have its palette, transparency included. */
bool wpx_keeps_palette(const wpx_file_info *source, const char *path, const char *format);

/* The palette's first fully transparent index, or 0 if it has none. */
int32_t wpx_clear_index(const wpx_file_info *info);

/* Reads wpx_save_params.background as red, green and blue from 0 to 1. NULL is white. */
wpx_status wpx_read_background(const char *text, double rgb[3]);

#endif
