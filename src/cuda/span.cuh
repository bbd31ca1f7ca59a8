// Moves a span of a row between memory and a warp's registers, for work on each pixel alone.
//
// Memory sees neighbouring lanes on neighbouring aligned chunks, whatever the span's alignment, and
// no byte outside the span is touched, so warps may work in place side by side. Each lane sees N
// consecutive chunks of the span as words. A stage in shared memory lies between the two.
#pragma once

#include <type_traits>

#include "cuda/strip.cuh"

namespace wpx {

constexpr int CHUNK_WORDS = CHUNK / 4;
constexpr int SPAN_WARPS = 4; // in a block
constexpr int SPAN_THREADS = SPAN_WARPS * WARP;

// The chunks of a stage for N chunks a lane: one more lets the span lie as it does in memory.
__host__ __device__ constexpr int stage_chunks(int n) {
    return n * WARP + 1;
}

__device__ inline uint4 chunk_of(const uint32_t *words) {
    return {words[0], words[1], words[2], words[3]};
}

__device__ inline void unpack(uint4 chunk, uint32_t *words) {
    words[0] = chunk.x;
    words[1] = chunk.y;
    words[2] = chunk.z;
    words[3] = chunk.w;
}

template <wpx_type TYPE>
constexpr int SIZE_OF = WPX_SAMPLE_BYTES(TYPE);

// The unsigned integer of that many bytes.
template <int SIZE>
using Unsigned =
    std::conditional_t<SIZE == 1, uint8_t, std::conditional_t<SIZE == 2, uint16_t, uint32_t>>;

// A word of samples of SIZE bytes, from the low bits of each.
template <int SIZE>
__device__ uint32_t pack(const uint32_t *samples) {
    if constexpr (SIZE == 1)
        return __byte_perm(__byte_perm(samples[0], samples[1], 0x40),
                           __byte_perm(samples[2], samples[3], 0x40), 0x5410);
    else if constexpr (SIZE == 2)
        return __byte_perm(samples[0], samples[1], 0x5410);
    else
        return samples[0];
}

// Four whole numbers as saturated bytes.
__device__ inline uint32_t pack_saturated(const int32_t *four) {
    uint32_t bytes = 0;
#pragma unroll
    for (int i = 2; i >= 0; i -= 2)
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
            : "+r"(bytes)
            : "r"(four[i + 1]), "r"(four[i]));
    return bytes;
}

// How rows of `length` units (pixels or samples) are cut into spans of SPAN units, one a warp.
template <int SPAN>
class SpanGrid {
  public:
    SpanGrid(int length, int height)
        : length(length), height(height), across(unsigned(wpx_divide_up(length, SPAN))) {}

    int64_t blocks() const {
        return wpx_divide_up(int64_t(across) * height, SPAN_WARPS);
    }

    struct Place {
        int x, y, count; // the last block's spare warps have a count of 0
    };
    __device__ Place place() const {
        unsigned index = blockIdx.x * SPAN_WARPS + threadIdx.x / WARP;
        int x = int(index % across) * SPAN, y = int(index / across);
        return {x, y, y < height ? min(SPAN, length - x) : 0};
    }

  private:
    int length, height;
    unsigned across;
};

// At most N chunks a lane. Its ragged ends move as single bytes, half a warp at each.
template <int N>
class Span {
  public:
    static constexpr int WORDS = N * CHUNK_WORDS;

    Span() = default;
    __device__ Span(uint8_t *start, int bytes, uint4 *stage)
        : start(start), stage(stage), head(-misalignment(start) & (CHUNK - 1)) {
        chunks = max(bytes - head, 0) / CHUNK;
        end_byte = lane() < CHUNK ? lane() : head + (chunks - 1) * CHUNK + lane();
        has_end_byte = end_byte < (lane() < CHUNK ? min(head, bytes) : bytes);
    }

    // Reading is request, receive and read. Several spans take each step together, so that their
    // latencies overlap.
    __device__ void request() {
        uint4 *to = stage + (head != 0) + lane();
        const uint4 *from = reinterpret_cast<const uint4 *>(start + head) + lane();
#pragma unroll
        for (int i = 0; i < N; i++)
            if (i * WARP + lane() < chunks)
                __pipeline_memcpy_async(to + i * WARP, from + i * WARP, CHUNK);
        __pipeline_commit();
        end_value = has_end_byte ? start[end_byte] : 0;
    }

    __device__ void receive() const {
        if (has_end_byte)
            stage_bytes()[misalignment(start) + end_byte] = end_value;
        __pipeline_wait_prior(0);
        __syncwarp();
    }

    // Words past the span's end are undefined.
    __device__ void read(uint32_t *words) const {
        read_shifted(stage + lane() * N, misalignment(start), words);
    }

    // For a span of half a chunk a lane: two words.
    __device__ void read_half(uint32_t *words) const {
        int shift = misalignment(start);
        uint4 chunk = read_unaligned(stage_bytes() + shift + lane() * CHUNK / 2, shift);
        words[0] = chunk.x;
        words[1] = chunk.y;
    }

    __device__ void write(const uint32_t *words) const {
        __syncwarp(); // the stage may have served a read
#pragma unroll
        for (int i = 0; i < N; i++)
            stage[lane() * N + i] = chunk_of(words + i * CHUNK_WORDS);
        __syncwarp();
        uint4 *to = reinterpret_cast<uint4 *>(start + head) + lane();
#pragma unroll
        for (int i = 0; i < N; i++) {
            const uint4 *from = stage + i * WARP + lane();
            uint4 chunk =
                head ? read_unaligned(reinterpret_cast<const uint8_t *>(from) + head, head) : *from;
            if (i * WARP + lane() < chunks)
                to[i * WARP] = chunk;
        }
        if (has_end_byte)
            start[end_byte] = stage_bytes()[end_byte];
    }

  private:
    uint8_t *start;
    uint4 *stage;
    int head;   // bytes before the first whole chunk
    int chunks; // whole ones
    int end_byte;
    bool has_end_byte;
    uint8_t end_value = 0;

    static __device__ int lane() {
        return threadIdx.x % WARP;
    }
    __device__ uint8_t *stage_bytes() const {
        return reinterpret_cast<uint8_t *>(stage);
    }

    // Whole chunks meet the fewest bank conflicts. Registers cannot be indexed, so the warp
    // branches, as one, on the words to skip.
    static __device__ void read_shifted(const uint4 *from, int shift, uint32_t *words) {
        uint32_t raw[WORDS + CHUNK_WORDS];
#pragma unroll
        for (int i = 0; i < N; i++)
            unpack(from[i], raw + i * CHUNK_WORDS);
        if (shift == 0) {
#pragma unroll
            for (int i = 0; i < WORDS; i++)
                words[i] = raw[i];
            return;
        }
        unpack(from[N], raw + WORDS);
        if (shift < 4)
            slide(raw, shift, words);
        else if (shift < 8)
            slide(raw + 1, shift, words);
        else if (shift < 12)
            slide(raw + 2, shift, words);
        else
            slide(raw + 3, shift, words);
    }

    static __device__ void slide(const uint32_t *raw, int shift, uint32_t *words) {
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] = __funnelshift_r(raw[i], raw[i + 1], 8 * shift);
    }
};

} // namespace wpx
