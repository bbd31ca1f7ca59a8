/* Walking images for work in which a pixel depends on no other. */
#ifndef WPX_KERNELS_ROWS_H
#define WPX_KERNELS_ROWS_H

#include "kernels/stage.h"

/* Calls `kernel` for the band's rows, with a task whose frames are one row high. Rows without
 * padding are joined. */
WPX_EXTERN void wpx_run_rows(const wpx_task *band, wpx_cpu_kernel kernel);

/* Where no frame has padding, makes each one long row, which has only one ragged end. */
WPX_EXTERN void wpx_join_rows(wpx_task *task);

/* How many frames of a list are in use. */
WPX_INLINE int32_t wpx_frame_count(const wpx_frame *frames) {
    int32_t count = 0;
    while (count < WPX_MAX_FRAMES && frames[count].width)
        count++;
    return count;
}

/* In a task's one row, which is interleaved or planes. Its channels are numbered through. */
static inline uint8_t *wpx_sample_address(const wpx_frame *frames, int32_t channel, int32_t x) {
    int32_t channels = frames->channels;
    return frames[channel / channels].data +
           (x * channels + channel % channels) * wpx_sample_bytes(frames->type);
}

#endif
