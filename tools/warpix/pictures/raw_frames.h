/* Files of YUV frames with no header, as ffmpeg's rawvideo. Each frame is a page of RGB. */
#ifndef WPX_PICTURES_RAW_FRAMES_H
#define WPX_PICTURES_RAW_FRAMES_H

#include <warpix/output.h>
#include <warpix/yuv.h>

#include "args/options.h"

typedef struct raw_settings {
    wpx_yuv_kind input; /* 0 where those are picture files */
    wpx_yuv_kind output;
    int32_t size[2]; /* of an input's frames */
    wpx_yuv_matrix matrix;
    wpx_yuv_range range;
    wpx_chroma chroma;
    wpx_like like;
} raw_settings;

/* The kinds of the values of those fields. */
extern const value_kind yuv_kind_value;
extern const value_kind yuv_size_value;
extern const value_kind yuv_matrix_value;
extern const value_kind yuv_range_value;
extern const value_kind yuv_chroma_value;
extern const value_kind yuv_like_value;

/* Reports an option that is missing, or that nothing would use. */
bool check_raw_settings(const raw_settings *settings);

/* Refuses a file that is no whole number of frames. The caller closes *file if it is not NULL. */
wpx_status open_raw_frames(const char *path, const raw_settings *settings, FILE **file,
                           int32_t *count);

/* Into new host memory. */
wpx_status read_raw_frame(const char *path, const raw_settings *settings, FILE *file, int32_t index,
                          wpx_image *rgb);

/* Takes grey too. Straight alpha is laid over `background`: red, green and blue from 0 to 1. */
wpx_status write_raw_frame(const char *path, const raw_settings *settings, const wpx_image *picture,
                           const double *background, FILE *file);

#endif
