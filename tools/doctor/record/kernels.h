/* The loaded modules: patching them, and their kernels' names and arguments. */
#ifndef WPX_DOCTOR_RECORD_KERNELS_H
#define WPX_DOCTOR_RECORD_KERNELS_H

#include <sanitizer.h>

#include "doctor/record/cubin.h"
#include "doctor/record/this_call.h"

void add_module(const Sanitizer_ResourceModuleData *data);
void remove_module(CUmodule module);
bool is_patched(CUmodule module);

/* In any module, if `module` is NULL. NULL if it is unknown. */
const kernel *find_kernel(CUmodule module, const char *name);

/* Defines the kernel in the trace if it is new. `known` may be NULL. */
uint64_t kernel_id(const char *name, const kernel *known);

/* Fills `words`, unless `of` is NULL. */
void read_arguments(const kernel *of, const api_call *call, record *to);

#endif
