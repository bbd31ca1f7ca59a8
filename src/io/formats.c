#include "io/formats.h"

#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "io/common/output_file.h"
#include "io/jpeg/codec.h"
#include "io/netpbm/codec.h"
#include "io/png/codec.h"
#include "io/tiff/codec.h"

#define WRITABLE ".png, .jpg, .jpeg, .tif, .tiff, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"

static const wpx_reader readers[] = {
    [WPX_FAMILY_JPEG] = {wpx_decode_jpeg, wpx_find_jpeg_pages},
    [WPX_FAMILY_NETPBM] = {wpx_decode_netpbm, wpx_find_netpbm_pages},
    [WPX_FAMILY_PNG] = {wpx_decode_png, wpx_find_png_pages},
    [WPX_FAMILY_TIFF] = {wpx_decode_tiff, wpx_find_tiff_pages},
};

enum {
    INTEGERS = WPX_HOLDS_U8 | WPX_HOLDS_U16,
    OPAQUE = WPX_HOLDS_GREY | WPX_HOLDS_COLOUR,
    ALL_CHANNELS = OPAQUE | WPX_HOLDS_ALPHA | WPX_HOLDS_BAND,
    PNG = INTEGERS | OPAQUE | WPX_HOLDS_ALPHA | WPX_HOLDS_METADATA | WPX_HOLDS_CHUNKS |
          WPX_HOLDS_COMMENTS,
    JPEG = WPX_HOLDS_U8 | OPAQUE | WPX_HOLDS_QUALITY | WPX_HOLDS_METADATA | WPX_HOLDS_COMMENTS,
    TIFF = INTEGERS | WPX_HOLDS_F32 | ALL_CHANNELS | WPX_HOLDS_PAGES | WPX_HOLDS_METADATA |
           WPX_HOLDS_TAGS,
    NETPBM = WPX_HOLDS_PAGES | WPX_HOLDS_COMMENTS
};

static const wpx_writer writers[] = {
    {"png", "PNG", wpx_encode_png, PNG},
    {"jpg", "JPEG", wpx_encode_jpeg, JPEG},
    {"jpeg", "JPEG", wpx_encode_jpeg, JPEG},
    {"tif", "TIFF", wpx_encode_tiff, TIFF},
    {"tiff", "TIFF", wpx_encode_tiff, TIFF},
    {"pbm", "PBM", wpx_encode_pbm, NETPBM | WPX_HOLDS_1_BIT | WPX_HOLDS_GREY},
    {"pgm", "PGM", wpx_encode_pnm, NETPBM | INTEGERS | WPX_HOLDS_GREY},
    {"ppm", "PPM", wpx_encode_pnm, NETPBM | INTEGERS | WPX_HOLDS_COLOUR},
    {"pnm", "PNM", wpx_encode_pnm, NETPBM | INTEGERS | OPAQUE},
    {"pam", "PAM", wpx_encode_pam, NETPBM | INTEGERS | ALL_CHANNELS},
    {"pfm", "PFM", wpx_encode_pfm, WPX_HOLDS_PAGES | WPX_HOLDS_F32 | OPAQUE},
    {0},
};

const wpx_reader *wpx_reader_of(wpx_family family) {
    return &readers[family];
}

static const wpx_writer *writer_of(const char *extension) {
    for (const wpx_writer *row = writers; extension && row->name; row++)
        if (strcasecmp(extension + (extension[0] == '.'), row->extension) == 0)
            return row;
    return NULL;
}

wpx_status wpx_find_writer(const char *path, const char *format, bool prefers_tiff,
                           const wpx_writer **writer) {
    const wpx_writer *by_name = path ? writer_of(strrchr(path, '.')) : NULL;
    *writer = format ? writer_of(format) : by_name;
    if (format && !*writer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the format is '%.64s': give " WRITABLE, format);
    if (*writer && by_name && strcmp(by_name->name, (*writer)->name) != 0)
        return WPX_FAIL(
            WPX_ERROR_ARGUMENT,
            "the format is '%.64s', but the extension is that of %s: change one of them", format,
            by_name->name);
    if (!*writer && (!path || wpx_output_is_stream(path)))
        *writer = writer_of(prefers_tiff ? "tiff" : "png");
    if (!*writer)
        return WPX_FAIL(WPX_ERROR_FILE, "the extension names no format: end it with " WRITABLE);
    return WPX_OK;
}

uint32_t wpx_file_format_holds(const char *format) {
    const wpx_writer *writer = writer_of(format);
    return writer ? writer->holds & WPX_PUBLIC_HOLDS : 0;
}

const char *wpx_picture_extension(const char *path) {
    if (!path)
        return "";
    const char *dot = strrchr(path, '.');
    return writer_of(dot) ? dot : strchr(path, '\0');
}
