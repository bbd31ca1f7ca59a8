/* The machine that changes an image's size. */
#ifndef WPX_KERNELS_RESAMPLE_RESAMPLE_H
#define WPX_KERNELS_RESAMPLE_RESAMPLE_H

#include "kernels/resample/geometry.h"
#include "kernels/stage.h"

/* The stage takes planes and halves as they are, and writes the request's type of destination. */
wpx_status wpx_plan_resample(const wpx_request *request, const wpx_resizing *how,
                             const wpx_geometry *geometry, bool is_planar, wpx_stage **stage);

/* Names a kernel by the source's type, or "nearest". */
void wpx_name_resampling(const wpx_resizing *how, wpx_path path, wpx_stage *stage);

#endif
