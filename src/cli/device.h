/* The --device and --threads options, and the choice that "auto" makes. */
#ifndef WPX_CLI_DEVICE_H
#define WPX_CLI_DEVICE_H

#include <warpix/warp.h>

#include "cli/pictures.h"
#include "cli/values.h"

typedef struct device_choice {
    wpx_device device; /* WPX_DEVICE_DEFAULT: auto */
    int32_t gpu;
} device_choice;

extern const value_kind device_value;  /* device_choice */
extern const value_kind threads_value; /* int32_t */

/* Roughly what one CPU thread needs for a filter with `taps` for each sample, and for a warp. */
double filter_seconds(picture_shape source, double taps, bool has_float_taps);
double warp_seconds(picture_shape result, wpx_interpolation interpolation);

/* Whether a GPU, started from cold, should beat `threads` threads (0: the default) at work that
 * takes one thread `cpu_seconds` and moves `transfer_bytes` to and from the GPU. */
bool gpu_should_finish_first(double cpu_seconds, double transfer_bytes, int32_t threads);

#endif
