/* Video frames, as decoders and cameras give them. docs/color.md has the arithmetic. */
#ifndef WARPIX_YUV_H
#define WARPIX_YUV_H

#include <warpix/chain.h>

/* The planes of a W x H frame. W is even, and so is H where the chroma has H/2 rows. */
typedef enum wpx_yuv_kind {
    WPX_YUV_NO_KIND = 0,
    WPX_YUV_NV12 = 1, /* Y: W x H of U8C1. Then U, V: W/2 x H/2 of U8C2 */
    WPX_YUV_NV21 = 2, /* the same with V, U */
    WPX_YUV_I420 = 3, /* Y: W x H of U8C1. Then U, and then V: each W/2 x H/2 of U8C1 */
    WPX_YUV_P010 = 4, /* as NV12 in U16C1 and U16C2, with 10 bits at the top of each sample */
    WPX_YUV_YUYV = 5, /* one plane, W x H of U8C2: Y, U, Y, V for each two pixels */
    WPX_YUV_UYVY = 6  /* the same with U, Y, V, Y */
} wpx_yuv_kind;

/* The matrix and the range have no default, since a wrong one gives plausible but wrong colours. */
typedef enum wpx_yuv_matrix {
    WPX_YUV_NO_MATRIX = 0,
    WPX_YUV_BT601 = 1, /* usual for standard definition, webcams and JPEG */
    WPX_YUV_BT709 = 2, /* usual for HD */
    WPX_YUV_BT2020 = 3 /* with non-constant luminance: usual for HDR */
} wpx_yuv_matrix;

typedef enum wpx_yuv_range {
    WPX_YUV_NO_RANGE = 0,
    WPX_YUV_LIMITED = 1, /* Y from 16 to 235: usual for video */
    WPX_YUV_FULL = 2     /* Y from 0 to 255: usual for JPEG */
} wpx_yuv_range;

/* How the chroma reaches each pixel. It is interpolated where its siting is stated: the place of a
 * chroma sample among the pixels that share it. */
typedef enum wpx_chroma {
    WPX_CHROMA_DEFAULT = 0,  /* repeated */
    WPX_CHROMA_REPEATED = 1, /* each pixel takes the sample that it shares, as in OpenCV */
    WPX_CHROMA_LEFT = 2,     /* on the left column, between the rows: MPEG-2, H.264 and HEVC */
    WPX_CHROMA_CENTER = 3,   /* between the columns and the rows: JPEG and MPEG-1 */
    WPX_CHROMA_TOP_LEFT = 4  /* on the top left pixel: BT.2020 */
} wpx_chroma;

/* A frame, or a batch if each plane is one. Like an image it is a plain view. The planes have their
 * own pitches and may lie anywhere. Those that the kind lacks are ignored. */
typedef struct wpx_yuv {
    wpx_yuv_kind kind;
    wpx_yuv_matrix matrix;
    wpx_yuv_range range;
    wpx_chroma chroma;
    wpx_image planes[3];
    uint64_t reserved[4]; /* zero */
} wpx_yuv;

/* Fills in the planes of a frame that lies in one buffer, as a decoder's surface does:
 *     wpx_yuv frame = {.kind = WPX_YUV_NV12, .matrix = WPX_YUV_BT709, .range = WPX_YUV_LIMITED};
 *     wpx_yuv_wrap(&frame, surface, bytes, 1920, 1080, 2048, 1088, WPX_MEMORY_AUTO);
 * The chroma starts `rows` rows of `pitch` bytes after `data`; 0 rows means `height`. The chroma of
 * I420 has half that pitch and half those rows. The rest is as for wpx_image_wrap. */
WPX_API wpx_status wpx_yuv_wrap(wpx_yuv *frame, void *data, uint64_t bytes, int64_t width,
                                int64_t height, int64_t pitch, int64_t rows, wpx_memory memory);

/* `dst` has the frame's size, and 3 channels, or 4 with an opaque alpha, in any type and layout. It
 * gets BGR if that is its order. White is 255, 65535 or 1.0. In u8, BT.601 in the limited range
 * with repeated chroma gives OpenCV's bytes. */
WPX_API wpx_status wpx_yuv_to_rgb(wpx_context *context, const wpx_yuv *src, const wpx_image *dst);

typedef struct wpx_rgb_to_yuv_params {
    uint32_t struct_size;
    /* OpenCV's bytes, for u8 to BT.601 in the limited range. Where four pixels share their chroma,
     * it takes the top left one's alone. */
    wpx_like like;
} wpx_rgb_to_yuv_params;

/* The reverse, which ignores a fourth channel and refuses straight alpha. Chroma is the mean of the
 * pixels that share it, or is filtered at the frame's siting. `params` may be NULL. */
WPX_API wpx_status wpx_rgb_to_yuv(wpx_context *context, const wpx_image *src, const wpx_yuv *dst,
                                  const wpx_rgb_to_yuv_params *params);

/* The frame as a chain's first step sees it: RGB of u8, or of u16 for P010. Give it to
 * wpx_chain_result or wpx_image_alloc_like. */
WPX_API wpx_status wpx_yuv_shape(const wpx_yuv *frame, wpx_image *shape);

/* wpx_chain_run on that image, which on the CPU is never whole in memory. The image states
 * its order if `dst` does, so a chain that lacks a step to BGR is refused for such a `dst`. */
WPX_API wpx_status wpx_chain_run_yuv(wpx_context *context, wpx_chain *chain, const wpx_yuv *src,
                                     const wpx_image *dst);

#endif
