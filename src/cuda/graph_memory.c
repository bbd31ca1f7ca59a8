/* The graph that a stream is capturing: the memory that it allocates, and what it keeps alive. */
#include <stdatomic.h>
#include <stdlib.h>

#include "cuda/check.h"
#include "cuda/driver.h"
#include "cuda/gpu.h"

static wpx_status graph_in_capture(const char *operation, const wpx_gpu *gpu, cudaGraph_t *graph) {
    enum cudaStreamCaptureStatus status;
#if CUDART_VERSION >= 13000
    WPX_TRY(WPX_CUDA(operation, cudaStreamGetCaptureInfo, gpu->stream, &status, NULL, graph, NULL,
                     NULL, NULL));
#else
    WPX_TRY(WPX_CUDA(operation, cudaStreamGetCaptureInfo_v2, gpu->stream, &status, NULL, graph,
                     NULL, NULL));
#endif
    if (status != cudaStreamCaptureStatusActive)
        *graph = NULL;
    return WPX_OK;
}

static wpx_status look_in_node(const char *operation, cudaGraphNode_t node, void *data,
                               wpx_location *location) {
    enum cudaGraphNodeType type;
    struct cudaMemAllocNodeParams allocation;
    WPX_TRY(WPX_CUDA(operation, cudaGraphNodeGetType, node, &type));
    if (type != cudaGraphNodeTypeMemAlloc)
        return WPX_OK;
    WPX_TRY(WPX_CUDA(operation, cudaGraphMemAllocNodeGetParams, node, &allocation));
    uintptr_t offset = (uintptr_t)data - (uintptr_t)allocation.dptr;
    if (offset < allocation.bytesize)
        *location = (wpx_location){WPX_MEMORY_DEVICE, allocation.poolProps.location.id, NULL, data,
                                   .bytes = allocation.bytesize - offset};
    return WPX_OK;
}

/* cudaMallocAsync during a capture gives an address with nothing behind it until the graph runs.
 * The driver denies knowing it, so the graph itself is asked. */
wpx_status wpx_gpu_locate_in_capture(const char *operation, const wpx_gpu *gpu, void *data,
                                     wpx_location *location) {
    cudaGraph_t graph;
    size_t count = 0;
    WPX_TRY(graph_in_capture(operation, gpu, &graph));
    if (graph)
        WPX_TRY(WPX_CUDA(operation, cudaGraphGetNodes, graph, NULL, &count));
    if (!count)
        return WPX_OK;
    cudaGraphNode_t *nodes = calloc(count, sizeof(cudaGraphNode_t));
    if (!nodes)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory to list a graph's %zu nodes",
                        operation, count);
    /* A graph reuses addresses that it has freed, so the latest allocation wins. */
    wpx_status status = WPX_CUDA(operation, cudaGraphGetNodes, graph, nodes, &count);
    for (size_t i = 0; status == WPX_OK && i < count; i++)
        status = look_in_node(operation, nodes[i], data, location);
    free(nodes);
    return status;
}

typedef struct pending_release {
    void (*release)(void *); /* NULL unless the graph has taken the object */
    void *argument;
} pending_release;

static void finish_release(void *object) {
    pending_release *pending = object;
    if (pending->release)
        pending->release(pending->argument);
    free(pending);
}

wpx_status wpx_gpu_release_with_graph(const char *operation, const wpx_gpu *gpu,
                                      void (*release)(void *), void *argument) {
    cudaGraph_t graph;
    WPX_TRY(graph_in_capture(operation, gpu, &graph));
    if (!graph)
        return WPX_FAIL(WPX_ERROR_CAPTURE,
                        "%s: the stream is not capturing a CUDA graph: begin the capture first",
                        operation);
    pending_release *pending = calloc(1, sizeof *pending);
    if (!pending)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of host memory", operation);
    cudaUserObject_t object;
    wpx_status status = WPX_CUDA(operation, cudaUserObjectCreate, &object, pending, finish_release,
                                 1, cudaUserObjectNoDestructorSync);
    if (status != WPX_OK) {
        free(pending);
        return status;
    }
    status = WPX_CUDA(operation, cudaGraphRetainUserObject, graph, object, 1, 0);
    if (status == WPX_OK)
        *pending = (pending_release){release, argument};
    (void)cudaUserObjectRelease(object, 1);
    return status;
}

typedef struct graph_block {
    void *data;
    void *owner; /* a driver context */
    /* The memory goes with its owner, whose handle and addresses may then be used again. */
    unsigned long long id;
    struct graph_block *next;
} graph_block;

/* Those whose graphs are gone. CUDA reports that on a thread that may not call CUDA. */
static _Atomic(graph_block *) abandoned;

/* Of the allocation at that address; no two in a process have the same. 0 if there is none. */
static unsigned long long allocation_id(void *data) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long id = 0;
    (void)wpx_loaded_driver()->cuPointerGetAttributes(1, &attribute, (void *[]){&id},
                                                      (CUdeviceptr)data);
    return id;
}

static void abandon(void *argument) {
    graph_block *block = argument;
    block->next = abandoned;
    while (!atomic_compare_exchange_weak(&abandoned, &block->next, block))
        continue;
}

wpx_status wpx_gpu_alloc_for_graph(const char *operation, const wpx_gpu *gpu, size_t bytes,
                                   void **data) {
    graph_block *block = calloc(1, sizeof *block);
    if (!block)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of host memory", operation);
    wpx_status status = wpx_gpu_alloc(operation, WPX_MEMORY_DEVICE, bytes, &block->data);
    *data = block->data;
    block->owner = gpu->working;
    block->id = allocation_id(block->data);
    if (status == WPX_OK)
        status = wpx_gpu_release_with_graph(operation, gpu, abandon, block);
    if (status != WPX_OK) {
        (void)cudaFree(block->data);
        free(block);
    }
    return status;
}

void wpx_gpu_free_after_graphs(void *driver_context) {
    if (!abandoned)
        return;
    for (graph_block *block = atomic_exchange(&abandoned, NULL), *next; block; block = next) {
        next = block->next;
        if (block->owner != driver_context) {
            abandon(block);
            continue;
        }
        if (allocation_id(block->data) == block->id)
            (void)cudaFree(block->data);
        free(block);
    }
}
