/* The EXIF orientation: how a camera was held, from 1 (upright) to 8. */
#ifndef WPX_IO_EXIF_H
#define WPX_IO_EXIF_H

#include "io/codec.h"

#define WPX_UPRIGHT 1

/* `exif` starts at its TIFF header. Missing or damaged data means upright, as in viewers. */
int wpx_exif_orientation(wpx_bytes exif);

/* Replaces *image, which owns its pixels, with the upright picture. */
wpx_status wpx_turn_upright(wpx_image *image, int orientation);

#endif
