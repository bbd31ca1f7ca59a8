/* Which cores the process was given, by taskset, a cpuset or its own choice. */
#ifndef WPX_CPU_CORES_H
#define WPX_CPU_CORES_H

#include <sched.h>
#include <stdint.h>

/* Returns how many, at least 1. `cores` is left empty if the kernel does not name them. */
int32_t wpx_process_cores(cpu_set_t *cores);

#endif
