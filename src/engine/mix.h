/* Makes the wpx_mix of a step. */
#ifndef WPX_ENGINE_MIX_H
#define WPX_ENGINE_MIX_H

#include "engine/descriptor.h"
#include "kernels/gaussian/gaussian.h"

/* `params` are checked, and are changed as the descriptor's `describe` says. Only the request's
 * operation and the type of its source are read. */
wpx_status wpx_describe_step(const wpx_descriptor *operation, const wpx_request *request,
                             void *params, wpx_mix **mix);

/* For a `describe` function: a copy of `outline`, with room for the weights. */
wpx_status wpx_mix_alloc(const wpx_request *request, wpx_mix outline, wpx_mix **mix);

/* Likewise: the average by two Gaussians. */
wpx_status wpx_mix_of_gaussians(const wpx_request *request, const wpx_gaussian *x,
                                const wpx_gaussian *y, wpx_mix **mix);

#endif
