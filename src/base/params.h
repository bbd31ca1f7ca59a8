/* Reading the caller's parameter structs. */
#ifndef WPX_BASE_PARAMS_H
#define WPX_BASE_PARAMS_H

#include <warpix/base.h>

#include "base/portable.h"

/* Copies `given`, which may come from an older or a newer header, into the library's own struct.
 * `last_field` ended wpx_NAME_params when that was first released, and never changes. */
#define WPX_READ_PARAMS(operation, name, last_field, given, known)                                 \
    wpx_read_params(operation, #name, given, known,                                                \
                    offsetof(wpx_##name##_params, last_field) + sizeof((known)->last_field),       \
                    sizeof(wpx_##name##_params))

wpx_status wpx_read_params(const char *operation, const char *name, const void *given, void *known,
                           size_t first_size, size_t known_size);

/* A field that is 0 or 1. */
wpx_status wpx_check_flag(const char *operation, const char *field, int32_t value);

/* A `reserved` field, which must be 0. */
wpx_status wpx_check_reserved(const char *operation, int32_t value);

/* From `least` to `most`. -DBL_MAX and DBL_MAX admit every finite number. */
wpx_status wpx_check_range(const char *operation, const char *field, double value, double least,
                           double most);

/* Whether the caller has put anything in the field. */
bool wpx_is_given(wpx_optional optional);

/* The value of a field that is given. */
wpx_status wpx_read_given(const char *operation, const char *field, wpx_optional optional,
                          double *number);

#endif
