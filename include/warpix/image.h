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
    WPX_TYPE_F32 = 3,
    WPX_TYPE_F16 = 4, /* IEEE half precision */
    WPX_TYPE_BF16 = 5 /* bfloat16: the top half of a float */
} wpx_type;

/* Where a pixel's channels lie. An image of one channel counts as interleaved. */
typedef enum wpx_layout {
    WPX_LAYOUT_DEFAULT = 0,
    WPX_LAYOUT_INTERLEAVED = 1, /* side by side: H x W x C */
    WPX_LAYOUT_PLANAR = 2       /* each in a plane of its own: C x H x W */
} wpx_layout;

/* A sample type and a number of interleaved channels (C) or planes (P). The values avoid OpenCV's
 * type codes, so that CV_8UC3 given by mistake is refused. */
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
    WPX_F32C4 = 0x30004,
    WPX_F16C1 = 0x40001,
    WPX_F16C2 = 0x40002,
    WPX_F16C3 = 0x40003,
    WPX_F16C4 = 0x40004,
    WPX_BF16C1 = 0x50001,
    WPX_BF16C2 = 0x50002,
    WPX_BF16C3 = 0x50003,
    WPX_BF16C4 = 0x50004,
    WPX_U8P2 = 0x10102,
    WPX_U8P3 = 0x10103,
    WPX_U8P4 = 0x10104,
    WPX_U16P2 = 0x20102,
    WPX_U16P3 = 0x20103,
    WPX_U16P4 = 0x20104,
    WPX_F32P2 = 0x30102,
    WPX_F32P3 = 0x30103,
    WPX_F32P4 = 0x30104,
    WPX_F16P2 = 0x40102,
    WPX_F16P3 = 0x40103,
    WPX_F16P4 = 0x40104,
    WPX_BF16P2 = 0x50102,
    WPX_BF16P3 = 0x50103,
    WPX_BF16P4 = 0x50104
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

/* What the last of 2 or 4 channels means. Opaque is 255, 65535 or 1.0. */
typedef enum wpx_alpha {
    WPX_ALPHA_DEFAULT = 0,      /* not stated: a channel like the others, which agrees with any */
    WPX_ALPHA_STRAIGHT = 1,     /* opacity: operations keep hidden colours from showing */
    WPX_ALPHA_PREMULTIPLIED = 2 /* opacity, by which the colours have been multiplied */
} wpx_alpha;

/* Fill it with wpx_image_wrap, wpx_image_alloc or wpx_image_crop. Its fields may be read, and
 * `order`, `alpha`, `plane_stride` and the batch set; every operation checks the whole view again.
 */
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
    /* Planar only: bytes from a plane's start to the next, which lies wholly after it. */
    int64_t plane_stride;
    wpx_alpha alpha;      /* a result and a destination that both state it must agree */
    uint32_t spare;       /* zero */
    uint64_t reserved[5]; /* zero */
} wpx_image;

/* Views the caller's memory, which must hold `bytes` bytes from `data` on and outlive the view.
 * `memory` is a claim that is checked; WPX_MEMORY_AUTO makes none. Never starts CUDA.
 * The planes of a planar format are taken to follow each other, `pitch` * `height` bytes apart. */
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

/* wpx_image_alloc for the size, format, order, alpha and batch_count of `shape`, such as the one
 * that wpx_chain_result gives. `image` may be `shape`. */
WPX_API wpx_status wpx_image_alloc_like(wpx_context *context, wpx_image *image,
                                        const wpx_image *shape, wpx_memory memory);

/* Waits for GPU work that may use the pixels, releases them and zeroes *image. A wrapped or cropped
 * view owns nothing, so it is only zeroed. NULL is ignored. Free one copy of a struct, not each. */
WPX_API wpx_status wpx_image_free(wpx_image *image);

/* Views a rectangle that lies wholly inside `src`, in each image of a batch. `dst` may be `src`,
 * and then keeps its allocation. Any other `dst` is overwritten, not freed, and after a failure is
 * empty, as it is from wpx_image_wrap and wpx_image_alloc. */
WPX_API wpx_status wpx_image_crop(const wpx_image *src, wpx_image *dst, int64_t x, int64_t y,
                                  int64_t width, int64_t height);

/* Each of these gives 0, or "unknown" for a name, when its argument is not valid. */
WPX_API wpx_format wpx_format_make(wpx_type type, int32_t channels); /* interleaved */
WPX_API wpx_format wpx_format_with_layout(wpx_format format, wpx_layout layout);
WPX_API wpx_type wpx_format_type(wpx_format format);
WPX_API int32_t wpx_format_channels(wpx_format format);
WPX_API wpx_layout wpx_format_layout(wpx_format format);
WPX_API int32_t wpx_format_pixel_bytes(wpx_format format); /* in all its planes together */
WPX_API const char *wpx_format_name(wpx_format format);    /* "u8x3", or "f16x3 planar" */
WPX_API const char *wpx_type_name(wpx_type type);          /* "u8" */

#endif
