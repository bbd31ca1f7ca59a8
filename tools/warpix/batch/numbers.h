/* A file may store numbers that do not fill their type, such as 12 bits in 16, or a palette's
 * indices. A load gives them either as they are, or as shades and colours. */
#ifndef WPX_BATCH_NUMBERS_H
#define WPX_BATCH_NUMBERS_H

#include "batch/job.h"

/* Whether the samples' white is less than their type's, unless the load has stretched them. */
bool has_short_range(const wpx_image *image, const wpx_file_info *info);

/* Refuses a job whose result depends on which of the two readings was meant, if it does not say.
 * `is_merged_with_others` is for a plane whose range is unlike another's. */
bool check_numbers(const job *asked, const char *path, const wpx_image *image,
                   const wpx_file_info *info, bool is_merged_with_others);

/* Whether the steps only move pixels about, so that they can run on a palette's indices. */
bool only_moves(const pipeline *chain);

#endif
