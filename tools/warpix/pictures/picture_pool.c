#include "pictures/picture_pool.h"

static bool has_shape(const picture_set *set, picture_shape shape) {
    picture_shape held = shape_of(set);
    return held.width == shape.width && held.height == shape.height &&
           held.format == shape.format && held.count == shape.count;
}

wpx_status take_from_pool(picture_pool *pool, wpx_context *context, picture_shape shape,
                          const picture_set *in_use, const picture_set **taken) {
    picture_set *set = &pool->sets[in_use == &pool->sets[0]];
    *taken = set;
    if (has_shape(set, shape))
        return WPX_OK;
    wpx_status status = free_pictures(set);
    return status == WPX_OK ? allocate_pictures(context, set, shape) : status;
}

void empty_pool(picture_pool *pool) {
    free_pictures(&pool->sets[0]);
    free_pictures(&pool->sets[1]);
}
