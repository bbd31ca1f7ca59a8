/* Cameras keep JPEG previews in maker notes and private blocks, each in its own layout. A preview
 * may show what was cropped or painted out, so it is found by its own markers instead. */
#ifndef WPX_IO_METADATA_PREVIEWS_H
#define WPX_IO_METADATA_PREVIEWS_H

#include "io/common/buffer.h"

bool wpx_holds_preview(wpx_bytes bytes);

/* Overwrites each preview with zeros, so that nothing else moves. */
void wpx_erase_previews(uint8_t *data, size_t size);

#endif
