/* Reads a caller's parameter struct as its descriptor says. */
#ifndef WPX_ENGINE_PARAMETERS_H
#define WPX_ENGINE_PARAMETERS_H

#include "engine/descriptor.h"

/* Copies `given`, which may be NULL, checks all that needs no image, and fills in the defaults.
 * Each wpx_optional then has its value, and a `given` of 0 or 1. */
wpx_status wpx_read_parameters(const wpx_descriptor *operation, const void *given,
                               wpx_any_params *params);

/* Checks each pixel among the parameters against the source's format. */
wpx_status wpx_check_pixels(const wpx_descriptor *operation, const void *params, wpx_format format);

/* A copy in one block from malloc, with all that the parameters point at; NULL without memory. */
void *wpx_keep_parameters(const wpx_descriptor *operation, const wpx_any_params *params);

/* In a `for`. */
#define WPX_EACH_PARAMETER(parameter, operation)                                                   \
    const wpx_parameter *parameter = (operation)->parameters;                                      \
    (parameter) && (parameter)->name;                                                              \
    (parameter)++

static inline void *wpx_field_of(const void *params, const wpx_parameter *parameter) {
    return (uint8_t *)params + parameter->offset;
}

#endif
