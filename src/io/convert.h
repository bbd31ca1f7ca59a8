/* Fits a picture to what a file format holds, and says what that changed. */
#ifndef WPX_IO_CONVERT_H
#define WPX_IO_CONVERT_H

#include "io/codec.h"

/* *fitted is a view of `image` if that fits already, and otherwise a new image. Free it either way.
 * For a 1-bit format it is u8, to be cut at the middle by the encoder. A profile that the file
 * cannot keep is taken out of `params`. */
wpx_status wpx_fit_to_writer(const wpx_image *image, const wpx_writer *writer, wpx_image *fitted,
                             wpx_save_params *params);

#endif
