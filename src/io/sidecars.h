/* Files beside a picture that describe it, as GIS programs write them. None is ever changed. */
#ifndef WPX_IO_SIDECARS_H
#define WPX_IO_SIDECARS_H

#include "io/common/codec.h"

/* Lists in the items those that say how to read the picture, and takes a mask and a nodata value
 * from them. It clears the notice. */
wpx_status wpx_read_sidecars(const char *path, wpx_decoding *decoding);

/* Refuses an output that makes its own sidecars false, and gives a notice of what it lacks of its
 * source's. `path` is NULL for memory. */
wpx_status wpx_judge_sidecars(const char *path, const wpx_encoding *encoding);

#endif
