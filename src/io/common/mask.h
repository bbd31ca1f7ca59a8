/* A mask is a u8 image of one channel, in the stored orientation, in which 0 hides a pixel. */
#ifndef WPX_IO_COMMON_MASK_H
#define WPX_IO_COMMON_MASK_H

#include "io/common/codec.h"

/* Hides in decoding->mask the pixels of `samples` whose first `count` channels equal `key`. */
wpx_status wpx_mask_key(wpx_decoding *decoding, const wpx_image *samples, const double *key,
                        size_t count);

/* Makes decoding->mask, if there is one, the alpha of decoding->image. */
wpx_status wpx_apply_mask(wpx_decoding *decoding);

#endif
