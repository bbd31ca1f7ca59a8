/* Finding, allocating and copying memory that CUDA knows. */
#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "cuda/check.h"
#include "cuda/driver.h"
#include "cuda/gpu.h"

typedef struct pointer_facts {
    unsigned type; /* a CUmemorytype; 0 for memory that the driver has never seen */
    unsigned managed;
    int ordinal;
    uint8_t *cpu_address;
    uint8_t *gpu_address;
    uintptr_t range_start;
    size_t range_bytes;
    CUcontext owner;
} pointer_facts;

static pointer_facts ask_driver(const wpx_driver *driver, uintptr_t address) {
    pointer_facts facts = {0};
    CUpointer_attribute names[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,     CU_POINTER_ATTRIBUTE_CONTEXT};
    void *values[] = {&facts.type,        &facts.managed,     &facts.ordinal,
                      &facts.cpu_address, &facts.gpu_address, &facts.range_start,
                      &facts.range_bytes, &facts.owner};
    /* It fails where CUDA is loaded but not started, and then no memory is CUDA's. */
    if (driver->cuPointerGetAttributes(sizeof names / sizeof *names, names, values, address))
        facts.type = 0;
    return facts;
}

/* The range of memory from cuMemMap, such as PyTorch's expandable segments, is the whole address
 * reservation. Its far end may have nothing behind it, so search for where the mapping stops. */
static uint64_t mapped_bytes(const wpx_driver *driver, uintptr_t address, uint64_t span) {
    if (ask_driver(driver, address + span - 1).type)
        return UINT64_MAX;
    uint64_t mapped = 1;
    for (uint64_t unmapped = span; unmapped - mapped > 1;) {
        uint64_t middle = mapped + (unmapped - mapped) / 2;
        *(ask_driver(driver, address + middle - 1).type ? &mapped : &unmapped) = middle;
    }
    return mapped;
}

static bool would_fault(void *data) {
    uint8_t byte;
    struct iovec to = {&byte, 1};
    struct iovec from = {data, 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT;
}

wpx_location wpx_gpu_locate(void *data, uint64_t span, wpx_memory claim) {
    const wpx_driver *driver =
        claim == WPX_MEMORY_HOST ? wpx_driver_if_quickly_found() : wpx_loaded_driver();
    uintptr_t address = (uintptr_t)data;
    pointer_facts facts = driver ? ask_driver(driver, address) : (pointer_facts){0};
    if (!facts.type && driver && claim == WPX_MEMORY_DEVICE && would_fault(data))
        return (wpx_location){WPX_MEMORY_DEVICE, .bytes = UINT64_MAX};
    if (!facts.type)
        return wpx_pageable_location(data);

    wpx_location location = {WPX_MEMORY_DEVICE, facts.ordinal, NULL, data, .bytes = UINT64_MAX};
    if (facts.managed)
        location = (wpx_location){WPX_MEMORY_MANAGED, 0, data, data, .bytes = UINT64_MAX};
    else if (facts.type == CU_MEMORYTYPE_HOST)
        location = (wpx_location){WPX_MEMORY_PINNED, 0, facts.cpu_address, facts.gpu_address,
                                  .bytes = UINT64_MAX};
    location.owner = facts.owner;
    location.owner_gpu = facts.ordinal;

    if (address - facts.range_start < facts.range_bytes)
        location.bytes = facts.range_start + facts.range_bytes - address;
    /* Memory from cuMemMap has no owner. */
    if (location.memory == WPX_MEMORY_DEVICE && !facts.owner && span <= location.bytes) {
        uint64_t mapped = mapped_bytes(driver, address, span);
        location.bytes = WPX_MIN(location.bytes, mapped);
    }
    return location;
}

wpx_status wpx_gpu_return_managed(const char *operation, const wpx_location *location) {
    const wpx_driver *driver = wpx_loaded_driver();
    int is_shared = 0;
    WPX_TRY(WPX_DRIVER(operation, driver, cuDeviceGetAttribute, &is_shared,
                       CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, location->owner_gpu));
    if (is_shared || !location->owner)
        return WPX_OK;
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter(operation, location->owner, &scope));
    wpx_status status =
        wpx_cuda_check(operation, "cuCtxSynchronize", (cudaError_t)driver->cuCtxSynchronize());
    wpx_gpu_leave(&scope);
    return status;
}

wpx_status wpx_gpu_alloc(const char *operation, wpx_memory memory, size_t bytes, void **data) {
    if (memory == WPX_MEMORY_DEVICE)
        return WPX_CUDA(operation, cudaMalloc, data, bytes);
    if (memory == WPX_MEMORY_MANAGED)
        return WPX_CUDA(operation, cudaMallocManaged, data, bytes, cudaMemAttachGlobal);
    unsigned mapping = memory == WPX_MEMORY_MAPPED ? cudaHostAllocMapped : 0;
    return WPX_CUDA(operation, cudaHostAlloc, data, bytes, cudaHostAllocPortable | mapping);
}

wpx_status wpx_gpu_free(const char *operation, wpx_memory memory, void *data) {
    if (memory == WPX_MEMORY_DEVICE || memory == WPX_MEMORY_MANAGED)
        return WPX_CUDA(operation, cudaFree, data);
    return WPX_CUDA(operation, cudaFreeHost, data);
}

wpx_status wpx_gpu_set_bytes(const char *operation, const wpx_gpu *gpu, void *dst, uint8_t value,
                             size_t bytes) {
    return WPX_CUDA(operation, cudaMemsetAsync, dst, value, bytes, gpu->stream);
}

static wpx_status copy_bytes(const char *operation, const wpx_gpu *gpu, const void *src, void *dst,
                             size_t bytes) {
    return WPX_CUDA(operation, cudaMemcpyAsync, dst, src, bytes, cudaMemcpyDefault, gpu->stream);
}

static wpx_status copy_frame(const char *operation, const wpx_gpu *gpu, const wpx_frame *src,
                             const wpx_frame *dst) {
    int64_t row_bytes = wpx_row_bytes(src);
    if (src->height == 1 || (src->pitch == row_bytes && dst->pitch == row_bytes))
        return copy_bytes(operation, gpu, src->data, dst->data, row_bytes * src->height);
    if (src->pitch <= INT32_MAX && dst->pitch <= INT32_MAX)
        return WPX_CUDA(operation, cudaMemcpy2DAsync, dst->data, dst->pitch, src->data, src->pitch,
                        row_bytes, src->height, cudaMemcpyDefault, gpu->stream);
    /* Past the largest pitch that a 2-D copy takes. Few such rows fit in any memory. */
    for (int32_t y = 0; y < src->height; y++)
        WPX_TRY(copy_bytes(operation, gpu, wpx_row(src, y), wpx_row(dst, y), row_bytes));
    return WPX_OK;
}

wpx_status wpx_gpu_copy_frames(const char *operation, const wpx_gpu *gpu, const wpx_frame *src,
                               const wpx_frame *dst, int64_t images) {
    for (int64_t i = 0; i < images; i++) {
        wpx_frame from = *src;
        wpx_frame to = *dst;
        from.data += i * from.stride;
        to.data += i * to.stride;
        WPX_TRY(copy_frame(operation, gpu, &from, &to));
    }
    return WPX_OK;
}
