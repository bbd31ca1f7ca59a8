/* Checks and messages that every format shares. */
#include "io/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "core/error.h"

wpx_status wpx_check_file_dimensions(int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header gives a size of %" PRId64 "x%" PRId64 ", which has no pixels",
                        width, height);
    if (width > WPX_MAX_FILE_PIXELS / height)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the header promises %" PRId64 "x%" PRId64
                        " pixels, and the limit is %" PRId64 " in all",
                        width, height, WPX_MAX_FILE_PIXELS);
    return WPX_OK;
}

wpx_status wpx_name_failure(wpx_status status, const char *path) {
    if (status != WPX_OK)
        wpx_set_error("%s: %s", path, wpx_last_error());
    return status;
}

wpx_status wpx_fail_errno(const char *what) {
    return WPX_FAIL(WPX_ERROR_FILE, "%s: %s", what, strerror(errno));
}
