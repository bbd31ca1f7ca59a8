/* Tells pictures from the other files of a folder. */
#include <strings.h>
#include <warpix/io.h>

#include "io/common/signatures.h"

/* Many of these are TIFF inside, where the first picture is only a preview. */
static const char *const camera_raw_extensions[] = {
    "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw",
    "nef", "nrw", "orf", "pef", "raf", "rw2", "rwl", "sr2", "srf", "srw", "x3f", NULL};

static const char *const other_picture_extensions[] = {
    "avif", "bmp", "dcm", "dds", "dib", "dpx", "exr", "fit", "fits", "gif", "hdr", "heic",
    "heif", "hif", "ico", "j2k", "jp2", "jpf", "jpx", "jxl", "jxr",  "pcx", "psb", "psd",
    "qoi",  "raw", "sgi", "svg", "tga", "xbm", "xcf", "xpm", "webp", NULL};

static bool has_extension_among(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

static size_t read_start(const char *path, uint8_t start[WPX_TELLING_BYTES]) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return 0;
    size_t size = fread(start, 1, WPX_TELLING_BYTES, stream);
    (void)fclose(stream);
    return size;
}

wpx_file_kind wpx_file_kind_of(const char *path) {
    /* A broken link is judged by its name, so that a missing picture is reported. */
    struct stat file;
    if (!path || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return WPX_FILE_OTHER;
    if (has_extension_among(path, camera_raw_extensions))
        return WPX_FILE_UNREADABLE_PICTURE;
    if (*wpx_picture_extension(path))
        return WPX_FILE_PICTURE;
    uint8_t bytes[WPX_TELLING_BYTES];
    wpx_bytes start = {bytes, read_start(path, bytes)};
    if (wpx_starts_as_picture(start))
        return WPX_FILE_PICTURE;
    if (has_extension_among(path, other_picture_extensions) ||
        wpx_starts_as_unreadable_picture(start))
        return WPX_FILE_UNREADABLE_PICTURE;
    return WPX_FILE_OTHER;
}
