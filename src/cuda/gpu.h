/* All that the rest of the library knows of CUDA. absent.c stands in when built without it.
 * Functions that take `operation` start their messages with it. */
#ifndef WPX_CUDA_GPU_H
#define WPX_CUDA_GPU_H

#include "pixel/frame.h"

typedef struct wpx_gpu_order wpx_gpu_order;

/* A driver context is a CUcontext, and is never one of ours. */
typedef struct wpx_gpu {
    int32_t ordinal;
    int32_t multiprocessors;
    int32_t shared_bytes;   /* the most that one block can ask for */
    int32_t argument_bytes; /* the most that a launch can carry */
    bool launches_early;    /* see await_earlier_work */
    void *home;             /* the driver context that it was opened in */
    void *pool;             /* for stream-ordered scratch; NULL where the device has no pools */
    void *last_borrowed_in; /* a driver context */
    bool has_given_stream;
    void *given_stream;
    wpx_gpu_order *order; /* NULL if it was opened with a stream */

    /* Where the call in progress works. */
    void *working; /* a driver context */
    void *stream;
} wpx_gpu;

/* Starts CUDA. `description` receives "GPU 0, NVIDIA H100, sm_90". */
wpx_status wpx_gpu_open(wpx_gpu *gpu, int32_t ordinal, void *stream, char *description,
                        size_t capacity);
void wpx_gpu_close(wpx_gpu *gpu);

void wpx_gpu_set_stream(wpx_gpu *gpu, void *stream);
void *wpx_gpu_stream_for_caller(const wpx_gpu *gpu);

/* Makes a driver context current for this thread, and then puts back whatever the caller had. */
typedef struct wpx_gpu_scope {
    bool pushed;
    int32_t capture_mode;
} wpx_gpu_scope;
wpx_status wpx_gpu_enter(const char *operation, void *driver_context, wpx_gpu_scope *scope);
void wpx_gpu_leave(wpx_gpu_scope *scope);

/* The same around a call that may use the stream, which the first of them chooses. The functions
 * below that take a `gpu` are called between the two. The second returns `status`, or its own
 * failure. */
wpx_status wpx_gpu_begin_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope);
wpx_status wpx_gpu_end_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope,
                            wpx_status status);

/* A call notes who owns the memory that it uses, and awaits the caller before it queues any work on
 * that memory. The caller's later work then waits for the call. Neither does anything on a stream
 * that the caller gave. */
void wpx_gpu_note_owner(const wpx_gpu *gpu, void *driver_context);
wpx_status wpx_gpu_await_caller(const char *operation, const wpx_gpu *gpu);

typedef struct wpx_location {
    wpx_memory memory; /* the driver cannot tell mapped from pinned */
    int32_t gpu;
    uint8_t *cpu_address; /* NULL where that side cannot reach it */
    uint8_t *gpu_address;
    uint64_t bytes; /* to the end of the allocation; UINT64_MAX if unknown */
    void *owner;    /* the driver context that allocated it, if any */
    int32_t owner_gpu;
} wpx_location;

/* Asks the driver about the `span` bytes at `data`, if the process has started it; if not, or if it
 * has never seen them, they are pageable. But claimed device memory that the CPU cannot read either
 * is given neither address: it was freed, or is a graph's. Never starts CUDA. */
wpx_location wpx_gpu_locate(void *data, uint64_t span, wpx_memory claim);

/* Replaces *location if the graph that the stream is capturing allocates `data`. */
wpx_status wpx_gpu_locate_in_capture(const char *operation, const wpx_gpu *gpu, void *data,
                                     wpx_location *location);

static inline wpx_location wpx_pageable_location(void *data) {
    wpx_location location = {WPX_MEMORY_HOST, 0, (uint8_t *)data, NULL, UINT64_MAX, NULL, 0};
    return location;
}

/* Some GPUs, such as Jetson's and those under WSL, take all managed memory from the CPU while any
 * kernel runs. There, this waits for the kernels of the memory's owner. */
wpx_status wpx_gpu_return_managed(const char *operation, const wpx_location *location);

wpx_status wpx_gpu_alloc(const char *operation, wpx_memory memory, size_t bytes, void **data);
wpx_status wpx_gpu_free(const char *operation, wpx_memory memory, void *data);

/* Device memory that lives from one point of the stream to another. */
wpx_status wpx_gpu_borrow(const char *operation, wpx_gpu *gpu, size_t bytes, void **data);
wpx_status wpx_gpu_give_back(const char *operation, const wpx_gpu *gpu, void *data);

/* Queues a table of whole words for device memory. The table may be freed on return. */
WPX_EXTERN wpx_status wpx_gpu_upload(const char *operation, const wpx_gpu *gpu, const void *table,
                                     void *dst, size_t bytes);

/* Queues a memset of device memory. */
WPX_EXTERN wpx_status wpx_gpu_set_bytes(const char *operation, const wpx_gpu *gpu, void *dst,
                                        uint8_t value, size_t bytes);

/* Queues a copy of a batch between any two kinds of memory. */
wpx_status wpx_gpu_copy_frames(const char *operation, const wpx_gpu *gpu, const wpx_frame *src,
                               const wpx_frame *dst, int64_t images);

/* wpx_gpu_await_caller and that copy, between the host and a GPU, so that it can overlap the work
 * of other contexts. */
wpx_status wpx_gpu_transfer(const char *operation, wpx_gpu *gpu, const wpx_frame *src,
                            const wpx_frame *dst, int64_t images, bool is_upload);

/* These wait for what the call in progress has queued, and for what earlier calls have. */
wpx_status wpx_gpu_wait(const char *operation, const wpx_gpu *gpu);
wpx_status wpx_gpu_wait_for_calls(const char *operation, const wpx_gpu *gpu);

wpx_status wpx_gpu_is_capturing(const char *operation, const wpx_gpu *gpu, bool *capturing);
wpx_status wpx_gpu_release_with_graph(const char *operation, const wpx_gpu *gpu,
                                      void (*release)(void *), void *argument);

/* Device memory for the graph that the stream is capturing. Once that graph is gone, the next
 * wpx_gpu_free_after_graphs in the same driver context frees it. */
wpx_status wpx_gpu_alloc_for_graph(const char *operation, const wpx_gpu *gpu, size_t bytes,
                                   void **data);
void wpx_gpu_free_after_graphs(void *driver_context);

/* A fence makes a stream wait for the work that came before its latest signal, on any stream. */
wpx_status wpx_gpu_fence_create(const char *operation, void **fence);
wpx_status wpx_gpu_fence_await(const char *operation, const wpx_gpu *gpu, void *fence);
wpx_status wpx_gpu_fence_signal(const char *operation, const wpx_gpu *gpu, void *fence);
wpx_status wpx_gpu_fence_destroy(const char *operation, void *fence);

#endif
