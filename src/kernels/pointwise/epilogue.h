/* Pointwise work from u8 that the kernel before it does as its results leave. */
#ifndef WPX_KERNELS_POINTWISE_EPILOGUE_H
#define WPX_KERNELS_POINTWISE_EPILOGUE_H

#include "kernels/pointwise/pointwise.h"

/* Channel c becomes entry v of table table_of[c], where v is the kernel's own result for channel
 * from[c]. Both are set for every c, as if the pixels went on: with 3 channels, 3 is 0 again. */
typedef struct wpx_epilogue {
    int32_t channels;
    wpx_type type; /* of the entries and the result */
    bool makes_planes;
    bool moves;       /* some channel comes from another */
    bool looks_up;    /* the tables change some value, or its type */
    bool only_scales; /* the tables all hold fmaf(v, scale, offset), and the layout stays */
    float scale;
    float offset;
    int32_t from[WPX_MAX_CHANNELS];
    int32_t table_of[WPX_MAX_CHANNELS];
    int32_t table_bytes; /* of them all */
    uint8_t tables[WPX_MOST_GPU_TABLE_BYTES];
} wpx_epilogue;

/* Whether the result has another format than the kernel's own. */
static inline bool wpx_converts(const wpx_epilogue *epilogue) {
    return epilogue->type != WPX_TYPE_U8 || epilogue->makes_planes;
}

/* Offers the work to the stage that makes its source. If the stage takes it, *work is finished. */
wpx_status wpx_offer_epilogue(const wpx_context *context, wpx_stage *stage,
                              wpx_pointwise_work *work);

#endif
