/* What device.c needs of scratch.c. The GPU's home is current for both. */
#ifndef WPX_CUDA_SCRATCH_H
#define WPX_CUDA_SCRATCH_H

#include "cuda/gpu.h"

/* It is to be closed after a failure too. */
wpx_status wpx_scratch_open(wpx_gpu *gpu);
void wpx_scratch_close(wpx_gpu *gpu);

#endif
