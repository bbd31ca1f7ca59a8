#include "pictures/picture_pool.h"

wpx_status take_from_pool(picture_pool *pool, wpx_context *context, picture_shape shape,
                          const picture_set *in_use, const picture_set **taken) {
    picture_set *set = &pool->sets[in_use == &pool->sets[0]];
    *taken = set;
    if (is_same_shape(shape_of(set), shape))
        return WPX_OK;
    wpx_status status = free_pictures(set);
    return status == WPX_OK ? allocate_pictures(context, set, shape) : status;
}

void empty_pool(picture_pool *pool) {
    free_pictures(&pool->sets[0]);
    free_pictures(&pool->sets[1]);
}
