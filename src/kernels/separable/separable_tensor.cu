// The tensor kernels for one image or a batch, without an epilogue.
#include "kernels/separable/tensor_kernel.cuh"

wpx_status wpx_separable_cuda_tensor(const wpx_task *task) {
    using namespace wpx;
    return needs_general_work(task) ? wpx_separable_cuda_general(task)
                                    : launch_tensor_kernel<PlainWork>(task);
}
