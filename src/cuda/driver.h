/* The few driver calls that the runtime has no harmless twin for. The driver is never linked, so a
 * CUDA build runs on a machine without one. */
#ifndef WPX_CUDA_DRIVER_H
#define WPX_CUDA_DRIVER_H

#include <cuda.h>

#include "cuda/check.h"

/* The headers make some of these names macros for a later version, which is the one to load. */
#define WPX_DRIVER_FUNCTIONS(X)                                                                    \
    X(cuCtxGetApiVersion)                                                                          \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxSynchronize)                                                                            \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDevicePrimaryCtxGetState)                                                                  \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuPointerGetAttributes)                                                                      \
    X(cuStreamGetCtx)

typedef struct wpx_driver {
#define WPX_DRIVER_FIELD(name) __typeof__(name) *(name);
    WPX_DRIVER_FUNCTIONS(WPX_DRIVER_FIELD)
#undef WPX_DRIVER_FIELD
} wpx_driver;

/* The runtime numbers its errors as the driver does. */
#define WPX_DRIVER(operation, driver, function, ...)                                               \
    wpx_cuda_check(operation, #function, (cudaError_t)(driver)->function(__VA_ARGS__))

/* NULL until something in this process has loaded the driver. Loads nothing itself. */
const wpx_driver *wpx_loaded_driver(void);

/* The same, but a forked child, where looking is slow, may miss a driver that it loaded itself. */
const wpx_driver *wpx_driver_if_quickly_found(void);

/* The driver of a process that has started CUDA. Refuses a child that was forked after that. */
wpx_status wpx_started_driver(const char *operation, const wpx_driver **driver);

/* The driver context that `stream` belongs to, which must be one of that GPU. A default stream
 * belongs to the current context; if that is not one of the GPU, *found is NULL. */
wpx_status wpx_find_driver_context(const char *operation, int32_t ordinal, void *stream,
                                   void **found);

#endif
