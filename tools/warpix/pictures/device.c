#include "pictures/device.h"

#include <math.h>
#include <string.h>

/* Round figures: near the point where they decide, either choice takes about as long. */
#define CUDA_START_SECONDS 0.5
#define THREAD_START_SECONDS 2e-4
#define LAUNCH_SECONDS 1e-4
#define TRANSFER_BYTES_PER_SECOND 5e9
#define THREADS_THAT_A_GPU_EQUALS 100

static bool parse_device(const char *text, void *field) {
    static const char numbered[] = "cuda:";
    device_choice *choice = field;
    *choice = (device_choice){WPX_DEVICE_CUDA, 0};
    if (strncmp(text, numbered, strlen(numbered)) == 0)
        return parse_integers(text + strlen(numbered), 1, 0, INT32_MAX, &choice->gpu);
    if (strcmp(text, "auto") == 0)
        choice->device = WPX_DEVICE_DEFAULT;
    else if (strcmp(text, "cpu") == 0)
        choice->device = WPX_DEVICE_CPU;
    else
        return strcmp(text, "cuda") == 0;
    return true;
}

static bool parse_threads(const char *text, void *field) {
    return parse_integers(text, 1, 1, WPX_MAX_THREADS, field);
}

const value_kind device_value = {parse_device, "auto, cpu, cuda, or cuda:N with N from 0"};
const value_kind threads_value = {parse_threads,
                                  "a whole number from 1 to " SPELL(WPX_MAX_THREADS)};

int32_t threads_worth_starting(work_estimate work) {
    double seconds = work.cpu_seconds + work.transfer_bytes / TRANSFER_BYTES_PER_SECOND;
    return (int32_t)fmax(1, fmin(seconds / THREAD_START_SECONDS, wpx_cpu_threads(0)));
}

bool gpu_should_finish_first(work_estimate work, int32_t threads, bool gpu_is_started) {
    double gpu_seconds = LAUNCH_SECONDS + work.transfer_bytes / TRANSFER_BYTES_PER_SECOND +
                         work.cpu_seconds / THREADS_THAT_A_GPU_EQUALS;
    double seconds_saved = work.cpu_seconds / wpx_cpu_threads(threads) - gpu_seconds;
    return seconds_saved * work.repeats > (gpu_is_started ? 0 : CUDA_START_SECONDS);
}
