/* What the GPU benchmark shares with its peers. */
#ifndef BENCH_GPU_H
#define BENCH_GPU_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <warpix/warpix.h>

/* Queues one call. False if it cannot be made. */
typedef bool (*bench_call)(const wpx_image *src, const wpx_image *dst, const void *argument);

typedef struct bench_shape {
    wpx_format format;
    int x; /* of the view in its frame */
    int width;
    int frame_width; /* frames are packed, so this sets the pitch */
} bench_shape;

/* Median microseconds of a call, or NaN if it cannot be made. */
double bench_time(bench_shape shape, bench_call call, const void *argument);

cudaStream_t bench_stream(void);
void bench_check(cudaError_t result);

/* The faster of NPP's fixed-mask and own-taps Gaussians. */
double npp_gaussian_time(bench_shape shape, int taps);
const char *npp_version(void);

#endif
