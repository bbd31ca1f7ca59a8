/* What device.c needs of order.c. */
#ifndef WPX_CUDA_ORDER_H
#define WPX_CUDA_ORDER_H

#include "cuda/gpu.h"

/* Sets gpu->order, which is to be closed after a failure too. The GPU's home is current. */
wpx_status wpx_order_open(wpx_gpu *gpu);

/* Without `is_current`, the home could not be entered, so only host memory is released. */
void wpx_order_close(wpx_gpu *gpu, bool is_current);

#endif
