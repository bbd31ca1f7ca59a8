// Turns a lane's pixels into a run of samples for each channel, and back.
#pragma once

#include "cuda/span.cuh"

namespace wpx {

// Transposes a matrix of samples with ROWS rows that fills WORDS words for each channel. All the
// indices fold away, which leaves a byte permutation for each further word that a result draws on.
template <int SIZE, int CHANNELS, int ROWS, int WORDS = CHUNK_WORDS>
__device__ void transpose(const uint32_t *in, uint32_t *out) {
    constexpr int COLUMNS = CHANNELS * WORDS * 4 / SIZE / ROWS;
#pragma unroll
    for (int word = 0; word < CHANNELS * WORDS; word++) {
        int from[4];
#pragma unroll
        for (int byte = 0; byte < 4; byte++) {
            int sample = (4 * word + byte) / SIZE;
            from[byte] = (sample % ROWS * COLUMNS + sample / ROWS) * SIZE + byte % SIZE;
        }
        uint32_t result = in[from[0] / 4];
        bool in_place = false; // whether the bytes that `result` has are where they belong
#pragma unroll
        for (int next = SIZE; next < 4; next += SIZE) {
            unsigned selector = 0;
            bool is_new = true;
#pragma unroll
            for (int byte = 0; byte < 4; byte++) {
                bool takes = from[byte] / 4 == from[next] / 4;
                is_new &= !(takes && byte < next);
                selector |= (takes      ? 4 + from[byte] % 4
                             : in_place ? byte
                                        : from[byte] % 4)
                            << 4 * byte;
            }
            if (is_new)
                result = __byte_perm(result, in[from[next] / 4], selector);
            in_place |= is_new;
        }
        out[word] = result;
    }
}

// Writes a warp's `pixels`, of which each lane has a chunk of each channel.
template <int SIZE, int CHANNELS>
// NOLINTNEXTLINE(readability-non-const-parameter): it misses a write in a template
__device__ void write_interleaved(uint8_t *start, int pixels, uint4 *stage,
                                  const uint32_t *planes) {
    uint32_t words[CHANNELS * CHUNK_WORDS];
    transpose<SIZE, CHANNELS, CHANNELS>(planes, words);
    Span<CHANNELS>(start, pixels * SIZE * CHANNELS, stage).write(words);
}

} // namespace wpx
