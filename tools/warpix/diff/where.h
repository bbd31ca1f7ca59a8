/* The picture of where two pictures differ. */
#ifndef WPX_DIFF_WHERE_H
#define WPX_DIFF_WHERE_H

#include "diff/compare.h"

/* Allocates a u8x3 image of expected's size; the caller frees it. */
wpx_status diff_draw_where(const diff_comparison *pair, wpx_image *image);

#endif
