/* NumPy's .npy files, of pictures that any thread may put in, in any order. */
#ifndef WPX_PICTURES_TENSOR_FILE_H
#define WPX_PICTURES_TENSOR_FILE_H

#include <pthread.h>
#include <warpix/output.h>

#include "pictures/pictures.h"

typedef struct tensor_file {
    const char *path;
    int64_t count; /* of its pictures */
    bool has_channels_last;
    /* An option that would mean different things for sources of unlike types, or NULL. */
    const char *option_in_samples;
    pthread_mutex_t lock;

    /* The first picture that is put in settles these. */
    wpx_output *output;
    FILE *stream;
    const char *first_name;
    picture_shape shape;
    wpx_type source_type;
    int64_t next; /* the picture at which the stream stands */
} tensor_file;

/* A picture in host memory, and what it was made from. The name must outlive the file. */
typedef struct tensor_item {
    const wpx_image *image;
    const char *name;
    wpx_type source_type;
} tensor_item;

/* Refuses a picture that is unlike the others. A pipe takes them only in order. */
wpx_status put_in_tensor(tensor_file *self, int64_t index, tensor_item item);

/* Gives the file its name, if it was started. */
wpx_status finish_tensor(tensor_file *self);

/* Leaves no file, unless it is finished. */
void discard_tensor(tensor_file *self);

#endif
