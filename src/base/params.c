#include "base/params.h"

#include <float.h>
#include <string.h>

#include "base/error.h"

enum {
    LARGEST_PLAUSIBLE_STRUCT = 1024,
    PRESET = 2 /* the `given` that WPX_PARAMS_INIT writes */
};

wpx_status wpx_read_params(const char *operation, const char *name, const void *given, void *known,
                           size_t first_size, size_t known_size) {
    if (!given)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: params is NULL: pass a wpx_%s_params", operation,
                        name);
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size < first_size || size > LARGEST_PLAUSIBLE_STRUCT)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: params.struct_size is %u: start the struct with WPX_PARAMS_INIT(%s)",
                        operation, size, name);
    for (size_t i = known_size; i < size; i++)
        if (((const uint8_t *)given)[i])
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "%s: params sets a field at byte %zu, which warpix %s does not know: "
                            "upgrade the library",
                            operation, i, wpx_version());
    memset(known, 0, known_size);
    memcpy(known, given, WPX_MIN(size, known_size));
    return WPX_OK;
}

wpx_status wpx_check_flag(const char *operation, const char *field, int32_t value) {
    if (value != 0 && value != 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is %d: use 0 or 1", operation, field, value);
    return WPX_OK;
}

wpx_status wpx_check_reserved(const char *operation, int32_t value) {
    if (value)
        return WPX_FAIL(
            WPX_ERROR_ARGUMENT,
            "%s: reserved is %d: leave it 0, or upgrade the library if it has a meaning", operation,
            value);
    return WPX_OK;
}

wpx_status wpx_check_range(const char *operation, const char *field, double value, double least,
                           double most) {
    if (value >= least && value <= most)
        return WPX_OK;
    if (least == -DBL_MAX && most == DBL_MAX)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is %g: use a finite number", operation, field,
                        value);
    return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: %s is %.10g: use a number from %g to %g", operation,
                    field, value, least, most);
}

bool wpx_is_given(wpx_optional optional) {
    if (optional.given == PRESET)
        return optional.value != WPX_UNTOUCHED;
    return optional.given || optional.value != 0;
}

wpx_status wpx_read_given(const char *operation, const char *field, wpx_optional optional,
                          double *number) {
    if (optional.given != 1 && optional.given != PRESET)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: %s has the value %g, but its `given` is not 1: set it with "
                        "WPX_GIVEN(%g)",
                        operation, field, optional.value, optional.value);
    /* A caller who sets only `given` has left the value out, as 0. */
    *number = optional.value == WPX_UNTOUCHED ? 0 : optional.value;
    return WPX_OK;
}
