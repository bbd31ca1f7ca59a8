/* The tables of formats: by content for reading, by extension for writing. */
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "io/codec.h"
#include "io/files.h"

#define READABLE "PNG, JPEG, TIFF, Netpbm or PFM"
#define WRITABLE ".png, .jpg, .jpeg, .tif, .tiff, .pbm, .pgm, .ppm, .pnm, .pam or .pfm"

#define SIGNATURE(text) text, sizeof(text) - 1

static const wpx_reader readers[] = {
    {"PNG", SIGNATURE("\x89PNG"), wpx_decode_png, wpx_find_png_pages},
    {"JPEG", SIGNATURE("\xff\xd8\xff"), wpx_decode_jpeg, wpx_find_jpeg_pages},
    {"TIFF", SIGNATURE("II*\0"), wpx_decode_tiff, wpx_find_tiff_pages},
    {"TIFF", SIGNATURE("MM\0*"), wpx_decode_tiff, wpx_find_tiff_pages},
    {"TIFF", SIGNATURE("II+\0"), wpx_decode_tiff, wpx_find_tiff_pages},
    {"TIFF", SIGNATURE("MM\0+"), wpx_decode_tiff, wpx_find_tiff_pages},
    {"PBM", SIGNATURE("P1"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PGM", SIGNATURE("P2"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PPM", SIGNATURE("P3"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PBM", SIGNATURE("P4"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PGM", SIGNATURE("P5"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PPM", SIGNATURE("P6"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PAM", SIGNATURE("P7"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PFM", SIGNATURE("Pf"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {"PFM", SIGNATURE("PF"), wpx_decode_netpbm, wpx_find_netpbm_pages},
    {0},
};

/* Pictures that often carry the extension of a format that is read. */
static const struct {
    const char *name;
    size_t offset;
    const char *signature;
    size_t signature_size;
} strangers[] = {
    {"WebP", 8, SIGNATURE("WEBP")},
    {"AVIF", 4, SIGNATURE("ftypavi")},
    {"HEIC", 4, SIGNATURE("ftyphe")},
    {"HEIF", 4, SIGNATURE("ftypmif1")},
    {"GIF", 0, SIGNATURE("GIF8")},
    {"JPEG XL", 0, SIGNATURE("\xff\x0a")},
    {"JPEG XL", 4, SIGNATURE("JXL ")},
    {"JPEG 2000", 4, SIGNATURE("jP  ")},
    {"JPEG 2000", 0, SIGNATURE("\xff\x4f\xff\x51")},
    {"Photoshop", 0, SIGNATURE("8BPS")},
    {"OpenEXR", 0, SIGNATURE("v/1\1")},
    {"PDF", 0, SIGNATURE("%PDF-")},
    {"BMP", 0, SIGNATURE("BM")},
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

const char *wpx_format_named(const char *name) {
    const wpx_reader *reader = readers;
    while (reader->format && strcmp(reader->format, name) != 0)
        reader++;
    return reader->format;
}

wpx_status wpx_find_reader(wpx_bytes start, const wpx_reader **reader) {
    if (start.size == 0)
        return WPX_FAIL(WPX_ERROR_FILE, "the file is empty");
    for (*reader = readers; (*reader)->format; ++*reader)
        if (start.size >= (*reader)->signature_size &&
            memcmp(start.data, (*reader)->signature, (*reader)->signature_size) == 0)
            return WPX_OK;
    for (size_t i = 0; i < sizeof strangers / sizeof *strangers; i++) {
        wpx_bytes place = wpx_slice(start, strangers[i].offset, strangers[i].signature_size);
        if (wpx_after(place, strangers[i].signature, strangers[i].signature_size).data)
            return WPX_FAIL(WPX_ERROR_FILE,
                            "the content is not " READABLE
                            " but %s: convert it with another program first",
                            strangers[i].name);
    }
    return WPX_FAIL(WPX_ERROR_FILE, "the content is not " READABLE);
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
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "the format is '%s': give " WRITABLE, format);
    if (*writer && by_name && strcmp(by_name->name, (*writer)->name) != 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "the format is '%s', but the extension is that of %s: change one of them",
                        format, by_name->name);
    if (!*writer && (!path || wpx_output_is_stream(path)))
        *writer = writer_of(prefers_tiff ? "tiff" : "png");
    if (!*writer)
        return WPX_FAIL(WPX_ERROR_FILE, "the extension names no format: end it with " WRITABLE);
    return WPX_OK;
}

bool wpx_is_picture_format(const char *format) {
    return writer_of(format) != NULL;
}

bool wpx_drops_bands(const char *format) {
    const wpx_writer *writer = writer_of(format);
    return writer && !(writer->holds & WPX_HOLDS_BAND);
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
