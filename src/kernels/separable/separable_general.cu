// The tensor kernels that take a list or an epilogue.
#include "kernels/separable/tensor_kernel.cuh"

wpx_status wpx_separable_cuda_general(const wpx_task *task) {
    using namespace wpx;
    const wpx_epilogue *epilogue = task->stage->epilogue;
    return epilogue && wpx_converts(epilogue)
               ? launch_tensor_kernel<GeneralWork<ConvertingEpilogue>>(task)
               : launch_tensor_kernel<GeneralWork<ByteEpilogue>>(task);
}

int64_t wpx_count_strip_blocks(wpx_task *task) {
    return wpx::count_strip_blocks(task->src[0]);
}
