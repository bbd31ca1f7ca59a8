/* An image is a plain view of pixels: copying the struct copies no pixel. A view is its own image,
 * so no operation reads or writes a byte outside its rows, row padding included. */
#ifndef WARPIX_IMAGE_H
#define WARPIX_IMAGE_H

#include <warpix/context.h>

#define WPX_MAX_ROW_BYTES (1 << 30)
#define WPX_MAX_HEIGHT (1 << 30)

typedef enum wpx_type {
    WPX_TYPE_DEFAULT = 0,
    WPX_TYPE_U8 = 1,
    WPX_TYPE_U16 = 2,
    WPX_TYPE_F32 = 3
} wpx_type;

/* A sample type and a number of interleaved channels. The values avoid OpenCV's type codes, so that
 * CV_8UC3 given by mistake is refused. */
typedef enum wpx_format {
    WPX_FORMAT_DEFAULT = 0, /* no image has this format */
    WPX_U8C1 = 0x10001,
    WPX_U8C2 = 0x10002,
    WPX_U8C3 = 0x10003,
    WPX_U8C4 = 0x10004,
    WPX_U16C1 = 0x20001,
    WPX_U16C2 = 0x20002,
    WPX_U16C3 = 0x20003,
    WPX_U16C4 = 0x20004,
    WPX_F32C1 = 0x30001,
    WPX_F32C2 = 0x30002,
    WPX_F32C3 = 0x30003,
    WPX_F32C4 = 0x30004
} wpx_format;

typedef enum wpx_memory {
    WPX_MEMORY_DEFAULT = 0, /* wrap: find out; alloc: host for a CPU context, device for CUDA */
    WPX_MEMORY_AUTO = WPX_MEMORY_DEFAULT,
    WPX_MEMORY_HOST = 1,    /* pageable, as from malloc: CPU only */
    WPX_MEMORY_PINNED = 2,  /* page-locked host memory: CPU and GPU */
    WPX_MEMORY_MAPPED = 3,  /* pinned, and allocated with cudaHostAllocMapped: CPU and GPU */
    WPX_MEMORY_MANAGED = 4, /* as from cudaMallocManaged: CPU and GPU */
    WPX_MEMORY_DEVICE = 5   /* as from cudaMalloc: its own GPU only */
} wpx_memory;

/* The order of the colours in 3 and 4 channels. Alpha, if any, is last. */
typedef enum wpx_order {
    WPX_ORDER_DEFAULT = 0, /* not stated: agrees with either */
    WPX_ORDER_RGB = 1,
    WPX_ORDER_BGR = 2
} wpx_order;

/* Fill it with wpx_image_wrap, wpx_image_alloc or wpx_image_crop. Its fields may be read, and
 * `order` and the batch set; every operation checks the whole view again. */
typedef struct wpx_image {
    void *data;     /* the first pixel; needs no alignment */
    uint64_t bytes; /* how much of the buffer lies at and after `data` */
    int64_t pitch;  /* bytes from the start of a row to the start of the next; any alignment */
    int32_t width;  /* pixels */
    int32_t height; /* rows */
    wpx_format format;
    wpx_memory memory;
    int32_t gpu;          /* which GPU holds WPX_MEMORY_DEVICE; otherwise 0 */
    wpx_order order;      /* a source and a destination that both state one must agree */
    int64_t batch_count;  /* images of this shape, each processed alone; 0 means 1 */
    int64_t batch_stride; /* bytes from an image's start to the next, which lies wholly after it */
    void *allocation;     /* the library's: what wpx_image_free releases */
    uint64_t reserved[7]; /* zero */
} wpx_image;

/* Views the caller's memory, which must hold `bytes` bytes from `data` on and outlive the view.
 * `memory` is a claim that is checked; WPX_MEMORY_AUTO makes none. Never starts CUDA. */
WPX_API wpx_status wpx_image_wrap(wpx_image *image, void *data, uint64_t bytes, int64_t width,
                                  int64_t height, int64_t pitch, wpx_format format,
                                  wpx_memory memory);

/* Allocates uninitialised pixels. Rows are packed, except in device memory, where they are padded
 * for speed: read `pitch`. `context` may be NULL for host memory; the other kinds need CUDA. */
WPX_API wpx_status wpx_image_alloc(wpx_context *context, wpx_image *image, int64_t width,
                                   int64_t height, wpx_format format, wpx_memory memory);

/* wpx_image_alloc with a pitch of the caller's choice. */
WPX_API wpx_status wpx_image_alloc_pitched(wpx_context *context, wpx_image *image, int64_t width,
                                           int64_t height, int64_t pitch, wpx_format format,
                                           wpx_memory memory);

/* Waits for GPU work that may use the pixels, releases them and zeroes *image. A wrapped or cropped
 * view owns nothing, so it is only zeroed. NULL is ignored. Free one copy of a struct, not each. */
WPX_API wpx_status wpx_image_free(wpx_image *image);

/* Views a rectangle that lies wholly inside `src`, in each image of a batch. `dst` may be `src`,
 * and then keeps its allocation. Any other `dst` is overwritten, not freed, and after a failure is
 * empty, as it is from wpx_image_wrap and wpx_image_alloc. */
WPX_API wpx_status wpx_image_crop(const wpx_image *src, wpx_image *dst, int64_t x, int64_t y,
                                  int64_t width, int64_t height);

/* Each of these gives 0, or "unknown" for a name, when its argument is not valid. */
WPX_API wpx_format wpx_format_make(wpx_type type, int32_t channels);
WPX_API wpx_type wpx_format_type(wpx_format format);
WPX_API int32_t wpx_format_channels(wpx_format format);
WPX_API int32_t wpx_format_pixel_bytes(wpx_format format);
WPX_API const char *wpx_format_name(wpx_format format); /* "u8x3" */

#endif
