/* What the rest of a job needs of warpix to-tensor. */
#ifndef WPX_OPERATIONS_TENSOR_H
#define WPX_OPERATIONS_TENSOR_H

#include "operations/pipeline.h"

/* Tells the last of the prepared steps which channels the job asks for, and what else it chose. */
void settle_tensor(const pipeline *chain, bool has_raw_numbers, meaning_choices chosen);

bool tensor_mixes_pixels(const pipeline_step *step);

bool has_channels_last(const pipeline_step *step);

/* Its option that is in the samples' own range, and so differs between depths; or NULL. */
const char *option_in_samples(const pipeline_step *step);

#endif
