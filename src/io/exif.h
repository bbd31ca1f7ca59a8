/* What a camera's tags say: how it was held, from 1 (upright) to 8, and what else it took. */
#ifndef WPX_IO_EXIF_H
#define WPX_IO_EXIF_H

#include "io/codec.h"

#define WPX_UPRIGHT 1

/* `exif` starts at its TIFF header. Missing or damaged data means upright, as in viewers. */
int wpx_exif_orientation(wpx_bytes exif);

/* Whether a Multi-Picture index, from its TIFF header on, lists more than previews of the first. */
bool wpx_lists_further_pictures(wpx_bytes index);

/* Replaces *image, which owns its pixels, with the upright picture. */
wpx_status wpx_turn_upright(wpx_image *image, int orientation);

#endif
