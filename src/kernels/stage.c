#include "kernels/stage.h"

#include <stdlib.h>

#include "base/error.h"

wpx_status wpx_stage_alloc(const wpx_request *request, size_t bytes, wpx_stage **stage) {
    *stage = calloc(1, bytes);
    if (!*stage)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for a plan of %zu bytes",
                        request->operation, bytes);
    (*stage)->operation = request->operation;
    return WPX_OK;
}

void wpx_stage_free(wpx_stage *stage) {
    if (!stage)
        return;
    free(stage->owned);
    free(stage->epilogue);
    free(stage);
}

/* Every call names its kernel, and snprintf would be a good part of a small one's time. */
void wpx_stage_name(wpx_stage *stage, const char *variant, wpx_path path) {
    const char *const parts[] = {stage->operation, "_", variant, "_", wpx_path_name(path)};
    size_t length = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const char *next = parts[i]; *next && length + 1 < sizeof stage->kernel_name; next++)
            stage->kernel_name[length++] = *next;
    stage->kernel_name[length] = '\0';
}

void wpx_stage_choose(wpx_stage *stage, wpx_gpu_kernel kernel, const char *variant, wpx_path path) {
    stage->gpu = kernel;
    wpx_stage_name(stage, variant, path);
}

wpx_status wpx_refuse_types(const char *operation, const char *kernel, wpx_type from, wpx_type to) {
    return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s has no code from %s to %s: convert the image first",
                    operation, kernel, wpx_type_name(from), wpx_type_name(to));
}

wpx_status wpx_refuse_type(const wpx_task *task) {
    return wpx_refuse_types(task->stage->operation, task->stage->kernel_name, task->src->type,
                            task->dst->type);
}
