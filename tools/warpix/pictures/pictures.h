/* What passes between operations: one picture, or a few alike, such as planes or a pair of maps. */
#ifndef WPX_PICTURES_PICTURES_H
#define WPX_PICTURES_PICTURES_H

#include <stdbool.h>
#include <warpix/image.h>

#define MAX_PICTURES 4

typedef struct picture_shape {
    int32_t width;
    int32_t height;
    wpx_format format;
    int32_t count;
} picture_shape;

typedef struct picture_set {
    wpx_image images[MAX_PICTURES];
    int32_t count;
} picture_set;

picture_shape shape_of(const picture_set *set);
bool is_same_shape(picture_shape a, picture_shape b);
double bytes_in(picture_shape shape);

/* One of the pictures, without pixels. */
wpx_image image_of_shape(picture_shape shape);

/* The same shape, with another number of channels. */
picture_shape with_channels(picture_shape shape, int32_t channels);

/* Fills an empty set on the context's device, or the host if it is NULL. The caller frees the set,
 * after a failure too. */
wpx_status allocate_pictures(wpx_context *context, picture_set *set, picture_shape shape);

wpx_status copy_pictures(wpx_context *context, const picture_set *src, const picture_set *dst);

/* Leaves the set empty. */
wpx_status free_pictures(picture_set *set);

#endif
