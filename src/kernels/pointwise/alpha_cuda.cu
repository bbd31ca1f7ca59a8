// Premultiplying and its reverse on the GPU.
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/one_formula.cuh"

namespace wpx {
namespace {

template <bool DIVIDES, wpx_type STRAIGHT>
struct Weigh {
    int channels;
    __device__ void operator()(float *four) const {
        wpx_weigh_four(four, channels, DIVIDES, STRAIGHT);
    }
};

struct PremultiplyBytes {
    int channels;
    __device__ uint32_t operator()(uint32_t word) const {
        return wpx_premultiply_word(word, channels);
    }
};

template <bool DIVIDES, wpx_type STRAIGHT>
wpx_status launch_straight(const wpx_task &task) {
    Weigh<DIVIDES, STRAIGHT> weigh = {task.dst->channels};
    using WithinType =
        std::conditional_t<!DIVIDES && STRAIGHT == WPX_TYPE_U8, PremultiplyBytes, decltype(weigh)>;
    if (task.src->type == task.dst->type)
        return launch_conversion<STRAIGHT, STRAIGHT>(task, WithinType{weigh.channels});
    if ((DIVIDES ? task.src : task.dst)->type != WPX_TYPE_F32)
        return wpx_refuse_type(&task);
    // NOLINTNEXTLINE(bugprone-branch-clone): STRAIGHT may be f32
    return launch_conversion<(DIVIDES ? WPX_TYPE_F32 : STRAIGHT),
                             (DIVIDES ? STRAIGHT : WPX_TYPE_F32)>(task, weigh);
}

template <bool DIVIDES>
wpx_status launch_weighting(const wpx_task &task) {
#define LAUNCH(type) return launch_straight<DIVIDES, type>(task);
    WPX_WITH_WORKING_TYPE(DIVIDES ? task.dst->type : task.src->type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(&task);
}

} // namespace
} // namespace wpx

wpx_status wpx_weigh_cuda(const wpx_task *task) {
    return wpx_program_of(task)->instructions->formula == WPX_FORMULA_UNPREMULTIPLY
               ? wpx::launch_weighting<true>(*task)
               : wpx::launch_weighting<false>(*task);
}
