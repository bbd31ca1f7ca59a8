/* The few driver calls that the runtime has no harmless twin for. The driver is never linked, so a
 * CUDA build runs on a machine without one. */
#ifndef WPX_CUDA_DRIVER_H
#define WPX_CUDA_DRIVER_H

#include <cuda.h>

typedef struct wpx_driver {
    CUresult (*pointer_attributes)(unsigned count, CUpointer_attribute *names, void **values,
                                   CUdeviceptr pointer);
    CUresult (*device)(CUdevice *device, int ordinal);
    CUresult (*retain_primary)(CUcontext *context, CUdevice device);
    CUresult (*release_primary)(CUdevice device);
    CUresult (*push)(CUcontext context);
    CUresult (*pop)(CUcontext *context);
} wpx_driver;

/* NULL until something in this process has loaded the driver. Loads nothing itself. */
const wpx_driver *wpx_loaded_driver(void);

/* The same, but a forked child, where looking is slow, may miss a driver that it loaded itself. */
const wpx_driver *wpx_driver_if_quickly_found(void);

#endif
