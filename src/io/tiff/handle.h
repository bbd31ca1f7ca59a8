/* libtiff over memory, with its complaints turned into statuses. */
#ifndef WPX_IO_TIFF_HANDLE_H
#define WPX_IO_TIFF_HANDLE_H

#include <tiffio.h>

#include "base/error.h"
#include "io/common/codec.h"
#include "io/common/directory.h"

#define WPX_TIFF_OUT_OF_MEMORY WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for libtiff")

/* libtiff keeps this struct's address, so it must not move while open. */
typedef struct wpx_tiff {
    TIFF *lib;
    wpx_bytes file;
    wpx_directory directory; /* while reading */
    uint64_t pixel_shift;    /* from where the directory says that the pixels are */
    uint64_t position;
    bool writing;
    uint8_t *written; /* file.data while writing */
    size_t capacity;
    bool in_pixels;       /* from here on, libtiff's warnings mean damage */
    bool damaged_profile; /* libtiff skipped the profile's tag */
    wpx_status status;    /* the first failure, of which `complaint` tells */
    char complaint[256];
} wpx_tiff;

/* Call wpx_tiff_close after a failure too. */
wpx_status wpx_tiff_open(wpx_tiff *tiff, const wpx_directory *directory, uint64_t pixel_shift);
wpx_status wpx_tiff_create(wpx_tiff *tiff, bool big, bool big_endian);
void wpx_tiff_close(wpx_tiff *tiff);

/* Judges a call to libtiff, which may claim success for pixels that it made up. */
wpx_status wpx_tiff_check(const wpx_tiff *tiff, bool succeeded);

#endif
