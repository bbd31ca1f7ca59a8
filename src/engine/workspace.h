/* The memory that runs work in, which a plan or a chain keeps from one to the next. */
#ifndef WPX_ENGINE_WORKSPACE_H
#define WPX_ENGINE_WORKSPACE_H

#include "engine/run.h"

/* All zeros is an empty one. */
typedef struct wpx_workspace {
    uint8_t *host;
    size_t host_bytes;
    void *list; /* of a call's images, on the host */
    size_t list_bytes;

    uint8_t *gpu;
    size_t gpu_bytes;
    void *owner;        /* the driver context of the memory and the fence */
    void *fence;        /* after the latest run that was not captured */
    const void *tables; /* says whose tables the memory holds */
} wpx_workspace;

wpx_status wpx_reserve_host(const char *operation, wpx_workspace *workspace, size_t bytes);
wpx_status wpx_reserve_list(const char *operation, wpx_workspace *workspace, size_t bytes);

/* The context's own, for calls that have no plan. */
wpx_status wpx_context_workspace(const char *operation, wpx_context *context,
                                 wpx_workspace **workspace);

/* Awaits the caller, and then lets `queue` launch work on that much device memory: the workspace's,
 * in turn with other streams, or else that of the graph that is being captured. */
wpx_status wpx_work_in_gpu_memory(const char *operation, const wpx_context *context,
                                  wpx_workspace *workspace, size_t bytes,
                                  wpx_status (*queue)(void *argument, uint8_t *memory),
                                  void *argument);

/* Gets the workspace ready for such runs, so that they need only read its tables. */
wpx_status wpx_workspace_prepare(wpx_workspace *workspace, const wpx_run *run);

void wpx_workspace_free(wpx_workspace *workspace);

/* For a call that keeps nothing. */
wpx_status wpx_run_borrowing(const wpx_run *run, wpx_context *context);

/* For a plan, whose workspace is prepared. */
wpx_status wpx_run_prepared(const wpx_run *run, wpx_workspace *workspace);

/* For a chain, whose workspace grows as it must. `tables` says whose tables the run reads. */
wpx_status wpx_run_growing(const wpx_run *run, wpx_workspace *workspace, const void *tables);

#endif
