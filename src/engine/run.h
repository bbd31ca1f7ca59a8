/* Runs schedules on views that have passed every check. */
#ifndef WPX_ENGINE_RUN_H
#define WPX_ENGINE_RUN_H

#include "core/validate.h"
#include "engine/schedule.h"
#include "kernels/list.h"

/* One image or batch of a call. A side of several views has one for each plane. */
typedef struct wpx_item {
    const wpx_schedule *schedule;
    const wpx_view *src;
    const wpx_view *dst;
    int32_t src_views;
    int32_t dst_views;
    size_t table_offset; /* of the schedule's tables in a GPU's memory */
} wpx_item;

typedef struct wpx_run {
    const char *name;
    const wpx_context *context;
    const wpx_item *items;
    int32_t count;
    const wpx_view *operands;
    /* If the items can share launches, room on the host for WPX_MAX_FRAMES entries for each: one
     * for each plane. Otherwise NULL. */
    wpx_listed_image *list;
} wpx_run;

/* Where the results between an item's nodes are. */
typedef struct wpx_between {
    uint8_t *whole;
    int64_t images; /* that `whole` has room for */
    uint8_t *thread;
} wpx_between;

/* Gives a zeroed task its stage and frames, from image `image` of the item on. Unless the stage
 * takes planes, they are those of one plane. */
void wpx_fill_task(const wpx_run *run, const wpx_item *item, int32_t index, int64_t image,
                   int32_t plane, const wpx_between *between, wpx_task *task);

/* How many tasks a node takes for one image. */
static inline int32_t wpx_plane_runs(const wpx_node *node) {
    return node->stage->takes_planes ? 1 : wpx_format_planes(node->format);
}

/* How a run uses the CPU. */
typedef struct wpx_cpu_share {
    int32_t threads;
    bool by_images; /* each thread takes whole images, and so has whole results of its own */
    bool may_stream;
    size_t thread_bytes;
    size_t whole_bytes;
    size_t bytes; /* in all; SIZE_MAX if that overflows */
} wpx_cpu_share;

wpx_cpu_share wpx_share_cpu(const wpx_run *run);

/* `memory` has share->bytes, and starts on a cache line. */
void wpx_run_on_cpu(const wpx_run *run, const wpx_cpu_share *share, uint8_t *memory);

/* The same for some rows of a run's one image. They start at an even row, and are all its rows
 * unless its schedule is local. */
void wpx_run_rows_on_cpu(const wpx_run *run, const wpx_cpu_share *share, uint8_t *memory,
                         wpx_rows rows);

/* The device memory that a run needs for its tables, and that it would like in all. With less,
 * which must still do for one image, it takes fewer images of a batch at once. */
size_t wpx_gpu_table_bytes(const wpx_run *run);
size_t wpx_gpu_bytes(const wpx_run *run);

/* These come after wpx_await_caller. */
wpx_status wpx_upload_tables(const wpx_run *run, uint8_t *memory);
wpx_status wpx_run_on_gpu(const wpx_run *run, uint8_t *memory, size_t bytes);

#endif
