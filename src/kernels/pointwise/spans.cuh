// What the two general pointwise kernels share. Each warp takes a span of a row, in one image of a
// batch or of a list, and brings its bytes into shared memory.
#pragma once

#include "cuda/span.cuh"
#include "kernels/list.cuh"
#include "kernels/pointwise/pointwise.h"

namespace wpx {

// The source's or the destination's.
struct Layout {
    int channels;
    int planes;
    int step; // bytes from a pixel to the next in a plane

    Layout(const wpx_frame *frames)
        : channels(frames->channels * wpx_frame_count(frames)), planes(wpx_frame_count(frames)),
          step(wpx_pixel_bytes(frames)) {}
};

// A warp's share.
struct Spot {
    uint8_t *src, *dst; // in the first plane
    int64_t src_plane_stride, dst_plane_stride;
    int pixels; // 0 for an image's spare warps
};

inline int64_t count_blocks(int width, int height, int span, int warps) {
    return wpx_divide_up(wpx_divide_up(width, span) * height, warps);
}

class Spans {
  public:
    Layout from, to;

    // The task's rows have been joined.
    Spans(const wpx_task &task, int span, int warps)
        : from(task.src), to(task.dst), list(task), only(wpx_list_image(&task)),
          src_stride(task.src->stride), dst_stride(task.dst->stride), span(span),
          block_count(task.list ? task.list_blocks
                                : count_blocks(only.width, only.height, span, warps)) {}

    int64_t blocks() const {
        return block_count;
    }

    // Comes after await_earlier_work.
    __device__ Spot spot() const {
        Spot spot = list.is_used() ? spot_in(list.image_of_block()) : spot_in(only);
        __builtin_assume(__isGlobal(spot.src));
        __builtin_assume(__isGlobal(spot.dst));
        return spot;
    }

  private:
    List list;
    wpx_listed_image only;
    int64_t src_stride, dst_stride;
    int span;
    int64_t block_count;

    __device__ Spot spot_in(const wpx_listed_image &image) const {
        unsigned index =
            (blockIdx.x - image.first_block) * (blockDim.x / WARP) + threadIdx.x / WARP;
        int x = int(index * span), y = x >= image.width;
        if (image.height > 1) { // joined rows are spared the divisions
            unsigned across = unsigned(image.width + span - 1) / span;
            x = int(index % across) * span;
            y = int(index / across);
        }
        return {image.src.data + blockIdx.y * src_stride + y * image.src.pitch + x * from.step,
                image.dst.data + blockIdx.y * dst_stride + y * image.dst.pitch + x * to.step,
                image.src.plane_stride, image.dst.plane_stride,
                y < image.height ? min(span, image.width - x) : 0};
    }
};

// A run of bytes in memory, and its copy in shared memory. That lies as far past a chunk's start as
// the run does, so that whole chunks can move. But if that would leave its samples unaligned, it
// lies on a chunk, and moves a byte at a time.
class Staged {
  public:
    __device__ Staged(uint8_t *start, int bytes, int sample_bytes, uint8_t *stage)
        : start(start), bytes(bytes), in_chunks(!(misalignment(start) & (sample_bytes - 1))),
          copy(stage + (in_chunks ? misalignment(start) : 0)) {}

    __device__ uint8_t *data() const {
        return copy;
    }

    // The caller commits, waits, and synchronises the warp.
    __device__ void request() const {
        move([&](int at) { __pipeline_memcpy_async(copy + at, start + at, CHUNK); },
             [&](int at) { copy[at] = start[at]; });
    }

    __device__ void write() const {
        move(
            [&](int at) {
                *reinterpret_cast<uint4 *>(start + at) = *reinterpret_cast<uint4 *>(copy + at);
            },
            [&](int at) { start[at] = copy[at]; });
    }

  private:
    uint8_t *start;
    int bytes;
    bool in_chunks;
    uint8_t *copy;

    template <class Chunk, class Byte>
    __device__ void move(Chunk move_chunk, Byte move_byte) const {
        int lane = threadIdx.x % WARP;
        int head = in_chunks ? min(-misalignment(start) & (CHUNK - 1), bytes) : bytes;
        int in_whole = (bytes - head) / CHUNK * CHUNK;
#pragma unroll 1
        for (int at = lane * CHUNK; at < in_whole; at += WARP * CHUNK)
            move_chunk(head + at);
#pragma unroll 1
        for (int at = lane; at < bytes - in_whole; at += WARP)
            move_byte(at < head ? at : at + in_whole);
    }
};

} // namespace wpx
