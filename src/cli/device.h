/* The --device option, and the choice that "auto" makes. */
#ifndef WPX_CLI_DEVICE_H
#define WPX_CLI_DEVICE_H

#include <warpix/context.h>

#include "cli/values.h"

typedef struct device_choice {
    wpx_device device; /* WPX_DEVICE_DEFAULT: auto */
    int32_t gpu;
} device_choice;

extern const value_kind device_value; /* device_choice */

/* Whether a GPU, started from cold, should beat `threads` threads (0: the default) at work that
 * takes one thread `cpu_seconds` and moves `transfer_bytes` to and from the GPU. */
bool gpu_should_finish_first(double cpu_seconds, double transfer_bytes, int32_t threads);

#endif
