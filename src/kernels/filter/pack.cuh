#pragma once

#include "kernels/filter/filter.h"

namespace wpx {

// Four results that have had WPX_ROUNDER added, as saturated bytes.
__device__ inline uint32_t pack_rounded(const float (&rounded)[4]) {
    uint32_t bytes = 0;
#pragma unroll
    for (int i = 2; i >= 0; i -= 2)
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
            : "+r"(bytes)
            : "r"(__float_as_int(rounded[i + 1]) - WPX_ROUNDER_BITS),
              "r"(__float_as_int(rounded[i]) - WPX_ROUNDER_BITS));
    return bytes;
}

} // namespace wpx
