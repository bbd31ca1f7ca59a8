// Moves four pixels of u8 between the order of memory and a word for each channel.
#pragma once

#include <stdint.h>

namespace wpx {

// Exchanges the bytes of four words with their places.
__device__ inline void transpose_bytes(uint32_t (&words)[4]) {
    uint32_t left[] = {__byte_perm(words[0], words[1], 0x5140),
                       __byte_perm(words[2], words[3], 0x5140)};
    uint32_t right[] = {__byte_perm(words[0], words[1], 0x7362),
                        __byte_perm(words[2], words[3], 0x7362)};
    words[0] = __byte_perm(left[0], left[1], 0x5410);
    words[1] = __byte_perm(left[0], left[1], 0x7632);
    words[2] = __byte_perm(right[0], right[1], 0x5410);
    words[3] = __byte_perm(right[0], right[1], 0x7632);
}

template <int CHANNELS>
__device__ void separate(uint32_t (&words)[CHANNELS]) {
    if constexpr (CHANNELS == 2) {
        uint32_t firsts = __byte_perm(words[0], words[1], 0x6420);
        words[1] = __byte_perm(words[0], words[1], 0x7531);
        words[0] = firsts;
    } else if constexpr (CHANNELS == 3) {
        uint32_t early = __byte_perm(words[0], words[1], 0x5241); // g0 g1 b0 b1
        uint32_t late = __byte_perm(words[1], words[2], 0x6352);  // r2 r3 g2 g3
        words[0] = __byte_perm(words[0], late, 0x5430);
        words[1] = __byte_perm(early, late, 0x7610);
        words[2] = __byte_perm(early, words[2], 0x7432);
    } else if constexpr (CHANNELS == 4) {
        transpose_bytes(words);
    }
}

template <int CHANNELS>
__device__ void interleave(uint32_t (&words)[CHANNELS]) {
    if constexpr (CHANNELS == 2) {
        uint32_t firsts = __byte_perm(words[0], words[1], 0x5140);
        words[1] = __byte_perm(words[0], words[1], 0x7362);
        words[0] = firsts;
    } else if constexpr (CHANNELS == 3) {
        uint32_t early = __byte_perm(words[1], words[2], 0x5140); // g0 b0 g1 b1
        uint32_t late = __byte_perm(words[0], words[1], 0x7362);  // r2 g2 r3 g3
        words[0] = __byte_perm(words[0], early, 0x1540);
        words[1] = __byte_perm(early, late, 0x5432);
        words[2] = __byte_perm(late, words[2], 0x7326);
    } else if constexpr (CHANNELS == 4) {
        transpose_bytes(words);
    }
}

} // namespace wpx
