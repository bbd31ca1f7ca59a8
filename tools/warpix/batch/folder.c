#include "batch/folder.h"

#include <string.h>
#include <strings.h>

#include "io/files.h"

/* Many of these are TIFF inside, where the first picture is only a preview. */
static const char *const camera_raw_extensions[] = {
    "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw",
    "nef", "nrw", "orf", "pef", "raf", "rw2", "rwl", "sr2", "srf", "srw", "x3f", NULL};

static const char *const other_picture_extensions[] = {
    "avif", "bmp", "dcm", "dds", "dib", "dpx", "exr", "fit", "fits", "gif", "hdr", "heic",
    "heif", "hif", "ico", "j2k", "jp2", "jpf", "jpx", "jxl", "jxr",  "pcx", "psb", "psd",
    "qoi",  "raw", "sgi", "svg", "tga", "xbm", "xcf", "xpm", "webp", NULL};

static const struct signature {
    size_t offset;
    const char *bytes;
} other_picture_signatures[] = {
    {8, "WEBP"},     {4, "ftypheic"},
    {4, "ftypheix"}, {4, "ftypmif1"},
    {4, "ftypavif"}, {4, "ftypcrx "},
    {0, "GIF87a"},   {0, "GIF89a"},
    {4, "JXL "},     {4, "jP  "},
    {0, "v/1\x01"},  {0, "8BPS"},
    {0, "qoif"},     {0},
};

static bool has_extension_among(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

static bool starts_as_other_picture(const char *path) {
    char start[16] = {0};
    FILE *stream = wpx_open_for_reading(path);
    if (!stream)
        return false;
    size_t size = fread(start, 1, sizeof start, stream);
    (void)fclose(stream);
    for (const struct signature *row = other_picture_signatures; size > 0 && row->bytes; row++)
        if (memcmp(start + row->offset, row->bytes, strlen(row->bytes)) == 0)
            return true;
    return false;
}

entry_kind kind_of_entry(const char *path) {
    /* A broken link is judged by its name, so that a missing picture is reported. */
    struct stat file;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return S_ISDIR(file.st_mode) ? ENTRY_FOLDER : ENTRY_OTHER;
    if (has_extension_among(path, camera_raw_extensions))
        return ENTRY_UNREADABLE_PICTURE;
    if (wpx_seems_picture(path))
        return ENTRY_PICTURE;
    if (has_extension_among(path, other_picture_extensions) || starts_as_other_picture(path))
        return ENTRY_UNREADABLE_PICTURE;
    return ENTRY_OTHER;
}
