/* The machine that runs pointwise programs. */
#ifndef WPX_KERNELS_POINTWISE_POINTWISE_H
#define WPX_KERNELS_POINTWISE_POINTWISE_H

#include "kernels/pointwise/tables.h"

enum {
    WPX_MOST_GPU_TABLE_BYTES = 3 * WPX_TABLE_ENTRIES * 4 /* they travel with a launch */
};

typedef struct wpx_pointwise {
    wpx_stage stage;
    const wpx_tables *tables; /* NULL unless the kernel looks its results up */
    wpx_program program;
} wpx_pointwise;

/* Work that is still to be planned. */
typedef struct wpx_pointwise_work {
    wpx_program program;
    bool is_planar;     /* the source */
    bool wants_planes;  /* for the result */
    bool is_for_a_list; /* a GPU kernel that takes lists is preferred */
} wpx_pointwise_work;

/* Plans as much of the work as one kernel does well, and leaves the rest in *work. With nothing to
 * do, that kernel copies. Of the request's frames, only the width is read. */
wpx_status wpx_plan_pointwise(const wpx_request *request, wpx_pointwise_work *work,
                              wpx_stage **stage);

static inline bool wpx_is_finished(const wpx_pointwise_work *work) {
    return !work->program.count &&
           (work->is_planar == work->wants_planes || work->program.channels == 1);
}

static inline const wpx_program *wpx_program_of(const wpx_task *task) {
    return &((const wpx_pointwise *)task->stage)->program;
}

void wpx_pointwise_reference(const wpx_task *task);
void wpx_samples_simd(const wpx_task *task);
void wpx_weigh_simd(const wpx_task *task);
void wpx_color_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_color_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_scale_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_weigh_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_table_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_program_cuda(const wpx_task *task);
WPX_EXTERN int64_t wpx_table_cuda_blocks(wpx_task *task);
WPX_EXTERN int64_t wpx_program_cuda_blocks(wpx_task *task);

#endif
