/* Runs of samples to and from floats, for SIMD kernels that take a row a piece at a time. Each
 * touches exactly `count` samples, at any alignment. */
#ifndef WPX_KERNELS_POINTWISE_RUNS_SIMD_H
#define WPX_KERNELS_POINTWISE_RUNS_SIMD_H

#include "pixel/frame.h"

void wpx_widen_run(const uint8_t *from, wpx_type type, float *to, size_t count);
void wpx_narrow_run(const float *from, uint8_t *to, wpx_type type, size_t count);

/* As wpx_round_to_type, in place. */
void wpx_round_run(float *values, wpx_type type, size_t count);

/* Copies samples of that type that lie so many bytes apart. */
void wpx_move_run(const uint8_t *from, int64_t from_step, uint8_t *to, int64_t to_step,
                  wpx_type type, size_t count);

#endif
