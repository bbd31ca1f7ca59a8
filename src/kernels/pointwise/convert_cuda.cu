// Conversion on the GPU.
#include "kernels/pointwise/convert.h"
#include "kernels/pointwise/convert_cuda.cuh"

namespace wpx {
namespace {

struct Scale {
    float scale, offset;
    __device__ void operator()(float *four) const {
#pragma unroll
        for (int i = 0; i < 4; i++)
            four[i] = fmaf(four[i], scale, offset);
    }
};

template <int FROM>
wpx_status launch_from(const wpx_task &task) {
    const auto *conversion = reinterpret_cast<const wpx_conversion *>(task.plan);
    Scale scale = {conversion->scale, conversion->offset};
    int size = wpx_sample_bytes(task.dst->type);
    return size == 1   ? launch_conversion<FROM, 1>(task, scale)
           : size == 2 ? launch_conversion<FROM, 2>(task, scale)
                       : launch_conversion<FROM, 4>(task, scale);
}

} // namespace
} // namespace wpx

wpx_status wpx_convert_cuda(const wpx_task *task) {
    int size = wpx_sample_bytes(task->src->type);
    return size == 1   ? wpx::launch_from<1>(*task)
           : size == 2 ? wpx::launch_from<2>(*task)
                       : wpx::launch_from<4>(*task);
}
