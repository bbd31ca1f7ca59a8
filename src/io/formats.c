/* The tables of formats: by content for reading, by extension for writing. */
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "io/codec.h"

#define READABLE "PNG, JPEG, Netpbm or PFM"
#define WRITABLE ".png, .jpg, .jpeg, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"

#define SIGNATURE(text) text, sizeof(text) - 1

static const wpx_reader readers[] = {
    {"PNG", SIGNATURE("\x89PNG"), wpx_decode_png},
    {"JPEG", SIGNATURE("\xff\xd8\xff"), wpx_decode_jpeg},
    {"Netpbm", SIGNATURE("P1"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P2"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P3"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P4"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P5"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P6"), wpx_decode_netpbm},
    {"Netpbm", SIGNATURE("P7"), wpx_decode_netpbm},
    {"PFM", SIGNATURE("Pf"), wpx_decode_netpbm},
    {"PFM", SIGNATURE("PF"), wpx_decode_netpbm},
    {"TIFF", SIGNATURE("II*\0"), NULL},
    {"TIFF", SIGNATURE("MM\0*"), NULL},
    {"TIFF", SIGNATURE("II+\0"), NULL},
    {"TIFF", SIGNATURE("MM\0+"), NULL},
    {0},
};

enum {
    INTEGERS = WPX_HOLDS_U8 | WPX_HOLDS_U16,
    OPAQUE = WPX_HOLDS_GREY | WPX_HOLDS_COLOUR
};

static const wpx_writer writers[] = {
    {".png", "PNG", wpx_encode_png, INTEGERS | OPAQUE | WPX_HOLDS_ALPHA, false},
    {".jpg", "JPEG", wpx_encode_jpeg, WPX_HOLDS_U8 | OPAQUE, true},
    {".jpeg", "JPEG", wpx_encode_jpeg, WPX_HOLDS_U8 | OPAQUE, true},
    {".pbm", "PBM", wpx_encode_pbm, WPX_HOLDS_1_BIT | WPX_HOLDS_GREY, false},
    {".pgm", "PGM", wpx_encode_pnm, INTEGERS | WPX_HOLDS_GREY, false},
    {".ppm", "PPM", wpx_encode_pnm, INTEGERS | WPX_HOLDS_COLOUR, false},
    {".pnm", "PNM", wpx_encode_pnm, INTEGERS | OPAQUE, false},
    {".pam", "PAM", wpx_encode_pam, INTEGERS | OPAQUE | WPX_HOLDS_ALPHA, false},
    {".pfm", "PFM", wpx_encode_pfm, WPX_HOLDS_F32 | OPAQUE, false},
    {".tif", "TIFF", NULL, 0, false},
    {".tiff", "TIFF", NULL, 0, false},
    {0},
};

wpx_status wpx_find_reader(wpx_bytes start, const wpx_reader **reader) {
    if (start.size == 0)
        return WPX_FAIL(WPX_ERROR_FILE, "the file is empty");
    for (const wpx_reader *row = readers; row->name; row++) {
        if (start.size < row->signature_size ||
            memcmp(start.data, row->signature, row->signature_size) != 0)
            continue;
        if (!row->decode)
            return WPX_FAIL(WPX_ERROR_FILE, "%s is not supported: convert the file to " READABLE,
                            row->name);
        *reader = row;
        return WPX_OK;
    }
    return WPX_FAIL(WPX_ERROR_FILE, "the content is not " READABLE);
}

static const wpx_writer *writer_of(const char *extension) {
    for (const wpx_writer *row = writers; extension && row->name; row++)
        if (strcasecmp(extension, row->extension) == 0)
            return row;
    return NULL;
}

wpx_status wpx_find_writer(const char *path, bool is_stream, const wpx_writer **writer) {
    const wpx_writer *row = writer_of(strrchr(path, '.'));
    if (!row && is_stream)
        row = writer_of(".png");
    if (!row)
        return WPX_FAIL(WPX_ERROR_FILE, "the extension names no format: end it with " WRITABLE);
    if (!row->encode)
        return WPX_FAIL(WPX_ERROR_FILE, "%s is not supported: end the name with " WRITABLE,
                        row->name);
    *writer = row;
    return WPX_OK;
}
