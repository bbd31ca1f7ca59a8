// What the blocks of a tensor kernel work on. An 8-bit kernel is compiled for PlainWork, and
// again for GeneralWork, which may have a list and an epilogue, and pays for that in registers.
#pragma once

#include "kernels/filter/epilogues.cuh"
#include "kernels/list.cuh"

namespace wpx {

// One image, or a batch.
struct PlainWork {
    static constexpr bool IS_GENERAL = false;
    static constexpr int TABLE_BYTES = 0;
    struct Shared {};

    wpx_frame src, dst;
    StripGrid grid;

    // `resident` blocks share a multiprocessor, and each has `own_bytes` of shared memory.
    PlainWork(const wpx_task *task, int halo, int resident, int /*own_bytes*/)
        : src(task->src[0]), dst(task->dst[0]),
          grid(src, task->images, halo, task->context->gpu.multiprocessors * resident) {}

    int64_t blocks() const {
        return grid.blocks();
    }
    static int further_shared_bytes() {
        return 0;
    }

    __device__ Share share(Shared & /*unused*/, int /*halo*/) const {
        return {src, dst, 0, grid.segment()};
    }

    // Gives run_stream's `write`. A barrier must follow.
    static __device__ auto prepare_writing(uint4 * /*memory*/, const StripWriter &writer,
                                           const Share & /*unused*/) {
        return [&writer](int slot) { writer.write(slot, Unchanged()); };
    }
};

inline bool needs_general_work(const wpx_task *task) {
    return task->list || task->stage->epilogue;
}

// As wpx_stage's count_blocks. A large image does better with segments cut to its measure.
inline int64_t count_strip_blocks(const wpx_frame &src) {
    constexpr int64_t MOST_LISTED_BYTES = 8 << 20;
    return int64_t(wpx_row_bytes(&src)) * src.height > MOST_LISTED_BYTES
               ? 0
               : StripGrid::of_even_segments(src, 0).blocks();
}

template <class Epilogue>
class GeneralWork {
  public:
    static constexpr bool IS_GENERAL = true;
    static constexpr int TABLE_BYTES = Epilogue::TABLE_BYTES;
    struct Shared {
        wpx_frame src, dst;
    };

    PlainWork only;
    Epilogue epilogue;

    GeneralWork(const wpx_task *task, int halo, int resident, int own_bytes)
        : only(task, halo, resident, own_bytes), epilogue(task->stage->epilogue, own_bytes),
          list(*task), plane_stride(wpx_list_pixels(task->dst).plane_stride),
          block_count(task->list ? task->list_blocks : only.blocks()) {}

    int64_t blocks() const {
        return block_count;
    }
    int further_shared_bytes() const {
        return epilogue.shared_bytes();
    }

    // The frames go to shared memory, since registers are scarce.
    __device__ Share share(Shared &shared, int halo) const {
        Shared frames = {only.src, only.dst};
        int64_t dst_plane_stride = plane_stride;
        Segment segment;
        if (list.is_used()) {
            await_earlier_work();
            const wpx_listed_image &image = list.image_of_block();
            place(frames.src, image, image.src);
            place(frames.dst, image, image.dst);
            dst_plane_stride = image.dst.plane_stride;
            segment = StripGrid::of_even_segments(frames.src, halo).segment(image.first_block);
        } else {
            segment = only.grid.segment();
        }
        if (threadIdx.x == 0)
            shared = frames;
        __syncthreads();
        return {shared.src, shared.dst, dst_plane_stride, segment};
    }

    __device__ auto prepare_writing(uint4 *memory, const StripWriter &writer,
                                    const Share &share) const {
        return epilogue.prepare_writing(memory, writer, share);
    }

  private:
    List list;
    int64_t plane_stride;
    int64_t block_count;

    static __device__ void place(wpx_frame &frame, const wpx_listed_image &image,
                                 const wpx_listed_pixels &pixels) {
        frame.data = pixels.data;
        frame.pitch = pixels.pitch;
        frame.width = image.width;
        frame.height = image.height;
    }
};

} // namespace wpx
