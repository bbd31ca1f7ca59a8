/* The GPU kernels of a build without CUDA, where no context can choose them. */
#include "core/error.h"
#include "ops/separable/separable.h"

#define ABSENT(kernel)                                                                             \
    wpx_status kernel(const wpx_task *task) {                                                      \
        return WPX_FAIL(WPX_ERROR_UNAVAILABLE, "%s: this warpix was built without CUDA",           \
                        task->plan->operation);                                                    \
    }

ABSENT(wpx_separable_cuda_two_pass)
ABSENT(wpx_separable_cuda_fused)
ABSENT(wpx_separable_cuda_tensor)
