#include "io/jpeg/shared.h"

#include <jerror.h>

#include "base/error.h"

void wpx_fail_jpeg(j_common_ptr codec) {
    char message[JMSG_LENGTH_MAX];
    wpx_jpeg_errors *errors = (wpx_jpeg_errors *)codec->err;
    errors->status = WPX_ERROR_FILE;
    if (codec->err->msg_code == JERR_FILE_WRITE) {
        errors->status = wpx_fail_errno("cannot write");
    } else if (codec->err->msg_code == JERR_OUT_OF_MEMORY) {
        errors->status = WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libjpeg");
    } else {
        codec->err->format_message(codec, message);
        wpx_set_error("cannot %s JPEG: %s", codec->is_decompressor ? "decode" : "encode",
                      errors->has_run_out ? WPX_TRUNCATED : message);
    }
    longjmp(errors->jump, 1);
}

static void ignore_message(j_common_ptr codec, int level) {
    (void)codec;
    (void)level;
}

struct jpeg_error_mgr *wpx_catch_jpeg_errors(wpx_jpeg_errors *errors) {
    jpeg_std_error(&errors->base);
    errors->base.error_exit = wpx_fail_jpeg;
    errors->base.emit_message = ignore_message;
    errors->has_run_out = false;
    return &errors->base;
}
