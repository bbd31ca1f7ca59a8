// One scale and offset for every sample, on the GPU.
#include "kernels/pointwise/one_formula.cuh"

namespace wpx {
namespace {

struct Scale {
    float scale, offset;
    __device__ void operator()(float *four) const {
#pragma unroll
        for (int i = 0; i < 4; i++)
            four[i] = wpx_scale(four[i], scale, offset);
    }
};

template <wpx_type FROM>
wpx_status launch_from(const wpx_task *task) {
    const wpx_instruction *only = wpx_program_of(task)->instructions;
#define LAUNCH(type) return launch_conversion<FROM, type>(*task, Scale{only->a[0], only->b[0]});
    WPX_WITH_TYPE(task->dst->type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}

} // namespace
} // namespace wpx

wpx_status wpx_scale_cuda(const wpx_task *task) {
#define LAUNCH(type) return wpx::launch_from<type>(task);
    WPX_WITH_TYPE(task->src->type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
