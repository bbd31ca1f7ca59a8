/* Two sets of pictures on one device, which a chain's stages take in turn. Keeping them saves a
 * batch its page faults on the host, and its waits for the allocator on a GPU. */
#ifndef WPX_PICTURES_PICTURE_POOL_H
#define WPX_PICTURES_PICTURE_POOL_H

#include "pictures/pictures.h"

typedef struct picture_pool {
    picture_set sets[2];
} picture_pool;

/* *taken becomes a set of that shape, other than `in_use`. A NULL context means host memory. */
wpx_status take_from_pool(picture_pool *pool, wpx_context *context, picture_shape shape,
                          const picture_set *in_use, const picture_set **taken);

void empty_pool(picture_pool *pool);

#endif
