// Premultiplying and its reverse on the GPU.
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/convert_cuda.cuh"

namespace wpx {
namespace {

template <bool DIVIDES, int STRAIGHT>
struct Weigh {
    int channels;
    __device__ void operator()(float *four) const {
        wpx_weigh_four(four, channels, DIVIDES,
                       STRAIGHT == 1   ? WPX_TYPE_U8
                       : STRAIGHT == 2 ? WPX_TYPE_U16
                                       : WPX_TYPE_F32);
    }
};

struct PremultiplyBytes {
    int channels;
    __device__ uint32_t operator()(uint32_t word) const {
        return wpx_premultiply_word(word, channels);
    }
};

template <bool DIVIDES, int STRAIGHT>
wpx_status launch_straight(const wpx_task &task) {
    Weigh<DIVIDES, STRAIGHT> weigh = {task.dst->channels};
    using WithinType =
        std::conditional_t<!DIVIDES && STRAIGHT == 1, PremultiplyBytes, decltype(weigh)>;
    if (task.src->type == task.dst->type)
        return launch_conversion<STRAIGHT, STRAIGHT>(task, WithinType{weigh.channels});
    // NOLINTNEXTLINE(bugprone-branch-clone): STRAIGHT may be 4
    return launch_conversion<(DIVIDES ? 4 : STRAIGHT), (DIVIDES ? STRAIGHT : 4)>(task, weigh);
}

template <bool DIVIDES>
wpx_status launch_weighting(const wpx_task &task) {
    int size = wpx_sample_bytes(DIVIDES ? task.dst->type : task.src->type);
    return size == 1   ? launch_straight<DIVIDES, 1>(task)
           : size == 2 ? launch_straight<DIVIDES, 2>(task)
                       : launch_straight<DIVIDES, 4>(task);
}

} // namespace
} // namespace wpx

wpx_status wpx_weigh_cuda(const wpx_task *task) {
    return reinterpret_cast<const wpx_weighting *>(task->plan)->divides
               ? wpx::launch_weighting<true>(*task)
               : wpx::launch_weighting<false>(*task);
}
