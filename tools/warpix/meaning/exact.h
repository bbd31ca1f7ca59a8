/* Filters promise integer results within 1 at any gain. Pictures with missing samples are mixed in
 * floats, which a high gain would show. Where it could, this makes the sums in doubles instead. */
#ifndef WPX_MEANING_EXACT_H
#define WPX_MEANING_EXACT_H

#include "meaning/mixing.h"

/* A filter's weights, applied to each channel's weighted samples and to their weights. */
typedef struct pixel_sums {
    double samples[4];
    double weights[4];
} pixel_sums;

/* A separable kernel's sums down a column, which neighbouring pixels share. */
typedef struct column_sums {
    int32_t next_row; /* after the one that they were made for */
    pixel_sums sums;
} column_sums;

bool needs_doubles(const mixing *self);

/* Quickest row by row. `columns` starts zeroed, and has one more than the picture has. */
pixel_sums sum_in_doubles(const mixing *self, column_sums *columns, int32_t x, int32_t y);

#endif
