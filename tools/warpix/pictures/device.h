/* The --device and --threads options, and the choice that "auto" makes. */
#ifndef WPX_PICTURES_DEVICE_H
#define WPX_PICTURES_DEVICE_H

#include "args/values.h"
#include "pictures/pictures.h"

typedef struct device_choice {
    wpx_device device; /* WPX_DEVICE_DEFAULT: auto */
    int32_t gpu;
} device_choice;

#define DEVICE_CHOICES "auto cpu cuda"

extern const value_kind device_value;  /* device_choice */
extern const value_kind threads_value; /* int32_t */

typedef struct work_estimate {
    double cpu_seconds;    /* for one picture, on one thread */
    double transfer_bytes; /* to and from a GPU, for one picture */
    double repeats;
} work_estimate;

int32_t threads_worth_starting(work_estimate work);

bool gpu_should_finish_first(work_estimate work, int32_t threads, bool gpu_is_started);

#endif
