/* A build without CUDA: no GPU can be opened, and all memory is pageable. */
#include "base/error.h"
#include "cuda/gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

static wpx_status absent(void) {
    return WPX_FAIL(WPX_ERROR_UNAVAILABLE, "this warpix was built without CUDA: use the CPU, or "
                                           "rebuild with nvcc on PATH and -DWARPIX_CUDA=ON");
}

wpx_status wpx_gpu_count(int32_t *count) {
    if (!count)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "gpu_count: count is NULL: pass an int32_t's address");
    *count = 0;
    return absent();
}

wpx_location wpx_gpu_locate(void *data, uint64_t span, wpx_memory claim) {
    return wpx_pageable_location(data);
}

void *wpx_gpu_stream_for_caller(const wpx_gpu *gpu) {
    return NULL;
}

void wpx_gpu_close(wpx_gpu *gpu) {}
void wpx_gpu_set_stream(wpx_gpu *gpu, void *stream) {}
void wpx_gpu_note_owner(const wpx_gpu *gpu, void *driver_context) {}
void wpx_gpu_free_after_graphs(void *driver_context) {}
void wpx_gpu_leave(wpx_gpu_scope *scope) {}

#define ABSENT(name, ...)                                                                          \
    wpx_status wpx_gpu_##name(__VA_ARGS__) {                                                       \
        return absent();                                                                           \
    }

// clang-format off
ABSENT(open, wpx_gpu *gpu, int32_t ordinal, void *stream, char *description, size_t capacity)
ABSENT(enter, const char *operation, void *driver_context, wpx_gpu_scope *scope)
ABSENT(begin_call, const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope)
ABSENT(end_call, const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope, wpx_status status)
ABSENT(await_caller, const char *operation, const wpx_gpu *gpu)
ABSENT(return_managed, const char *operation, const wpx_location *location)
ABSENT(locate_in_capture, const char *operation, const wpx_gpu *gpu, void *data,
       wpx_location *location)
ABSENT(alloc, const char *operation, wpx_memory memory, size_t bytes, void **data)
ABSENT(free, const char *operation, wpx_memory memory, void *data)
ABSENT(borrow, const char *operation, wpx_gpu *gpu, size_t bytes, void **data)
ABSENT(give_back, const char *operation, const wpx_gpu *gpu, void *data)
ABSENT(upload, const char *operation, const wpx_gpu *gpu, const void *table, void *dst,
       size_t bytes)
ABSENT(copy_frames, const char *operation, const wpx_gpu *gpu, const wpx_frame *src,
       const wpx_frame *dst, int64_t images)
ABSENT(transfer, const char *operation, wpx_gpu *gpu, const wpx_frame *src, const wpx_frame *dst,
       int64_t images, bool is_upload)
ABSENT(set_bytes, const char *operation, const wpx_gpu *gpu, void *dst, uint8_t value, size_t bytes)
ABSENT(wait, const char *operation, const wpx_gpu *gpu)
ABSENT(wait_for_calls, const char *operation, const wpx_gpu *gpu)
ABSENT(release_with_graph, const char *operation, const wpx_gpu *gpu, void (*release)(void *),
       void *argument)
ABSENT(alloc_for_graph, const char *operation, const wpx_gpu *gpu, size_t bytes, void **data)
ABSENT(is_capturing, const char *operation, const wpx_gpu *gpu, bool *capturing)
ABSENT(fence_create, const char *operation, void **fence)
ABSENT(fence_await, const char *operation, const wpx_gpu *gpu, void *fence)
ABSENT(fence_signal, const char *operation, const wpx_gpu *gpu, void *fence)
ABSENT(fence_destroy, const char *operation, void *fence)
// clang-format on

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
