/* The tables of formats: by content for reading, by extension for writing. */
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "io/codec.h"
#include "io/files.h"

#define READABLE "PNG, JPEG, TIFF, Netpbm or PFM"
#define WRITABLE ".png, .jpg, .jpeg, .tif, .tiff, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"

#define SIGNATURE(text) text, sizeof(text) - 1

static const wpx_reader readers[] = {
    {"PNG", SIGNATURE("\x89PNG"), wpx_decode_png, false},
    {"JPEG", SIGNATURE("\xff\xd8\xff"), wpx_decode_jpeg, false},
    {"TIFF", SIGNATURE("II*\0"), wpx_decode_tiff, true},
    {"TIFF", SIGNATURE("MM\0*"), wpx_decode_tiff, true},
    {"TIFF", SIGNATURE("II+\0"), wpx_decode_tiff, true},
    {"TIFF", SIGNATURE("MM\0+"), wpx_decode_tiff, true},
    {"PBM", SIGNATURE("P1"), wpx_decode_netpbm, true},
    {"PGM", SIGNATURE("P2"), wpx_decode_netpbm, true},
    {"PPM", SIGNATURE("P3"), wpx_decode_netpbm, true},
    {"PBM", SIGNATURE("P4"), wpx_decode_netpbm, true},
    {"PGM", SIGNATURE("P5"), wpx_decode_netpbm, true},
    {"PPM", SIGNATURE("P6"), wpx_decode_netpbm, true},
    {"PAM", SIGNATURE("P7"), wpx_decode_netpbm, true},
    {"PFM", SIGNATURE("Pf"), wpx_decode_netpbm, true},
    {"PFM", SIGNATURE("PF"), wpx_decode_netpbm, true},
    {0},
};

enum {
    INTEGERS = WPX_HOLDS_U8 | WPX_HOLDS_U16,
    ALL_TYPES = INTEGERS | WPX_HOLDS_F32,
    OPAQUE = WPX_HOLDS_GREY | WPX_HOLDS_COLOUR,
    ALL_CHANNELS = OPAQUE | WPX_HOLDS_ALPHA
};

static const wpx_writer writers[] = {
    {"png", "PNG", wpx_encode_png, INTEGERS | ALL_CHANNELS | WPX_HOLDS_PROFILE, false},
    {"jpg", "JPEG", wpx_encode_jpeg, WPX_HOLDS_U8 | OPAQUE | WPX_HOLDS_PROFILE, true},
    {"jpeg", "JPEG", wpx_encode_jpeg, WPX_HOLDS_U8 | OPAQUE | WPX_HOLDS_PROFILE, true},
    {"tif", "TIFF", wpx_encode_tiff, ALL_TYPES | ALL_CHANNELS | WPX_HOLDS_PROFILE, false},
    {"tiff", "TIFF", wpx_encode_tiff, ALL_TYPES | ALL_CHANNELS | WPX_HOLDS_PROFILE, false},
    {"pbm", "PBM", wpx_encode_pbm, WPX_HOLDS_1_BIT | WPX_HOLDS_GREY, false},
    {"pgm", "PGM", wpx_encode_pnm, INTEGERS | WPX_HOLDS_GREY, false},
    {"ppm", "PPM", wpx_encode_pnm, INTEGERS | WPX_HOLDS_COLOUR, false},
    {"pnm", "PNM", wpx_encode_pnm, INTEGERS | OPAQUE, false},
    {"pam", "PAM", wpx_encode_pam, INTEGERS | ALL_CHANNELS, false},
    {"pfm", "PFM", wpx_encode_pfm, WPX_HOLDS_F32 | OPAQUE, false},
    {0},
};

wpx_status wpx_find_reader(wpx_bytes start, const wpx_reader **reader) {
    if (start.size == 0)
        return WPX_FAIL(WPX_ERROR_FILE, "the file is empty");
    for (*reader = readers; (*reader)->format; ++*reader)
        if (start.size >= (*reader)->signature_size &&
            memcmp(start.data, (*reader)->signature, (*reader)->signature_size) == 0)
            return WPX_OK;
    return WPX_FAIL(WPX_ERROR_FILE, "the content is not " READABLE);
}

static const wpx_writer *writer_of(const char *extension) {
    for (const wpx_writer *row = writers; extension && row->name; row++)
        if (strcasecmp(extension + (extension[0] == '.'), row->extension) == 0)
            return row;
    return NULL;
}

wpx_status wpx_find_writer(const char *path, const char *format, wpx_type type,
                           const wpx_writer **writer) {
    const wpx_writer *by_name = path ? writer_of(strrchr(path, '.')) : NULL;
    *writer = format ? writer_of(format) : by_name;
    if (format && !*writer)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the format is '%s': give " WRITABLE, format);
    if (*writer && by_name && strcmp(by_name->name, (*writer)->name) != 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "the format is '%s', but the extension is that of %s: change one of them",
                        format, by_name->name);
    if (!*writer && (!path || wpx_output_is_stream(path)))
        *writer = writer_of(type == WPX_TYPE_F32 ? "tiff" : "png");
    if (!*writer)
        return WPX_FAIL(WPX_ERROR_FILE, "the extension names no format: end it with " WRITABLE);
    return WPX_OK;
}

bool wpx_is_picture_format(const char *format) {
    return writer_of(format) != NULL;
}

const char *wpx_picture_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return writer_of(dot) ? dot : strchr(path, '\0');
}

bool wpx_seems_picture(const char *path) {
    if (*wpx_picture_extension(path))
        return true;
    FILE *stream = wpx_open_for_reading(path);
    if (!stream)
        return false;
    char start[WPX_SIGNATURE_BYTES + 1] = {0};
    size_t size = fread(start, 1, WPX_SIGNATURE_BYTES, stream);
    (void)fclose(stream);
    const wpx_reader *reader = NULL;
    if (wpx_find_reader((wpx_bytes){(const uint8_t *)start, size}, &reader) != WPX_OK)
        return false;
    /* Ordinary text may start as Netpbm does. */
    const char *word = start + 2 + strspn(start + 2, " \t\r\n");
    return reader->decode != wpx_decode_netpbm ||
           (word > start + 2 && strchr(start[1] == '7' ? "#WHDMT" : "#0123456789", *word));
}
