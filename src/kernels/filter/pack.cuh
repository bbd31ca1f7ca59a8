#pragma once

#include "cuda/span.cuh"
#include "kernels/filter/filter.h"

namespace wpx {

// Four results that have had WPX_ROUNDER added, as saturated bytes.
__device__ inline uint32_t pack_rounded(const float (&rounded)[4]) {
    int32_t whole[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        whole[i] = __float_as_int(rounded[i]) - WPX_ROUNDER_BITS;
    return pack_saturated(whole);
}

} // namespace wpx
