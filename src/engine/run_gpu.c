/* Queues a run's launches. Its device memory holds the tables, a list's entries, the kernels' own
 * scratch, and then the results between the nodes. */
#include "engine/run.h"
#include "kernels/rows.h"

enum {
    MOST_GRID_ROWS = 65535,
    BYTES_FOR_A_BATCH = 256 << 20 /* beyond this, a batch goes through a chain in parts */
};

size_t wpx_gpu_table_bytes(const wpx_run *run) {
    size_t bytes = 0;
    for (const wpx_item *item = run->items; item < run->items + run->count; item++)
        bytes = WPX_MAX(bytes, item->table_offset + item->schedule->table_bytes);
    return bytes;
}

static size_t list_bytes(const wpx_run *run) {
    return run->list
               ? (size_t)wpx_round_up(run->count * (int64_t)sizeof *run->list, WPX_GPU_ALIGNMENT)
               : 0;
}

static int64_t images_that_fit(const wpx_item *item, size_t bytes) {
    size_t each = item->schedule->whole_bytes;
    int64_t fitting = each ? (int64_t)WPX_MAX(bytes / each, 1) : INT64_MAX;
    return WPX_MIN(WPX_MIN(fitting, item->dst->count), MOST_GRID_ROWS);
}

size_t wpx_gpu_bytes(const wpx_run *run) {
    size_t bytes = 0;
    for (const wpx_item *item = run->items; item < run->items + run->count; item++)
        bytes = WPX_MAX(bytes,
                        item->schedule->gpu_scratch_bytes +
                            item->schedule->whole_bytes * images_that_fit(item, BYTES_FOR_A_BATCH));
    return wpx_gpu_table_bytes(run) + list_bytes(run) + bytes;
}

wpx_status wpx_upload_tables(const wpx_run *run, uint8_t *memory) {
    size_t uploaded = 0;
    for (const wpx_item *item = run->items; item < run->items + run->count; item++) {
        const wpx_schedule *schedule = item->schedule;
        if (item->table_offset < uploaded)
            continue; /* it shares an earlier item's */
        for (const wpx_node *node = schedule->nodes; node < schedule->nodes + schedule->count;
             node++)
            if (node->stage->table_bytes)
                WPX_TRY(wpx_gpu_upload(run->name, &run->context->gpu, node->stage->table,
                                       memory + item->table_offset + node->scratch_offset,
                                       node->stage->table_bytes));
        uploaded = item->table_offset + schedule->table_bytes;
    }
    return WPX_OK;
}

/* Some images of a batch, on their way through the nodes. */
typedef struct group {
    const wpx_run *run;
    const wpx_item *item;
    int64_t first;
    int32_t images;
    uint8_t *tables;
    uint8_t *scratch;
    wpx_between between;
} group;

static wpx_task task_of(const group *images, int32_t index, int32_t plane) {
    const wpx_node *node = &images->item->schedule->nodes[index];
    wpx_task task = {.images = images->images};
    wpx_fill_task(images->run, images->item, index, images->first, plane, &images->between, &task);
    if (node->stage->table_bytes)
        task.gpu_table = images->tables + node->scratch_offset;
    task.gpu_scratch = images->scratch;
    return task;
}

/* Makes the frame step from plane to plane, if that also takes it from image to image. */
static bool step_by_planes(wpx_frame *frame, const wpx_frame *next_plane, int32_t planes,
                           int32_t images) {
    int64_t plane_stride = next_plane->data - frame->data;
    bool is_even = images == 1 || frame->stride == planes * plane_stride;
    frame->stride = plane_stride;
    return is_even;
}

/* Where the planes of all the images lie equally far apart, they are one batch. */
static bool join_planes(wpx_task *task, const wpx_task *next_plane, int32_t planes) {
    bool can = (int64_t)task->images * planes <= MOST_GRID_ROWS &&
               step_by_planes(task->dst, next_plane->dst, planes, task->images);
    for (int32_t i = 0; can && i < wpx_frame_count(task->src); i++)
        can = step_by_planes(&task->src[i], &next_plane->src[i], planes, task->images);
    task->images *= planes;
    return can;
}

/* A kernel with scratch takes one image at a time. */
static wpx_status launch(wpx_task *task) {
    if (!task->stage->gpu_scratch_bytes)
        return task->stage->gpu(task);
    int32_t images = task->images;
    task->images = 1;
    for (int32_t image = 0; image < images; image++) {
        for (int32_t i = 0; image > 0 && i < wpx_frame_count(task->src); i++)
            task->src[i].data += task->src[i].stride;
        task->dst->data += image > 0 ? task->dst->stride : 0;
        WPX_TRY(task->stage->gpu(task));
    }
    return WPX_OK;
}

static wpx_status run_node(const group *images, int32_t index) {
    int32_t planes = wpx_plane_runs(&images->item->schedule->nodes[index]);
    wpx_task task = task_of(images, index, 0);
    if (planes == 1)
        return launch(&task);
    wpx_task next_plane = task_of(images, index, 1);
    if (join_planes(&task, &next_plane, planes))
        return launch(&task);
    for (int32_t plane = 0; plane < planes; plane++) {
        task = task_of(images, index, plane);
        WPX_TRY(launch(&task));
    }
    return WPX_OK;
}

static wpx_status run_item(const wpx_run *run, const wpx_item *item, uint8_t *memory, size_t used,
                           size_t bytes) {
    size_t scratch_bytes = item->schedule->gpu_scratch_bytes;
    int64_t at_once = images_that_fit(item, bytes - used - scratch_bytes);
    group images = {run, item, .between = {.images = at_once}};
    if (memory) {
        images.tables = memory + item->table_offset;
        images.scratch = memory + used;
        images.between.whole = images.scratch + scratch_bytes;
    }
    for (; images.first < item->dst->count; images.first += at_once) {
        images.images = (int32_t)WPX_MIN(at_once, item->dst->count - images.first);
        for (int32_t i = 0; i < item->schedule->count; i++)
            WPX_TRY(run_node(&images, i));
    }
    return WPX_OK;
}

/* Writes the list's entries, and gives the task that serves them all. False if there is none. */
static bool make_list(const wpx_run *run, wpx_task *task) {
    int64_t blocks = 0;
    for (int32_t i = 0; i < run->count; i++) {
        if (run->items[i].dst->count > 1)
            return false;
        *task = task_of(&(group){run, &run->items[i], .images = 1}, 0, 0);
        wpx_join_rows(task);
        run->list[i] = wpx_list_image(task);
        run->list[i].first_block = (uint32_t)blocks;
        blocks += task->stage->count_blocks(task->stage, task->dst->width, task->dst->height);
    }
    task->list_count = run->count;
    task->list_blocks = blocks;
    return blocks <= INT32_MAX;
}

wpx_status wpx_run_on_gpu(const wpx_run *run, uint8_t *memory, size_t bytes) {
    size_t table_bytes = wpx_gpu_table_bytes(run);
    wpx_task task;
    if (run->list && make_list(run, &task)) {
        task.list = (const wpx_listed_image *)(memory + table_bytes);
        WPX_TRY(wpx_gpu_upload(run->name, &run->context->gpu, run->list, memory + table_bytes,
                               run->count * sizeof *run->list));
        return task.stage->gpu(&task);
    }
    for (const wpx_item *item = run->items; item < run->items + run->count; item++)
        WPX_TRY(run_item(run, item, memory, table_bytes + list_bytes(run), bytes));
    return WPX_OK;
}
