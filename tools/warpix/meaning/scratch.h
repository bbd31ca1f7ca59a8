/* The images that one call makes for itself, and the way between its device and the host. On the
 * CPU, that way copies nothing. */
#ifndef WPX_MEANING_SCRATCH_H
#define WPX_MEANING_SCRATCH_H

#include "meaning/samples.h"

#define MOST_SCRATCH_IMAGES 16

typedef struct scratch {
    wpx_context *context;
    int64_t bytes_left;
    wpx_image images[MOST_SCRATCH_IMAGES];
    int count;
} scratch;

scratch start_scratch(const meaning_call *call);

/* Frees every image, and returns `status`. */
wpx_status finish_scratch(scratch *self, wpx_status status);

/* Counts such an image as scratch_image makes against the limit, where the library will make it. */
wpx_status count_scratch(scratch *self, const wpx_image *like, wpx_type type);

/* A new image on the device, with the size and channels of `like`. */
wpx_status scratch_image(scratch *self, const wpx_image *like, wpx_type type, wpx_image *image);

/* An image on the device, and its twin on the host. */
typedef struct mirror {
    wpx_image device;
    wpx_image host;
    sample_grid grid; /* of the twin */
} mirror;

/* The twin's samples are not yet those of the image. */
wpx_status mirror_image(scratch *self, const wpx_image *image, mirror *pair);

/* scratch_image and mirror_image. */
wpx_status mirror_new_image(scratch *self, const wpx_image *like, wpx_type type, mirror *pair);

/* mirror_image, and a copy to the twin. */
wpx_status fetch_image(scratch *self, const wpx_image *image, mirror *pair);

/* Copies the twin to the image. */
wpx_status send_image(const scratch *self, const mirror *pair);

/* Passes on the outcome of a call's main operation, and records the kernel that ran it. */
wpx_status note_kernel(meaning_call *call, wpx_status status);

#endif
